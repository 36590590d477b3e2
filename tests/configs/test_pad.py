import pytest
from pydantic import ValidationError

from alight.configs.pad import PadLayout


def tag(number, x=0.0, size=0.2):
    return {"id": number, "size": size, "x": x}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"tags": [tag(1), tag(1, 0.3)]}, "id 1 is repeated"),
        ({"tags": [tag(1), tag(2, 0.19)]}, "tags 1 and 2 overlap"),
        ({"tags": [tag(1), tag(2, size=0.02)]}, "tags 1 and 2 overlap"),
        ({"tags": [tag(1), tag(2, 0.2)]}, "white between them"),
        ({"tags": [tag(1), tag(2, 0.3)], "family": "tagStandard41h12"}, "overlap"),
        ({"tags": [tag(587)]}, "0 to 586"),
        ({"tags": [tag(1)], "family": "aruco4x4"}, "not one of tag16h5"),
        ({"tags": [tag(1), tag(2, 0.9)]}, "runs off"),
    ],
)
def test_a_pad_that_cannot_be_printed_or_read_is_refused(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        PadLayout(size=(1, 1), **fields)


@pytest.mark.parametrize("typed", ["tagStandard41h12", "TAGSTANDARD41H12", " standard41h12"])
def test_a_family_may_be_typed_in_any_case(typed):
    assert PadLayout(family=typed, size=(1, 1), tags=[tag(1)]).family == "tagStandard41h12"
