import json
import os
import pty
import select
import subprocess
import sys
import termios

import pytest
from rich.console import Console
from typer.testing import CliRunner

from alight.cli.app import build_app
from alight.cli.teleop.display import screen
from alight.cli.teleop.hands import Hands
from alight.cli.teleop.keyboard import as_letters
from alight.configs.settings import Settings
from alight.frames import IDENTITY, ZERO
from alight.messages import Decision, PadEstimate, Sticks, VehicleState
from alight.records.log.reader import open_log

FACING_NORTH = VehicleState(0.0, (0.0, 0.0, 2.15), ZERO, IDENTITY, 1.5707963)
PAD_NORTH_WEST = PadEstimate((-0.5, 1.0, 0.0), (0.0, 0.7, 0.0), ZERO, 0.0, 0.0, 0.01, 0.01, 0.0, 3.0)


def after(*typed, mode="airborne.manual"):
    hands = Hands(Settings(), iter(typed).__next__, pytest.fail)
    for _ in typed:
        hands(Decision(mode, vehicle=FACING_NORTH, pad=PAD_NORTH_WEST))
    return hands


def test_arrows_are_letters_and_other_special_keys_are_nothing():
    assert as_letters("\x1b[A\x1bOD\x1b[1;5CW\x1b[F\x1b[3~\x1bOQ\x1b") == "wadw"


def test_nudges_last_add_up_and_stop_at_the_speed_limit():
    assert after("h", "ww", "", "df").sticks == Sticks(0.4, -0.2, -0.2)
    assert after("h", "s" * 99).sticks.forward == -Settings().safety.max_speed


def test_the_sticks_start_at_the_pads_speed_and_can_be_handed_back():
    assert after("", mode="airborne.track.follow").sticks.forward == pytest.approx(0.7)
    assert after("", "l", "", mode="airborne.track.follow").sticks is None


def test_the_sticks_work_while_it_looks_for_a_lost_pad():
    assert after("h", mode="airborne.reacquire").sticks == Sticks()


def test_keys_pressed_during_take_off_are_not_saved_up():
    assert after("wwww", mode="airborne.takeoff").sticks is None


def test_the_pad_is_drawn_where_it_lies_from_the_nose():
    console = Console(width=80, record=True)
    console.print(screen(after("")))
    text = console.export_text()
    lines = text.splitlines()[1:]
    pad, vehicle = (
        next((row, line.index(mark)) for row, line in enumerate(lines) if mark in line) for mark in "■▲"
    )
    assert (vehicle[0] - pad[0], vehicle[1] - pad[1]) == (4, 4)
    assert all(fact in text for fact in ("1.00 m ahead", "0.50 m left", "2.00 m below"))


def test_it_needs_a_terminal():
    result = CliRunner().invoke(build_app(), ["teleop"])
    assert result.exit_code == 2 and "terminal" in result.stderr


@pytest.mark.slow
def test_a_flight_in_a_terminal_is_logged_and_leaves_the_terminal_as_it_was(tmp_path):
    keyboard, terminal = pty.openpty()
    before = termios.tcgetattr(terminal)
    words = [
        sys.executable,
        "-m",
        "alight",
        "teleop",
        "--json",
        "--set",
        "sim.render=false",
        "--out",
        tmp_path,
    ]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen(
        words, stdin=terminal, stderr=terminal, stdout=subprocess.PIPE, env=environment
    ) as flight:
        try:
            for awaited, keys in (
                (b"YOU", b"h\x1b[A\x1b[A"),
                (b"0.40 m/s forward", b"l"),
                (b"\x1b[?25h", b""),
            ):
                shown = b""
                while awaited not in shown:
                    assert select.select([keyboard], [], [], 60)[0]
                    shown += os.read(keyboard, 65536)
                os.write(keyboard, keys)
            summary = json.loads(flight.communicate(timeout=60)[0])
        finally:
            flight.kill()
    assert summary["outcome"] == "landed_on_pad"
    assert Sticks(forward=0.4) in [observation.sticks for observation, _ in open_log(summary["log"]).ticks()]
    assert termios.tcgetattr(terminal) == before
