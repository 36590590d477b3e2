"""Times each command and API call on a usual input and on one ten times its size.

python benchmarks/commands.py [--only TEXT] [--repeats N]
"""

import argparse
import json
import os
import pty
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from pathlib import Path
from shlex import split

# A child's peak memory starts at its parent's, so this process leaves all heavy work to children.
FOLLOW = {"landing.enabled": False, "landing.timeout": 95}
FOLLOW_SET = " ".join(f"--set {key}={value}" for key, value in FOLLOW.items())
OUTPUT = Path("output.txt")
START_PATIENCE = 60
NO_IMAGES = "--set sim.render=false"
REPLAY = "replay {}/flight.mp4 --camera wide-vga --pad deck-1m"
CALIBRATE = "calibrate boards-{} --chessboard 9x6 --out {{new}}.yaml"
BRAKE = "learn brake --out {{new}}.yaml --speeds {}"
PILOT = "learn pilot --out {{new}}.yaml --on road --jobs 1 --fine-tune {}"
UNTIL_STOPPED = {"teleop": ("Flying", 2), "emulate": ("Emulating", 1)}
"""What such a command shows once it runs, and how many Ctrl-C end it. Its line here ends with the seconds."""

COMMANDS = [
    ("--help", "", "--help", None),
    ("list", "", "list", None),
    ("schema", "", "schema", None),
    (
        "fly, a wrong setting",
        "a path of 200 points",
        "fly 200.yaml --set search.speed=x",
        "fly 2000.yaml --set search.speed=x",
    ),
    ("init", "a path of 200 points", "init 200.yaml --out {new}.yaml", "init 2000.yaml --out {new}.yaml"),
    ("fly", "one landing", "fly rover", f"fly rover {FOLLOW_SET}"),
    ("fly --video", "one landing", "fly rover --video", f"fly rover --video {FOLLOW_SET}"),
    ("fly, no images", "one landing", f"fly rover {NO_IMAGES}", f"fly rover {NO_IMAGES} {FOLLOW_SET}"),
    ("report", "one landing", "report short", "report long"),
    (
        "replay --verify",
        "one landing",
        "replay short/flight.mcap --verify",
        "replay long/flight.mcap --verify",
    ),
    ("replay", "one landing's video", REPLAY.format("short"), REPLAY.format("long")),
    (
        "campaign, no images",
        "10 flights",
        *(f"campaign rover {NO_IMAGES} --jobs 1 --runs {n}" for n in (10, 100)),
    ),
    ("pad", "a 1 m pad as a PDF", "pad --size 1 --out {new}.pdf", "pad --size 3.16 --out {new}.pdf"),
    ("calibrate", "20 photos", CALIBRATE.format(20), CALIBRATE.format(200)),
    ("check --emulate", "px4", "check px4 --emulate", None),
    ("emulate", "px4 for 2 s, with no client", *(f"emulate px4 --free-ports {n}" for n in (2, 20))),
    ("teleop", "2 s of flight", "teleop 2", "teleop 20"),
    ("learn brake", "one speed", BRAKE.format(1), BRAKE.format(",".join(f"1.{n}" for n in range(10)))),
    (
        "learn gains",
        "a flight of `identify`",
        *(f"learn gains steps-{n} --out {{new}}.yaml" for n in (1, 10)),
    ),
    ("learn pilot", "fine-tuning over 10 flights", PILOT.format(10), PILOT.format(100)),
    ("reproduce", "all five papers", "reproduce", None),
]
CALLS = [
    ("load_mission", "a path of 200 points", "'200.yaml'", "'2000.yaml'"),
    ("fly", "one landing", "'rover'", f"'rover', {FOLLOW}"),
    (
        "replay",
        "one landing's video",
        *(f"'{log}/flight.mp4', 'wide-vga', 'deck-1m'" for log in ("short", "long")),
    ),
    (
        "campaign",
        "10 flights, no images",
        *(f"'rover', {n}, jobs=1, overrides={{'sim.render': False}}" for n in (10, 100)),
    ),
]
TIMED_CALL = """
import sys, time, alight
call = alight.{name}
start = time.process_time()
call({arguments})
print(time.process_time() - start)
"""
DRAW_BOARDS = """
import cv2, numpy as np, pathlib
squares = np.add.outer(range(7), range(10)) % 2 * 255
board = np.pad(np.kron(squares, np.ones((60, 60))), 60, constant_values=255)
lens, random = np.array([[500, 0, 320], [0, 500, 240], [0, 0, 1]]), np.random.default_rng(0)
pathlib.Path("boards-{count}").mkdir()
for index in range({count}):
    axes = cv2.Rodrigues(random.uniform(-0.5, 0.5, 3))[0][:, :2]
    centre = random.uniform((-300, -220, 1000), (300, 220, 1300))
    warp = lens @ np.column_stack([axes, centre - axes @ (360, 270)])
    photo = cv2.warpPerspective(cv2.GaussianBlur(board, (0, 0), 1.5), warp, (640, 480), borderValue=120)
    cv2.imwrite(f"boards-{count}/{{index:03}}.png", photo.astype(np.uint8))
"""
FLY_STEPS = """
import alight
script = [step.model_dump() for step in alight.load_mission("identify").script]
alight.fly("identify", {{"script": script * {count}, "sim.render": False}}, out="steps-{count}")
"""


def run(*arguments, seconds=None):
    """Returns the CPU seconds, the peak megabytes and the output of one Python process."""
    keyboard, terminal = pty.openpty()
    with OUTPUT.open("w") as output:
        environment = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm"}
        process = subprocess.Popen(
            [sys.executable, *arguments], stdin=terminal, stdout=output, stderr=output, env=environment
        )
    if seconds:
        stop_after(seconds, process, *UNTIL_STOPPED[arguments[2]])
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    os.close(keyboard)
    os.close(terminal)
    # Some ways of not landing are asked for here: a wrong setting, following, and breaking off.
    unlanded = "landing.enabled=False" in arguments or "teleop" in arguments
    expected, text = 2 if "search.speed=x" in arguments else int(unlanded), OUTPUT.read_text()
    if process.returncode != expected or "Traceback" in text:
        sys.exit(f"{' '.join(arguments)} failed:\n{text}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, text


def stop_after(seconds, process, running, presses):
    deadline = time.monotonic() + START_PATIENCE
    while running.encode() not in OUTPUT.read_bytes() and time.monotonic() < deadline:
        time.sleep(0.05)
    time.sleep(seconds)
    for _ in range(presses):
        os.kill(process.pid, signal.SIGINT)
        time.sleep(0.05)


def time_command(line):
    words = split(line.format(new=time.monotonic_ns()))
    seconds = float(words.pop()) if words[0] in UNTIL_STOPPED else None
    return run("-m", "alight", *words, seconds=seconds)[:2]


def time_call(name, arguments):
    _, megabytes, text = run("-c", TIMED_CALL.format(name=name, arguments=arguments))
    return float(text.split()[-1]), megabytes


def write_path(points):
    path = [[index * 0.5, index % 2] for index in range(points)]
    Path(f"{points}.yaml").write_text(json.dumps({"extends": "rover", "search": {"path": path}}))


INPUTS = {
    "short": partial(time_command, "fly rover --video --out short"),
    "long": partial(time_command, f"fly rover {FOLLOW_SET} --video --out long"),
    **{f"{n}.yaml": partial(write_path, n) for n in (200, 2000)},
    **{f"boards-{n}": partial(run, "-c", DRAW_BOARDS.format(count=n)) for n in (20, 200)},
    **{f"steps-{n}": partial(run, "-c", FLY_STEPS.format(count=n)) for n in (1, 10)},
}


def prepare_inputs(cases):
    for name, make in INPUTS.items():
        if any(name in case for case in cases if case) and not Path(name).exists():
            make()


def print_row(label, usual, measure, cases, repeats):
    prepare_inputs(cases)
    results = [case and min(measure(case) for _ in range(repeats)) for case in cases]
    cells = [f"{result[0]:.3f} s | {result[1]:.0f} MB" if result else " | " for result in results]
    print(f"| {label} | {usual} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="time only the rows whose label holds this text")
    parser.add_argument("--repeats", type=int, default=1, help="keep the fastest of this many runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        print(
            "| Command or call | Usual input | CPU time | Peak memory | 10× input: CPU time | Peak memory |"
        )
        print("|---|---|---|---|---|---|")
        for name, usual, *lines in COMMANDS:
            command, comma, variant = name.partition(",")
            if options.only in (label := f"`alight {command}`{comma}{variant}"):
                print_row(label, usual, time_command, lines, options.repeats)
        for name, usual, *calls in CALLS:
            if options.only in (label := f"`alight.{name}()`"):
                print_row(label, usual, partial(time_call, name), calls, options.repeats)


if __name__ == "__main__":
    main()
