"""The mission's states, and their names."""

Tree = dict[str, "Tree"]

STATES: Tree = {
    "preflight": {},
    "airborne": {
        "takeoff": {},
        "explore": {},
        "reacquire": {},
        "track": {"approach": {}, "follow": {}},
        "land": {"descend": {}, "final": {}, "go_around": {}},
        "avoid": {"brake": {}, "sidestep": {}},
        "manual": {},
        "failsafe": {"hold": {}, "return": {}, "land_here": {}},
    },
    "link_lost": {},
    "touchdown": {},
    "done": {},
    "handed_over": {},
}
"""A parent is entered at its first child."""

PREFLIGHT, AIRBORNE, LINK_LOST = "preflight", "airborne", "link_lost"
TAKEOFF, EXPLORE, MANUAL = "airborne.takeoff", "airborne.explore", "airborne.manual"
REACQUIRE = "airborne.reacquire"
TRACK, APPROACH, FOLLOW = "airborne.track", "airborne.track.approach", "airborne.track.follow"
LAND, DESCEND, FINAL = "airborne.land", "airborne.land.descend", "airborne.land.final"
GO_AROUND = "airborne.land.go_around"
AVOID, BRAKE, SIDESTEP = "airborne.avoid", "airborne.avoid.brake", "airborne.avoid.sidestep"
FAILSAFE, HOLD = "airborne.failsafe", "airborne.failsafe.hold"
RETURN, LAND_HERE = "airborne.failsafe.return", "airborne.failsafe.land_here"
TOUCHDOWN, DONE, HANDED_OVER = "touchdown", "done", "handed_over"


def lineage(state: str) -> list[str]:
    """A state's ancestors, outermost first, and the state itself."""
    parts = state.split(".")
    return [".".join(parts[: depth + 1]) for depth in range(len(parts))]


def within(state: str, *families: str) -> bool:
    """Whether a state is one of these, or lies inside one."""
    return any(state == family or state.startswith(family + ".") for family in families)
