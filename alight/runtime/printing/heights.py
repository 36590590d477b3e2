"""The heights from which a camera reads a pad, with any gap between its large tags and its small ones."""

from alight.configs.calibration import Calibration
from alight.configs.pad import PadLayout
from alight.perception.layout import readable_range


def readable_heights(pad: PadLayout, calibration: Calibration) -> list[tuple[float, float]]:
    """Spans of height above the landing point, lowest first. A good layout has exactly one."""
    spans: list[tuple[float, float]] = []
    alone = (pad.model_copy(update={"tags": (tag,)}) for tag in pad.tags)
    for nearest, furthest in sorted(readable_range(one, calibration) for one in alone):
        if spans and nearest <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(spans[-1][1], furthest))
        elif nearest < furthest:
            spans.append((nearest, furthest))
    return spans
