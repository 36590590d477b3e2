"""What the person at the keyboard sees: the pad from above, with the nose up the screen."""

import math

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from alight.cli.teleop.hands import Hands
from alight.frames import clip
from alight.records.report.wording import short_mode
from alight.runtime.learning.demonstrations import PadAsSeen, pad_as_seen

HALF_ROWS = 8
COLUMNS_PER_ROW = 2
REACHES = (0.5, 1.0, 2.0, 4.0, 8.0)
KEYS = (
    "arrows or w a s d: faster that way   r f: up, down   q e: turn left, right\n"
    "space: match the pad's speed   h: hover   l: let it land   x: go home"
)


def screen(hands: Hands) -> RenderableType:
    last, sticks = hands.last, hands.sticks
    seen = pad_as_seen(last, hands.settings) if last else None
    facts = Table.grid(padding=(0, 2))
    facts.add_row("Flying", Text("YOU", "bold green") if sticks else "the autopilot")
    facts.add_row("Mode", short_mode(last.mode) if last else "starting")
    facts.add_row()
    facts.add_row("Pad", Text("in sight", "green") if seen else Text("not in sight", "bold red"))
    if seen:
        facts.add_row("", _either(seen.offset.real, "m", "ahead", "behind"))
        facts.add_row("", _either(seen.offset.imag, "m", "left", "right"))
        facts.add_row("", _either(seen.height, "m", "below", "above"))
        facts.add_row(
            "", _either(math.degrees(seen.yaw_error), "°", "turned left", "turned right", decimals=0)
        )
    if sticks:
        facts.add_row()
        facts.add_row("Sticks", _either(sticks.forward, "m/s", "forward", "back"))
        facts.add_row("", _either(sticks.left, "m/s", "left", "right"))
        facts.add_row("", _either(sticks.climb_rate, "m/s", "up", "down"))
        facts.add_row("", _either(sticks.yaw_rate, "rad/s", "left", "right"))
    page = Table.grid(padding=(0, 2))
    page.add_row(_map(seen), facts)
    return Group(page, Text(KEYS))


def _map(seen: PadAsSeen | None) -> Panel:
    half_columns = HALF_ROWS * COLUMNS_PER_ROW
    cells = [[" "] * (2 * half_columns + 1) for _ in range(2 * HALF_ROWS + 1)]
    cells[HALF_ROWS] = ["·"] * len(cells[0])
    for row in cells:
        row[half_columns] = "·"
    cells[HALF_ROWS][half_columns] = "▲"
    reach = REACHES[-1]
    if seen:
        reach = next((reach for reach in REACHES if reach > max(abs(seen.offset), seen.height / 2)), reach)
        down = HALF_ROWS - round(HALF_ROWS * clip(seen.offset.real / reach, -1, 1))
        across = half_columns - round(half_columns * clip(seen.offset.imag / reach, -1, 1))
        cells[down][across] = "■"
    text = Text("\n".join(map("".join, cells)), no_wrap=True)
    text.highlight_words(["■"], "bold green" if seen and seen.is_below else "bold yellow")
    return Panel(text, title="▲ you   ■ pad", subtitle=f"±{reach:g} m", expand=False, padding=0)


def _either(value: float, unit: str, positive: str, negative: str, decimals: int = 2) -> str:
    return f"{abs(value):5.{decimals}f} {unit} {positive if value >= 0 else negative}"
