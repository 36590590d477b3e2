"""Damage as storage and radio links do it."""

from hypothesis import strategies as st


@st.composite
def damaged(draw, whole):
    """`whole` with a few short runs overwritten, and sometimes cut short."""
    data = bytearray(whole)
    places = st.integers(0, len(whole) - 1)
    for place, run in draw(st.lists(st.tuples(places, st.binary(min_size=1, max_size=4)), max_size=4)):
        data[place : place + len(run)] = run
    return bytes(data[: draw(st.none() | places)])
