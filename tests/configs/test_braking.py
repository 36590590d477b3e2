import pytest

from alight.configs.loading import load_mission
from alight.errors import InputError


def finder(**stated):
    return load_mission("still", {"rangefinders": [stated]}).rangefinders[0]


@pytest.mark.parametrize(
    ("direction", "axis", "way"),
    [
        ("forward", (1, 0, 0), "level"),
        ("Right", (0, -1, 0), "level"),
        ("back", (-1, 0, 0), "level"),
        ("down", (0, 0, -1), "down"),
        ([3, 4, 0], (0.6, 0.8, 0), "level"),
        ([0.3, 0, 0.4], (0.6, 0, 0.8), "up"),
    ],
)
def test_a_direction_is_a_name_or_a_vector(direction, axis, way):
    assert finder(direction=direction).axis == pytest.approx(axis)
    assert finder(direction=direction).way == way


@pytest.mark.parametrize(
    ("stated", "words"),
    [
        ({"direction": "foward"}, "Did you mean 'forward'"),
        ({"direction": [0, 0, 0]}, "some length"),
        ({"min": 5, "max": 4}, "less than max"),
    ],
)
def test_a_range_finder_that_cannot_work_is_refused(stated, words):
    with pytest.raises(InputError, match=words):
        finder(**stated)
