"""Says how a flight went, in the same words on the terminal, the live page and the report."""

from alight.messages import SCRIPT_COMPLETE, Outcome, Score
from alight.mission.states import AIRBORNE
from alight.records.page import Badge


def verdict(outcome: Outcome, reason: str, score: Score | None, shadow: bool) -> Badge:
    if shadow:
        return Badge("Watched, commanding nothing", "good")
    if score and score.verdict == "crash":
        return Badge("Crashed", "bad")
    if reason == SCRIPT_COMPLETE and outcome == Outcome.LANDED_ELSEWHERE:
        return Badge("Script complete", "good")
    return {
        Outcome.LANDED_ON_PAD: Badge("Landed on the pad", "good"),
        Outcome.LANDED_ELSEWHERE: Badge("Landed elsewhere", "warn"),
        Outcome.HANDED_OVER: Badge("Handed over", "warn"),
        Outcome.FAILED: Badge("Failed", "bad"),
    }[outcome]


def figures(score: Score) -> dict[str, str]:
    """Those that the flight came to have, by label."""
    known = (
        ("Miss", score.miss_m, 100, "{:.1f} cm"),
        ("Slip", score.slip_mps, 1, "{:.2f} m/s"),
        ("Sink", score.sink_mps, 1, "{:.2f} m/s"),
        ("Time to land", score.time_to_land_s, 1, "{:.1f} s"),
        ("Clearance", score.clearance_m, 1, "{:.2f} m"),
    )
    return {label: form.format(value * scale) for label, value, scale, form in known if value is not None}


def short_mode(mode: str) -> str:
    return mode.removeprefix(f"{AIRBORNE}.")


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}." if text else ""
