import contextlib
import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alight.configs.yaml_text import dump_yaml, parse_yaml
from alight.errors import InputError

TEXT = st.text("a1e.,:#[ '\n\x85é漢", max_size=12) | st.sampled_from(["1e3", "010", "no", "NULL", "0x1F"])
PLAIN_DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**18), 10**18) | st.floats(allow_nan=False) | TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT.filter("<<".__ne__), inner, max_size=4),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1e-3", 0.001),
        ("1E3", 1000.0),
        ("-.5", -0.5),
        ("010", 10),
        ("08", 8),
        ("0x62", 98),
        ("1:30", "1:30"),
        ("no", "no"),
        ("off", "off"),
        ("none", "none"),
        ("2027-01-02", "2027-01-02"),
        ("TRUE", True),
        ("~", None),
        ("'12'", "12"),
        ("!!str 12", "12"),
        ("-.inf", -math.inf),
        ("[0,5]", [0, 5]),
        ("[1,0,0, 0,1,0]", [1, 0, 0, 0, 1, 0]),
        ("[[0,0], [400,0]]", [[0, 0], [400, 0]]),
        ("{x: 1,y: 2}", {"x": 1, "y": 2}),
    ],
)
def test_scalars_mean_what_they_look_like(typed, value):
    parsed = parse_yaml(f"key: {typed}", "file")["key"]
    assert (parsed, type(parsed)) == (value, type(value))


@pytest.mark.parametrize("typed", ["[0,5, 1,5]", "[-0,5, 1]", "[1, 0,5]", "{size: 0,5}", "{size: 0,5, x: 1}"])
def test_a_decimal_comma_does_not_become_two_values(typed):
    with pytest.raises(InputError, match=r"file: line 1: key.*decimal comma; write -?0\.5"):
        parse_yaml(f"key: {typed}", "file")


def test_aliases_and_merges_work():
    text = "a: &tag {size: 1, x: 2}\nb: {<<: *tag, x: 3}\nc: *tag"
    assert parse_yaml(text, "file") == {
        "a": {"size": 1, "x": 2},
        "b": {"size": 1, "x": 3},
        "c": {"size": 1, "x": 2},
    }


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param(LAUGHS, "more than 100,000 values", id="aliases"),
        ("[" * 22 + "]" * 22, "more than 20 levels"),
        pytest.param("[" * 500_000, "nest", id="deep nesting"),
        ("a: &a [*a]", "refers to nothing"),
        ("a:\n  b: 1\n  b: 2", "line 3: a.b: given twice"),
        ("a: 1\n---\nb: 2", "second document"),
        ("a:\n\tb: 1", "line 2.*spaces, not tabs"),
        ("a: [1, 2\nb: 3", "starts on line 1"),
        ("[1]: 2", "plain word"),
        ("a: \x01", "not plain text"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_yaml(text, "file")


def test_a_tag_builds_no_object(tmp_path):
    made = tmp_path / "made"
    assert parse_yaml(f"!!python/object/apply:os.mkdir [{made}]", "file") == [str(made)]
    assert not made.exists()


@given(PLAIN_DATA, st.booleans())
def test_what_is_written_reads_back(data, one_line):
    assert parse_yaml(dump_yaml([data], one_line=one_line), "file") == [data]


def test_json_is_read_too():
    data = {"a": [0, 5, 1.5e-7], "b": {"c": None, "d": "no"}}
    assert parse_yaml(json.dumps(data, separators=(",", ":")), "file") == data


@given(st.text("ab01,.:-[]{}&*<?!|'\"# \n\t", max_size=40) | st.binary(max_size=40))
def test_damaged_text_raises_nothing_but_an_input_error(text):
    with contextlib.suppress(InputError):
        parse_yaml(text, "file")
