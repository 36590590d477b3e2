"""Measures the time from frame to command in a real-time flight, and memory and tick over a long follow.

python benchmarks/control_loop.py [--minutes N]
"""

import argparse
import resource
import tempfile
import time
from array import array

import numpy as np

import alight

STRETCHES = 6


class Stopwatch:
    """The loop calls the sticks just after it observes, and its listeners just after the command is sent."""

    def __init__(self, clock):
        self.clock = clock
        self.observed_at = 0.0
        self.ticks, self.frames, self.megabytes = array("f"), array("f"), array("f")

    def sticks(self, _):
        self.observed_at = self.clock()

    def listen(self, observation, *_):
        tick = self.clock() - self.observed_at
        self.ticks.append(tick)
        self.megabytes.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
        if observation.sighting and observation.sighting.pad:
            self.frames.append(observation.time - observation.sighting.arrival_time + tick)


def timed_flight(clock, mission, overrides=None, **options):
    watch = Stopwatch(clock)
    with tempfile.TemporaryDirectory() as folder:
        flight = alight.fly(
            mission, overrides, out=folder, sticks=watch.sticks, listeners=[watch.listen], **options
        )
        return watch, flight, flight.log.stat().st_size / 1e6


def median_and_99th(seconds):
    return " | ".join(f"{1000 * value:.2f} ms" for value in np.percentile(seconds, (50, 99)))


def long_follow(minutes):
    follow = {"landing.enabled": False, "landing.timeout": 60 * minutes, "sim.battery.endurance": 86_400}
    watch, flight, log_size = timed_flight(time.thread_time, "rover", follow | {"sim.render": False})
    print(
        f"`rover` followed without images for {flight.flight_s / 60:.1f} min; the log is {log_size:.0f} MB.\n"
    )
    print("| Up to minute | Peak memory | Tick's CPU time, median | 99th percentile |\n|---|---|---|---|")
    for stretch in np.array_split(np.arange(len(watch.ticks)), STRETCHES):
        minute = flight.flight_s / 60 * stretch[-1] / len(watch.ticks)
        ticks = np.asarray(watch.ticks)[stretch]
        print(f"| {minute:.0f} | {watch.megabytes[stretch[-1]]:.0f} MB | {median_and_99th(ticks)} |")


def real_time_flight():
    watch, flight, _ = timed_flight(time.perf_counter, "px4", emulate=True)
    print(f"\n`px4` against its emulator, in real time: {flight.outcome}.\n")
    print("| Until the command is sent | Count | Median | 99th percentile |\n|---|---|---|---|")
    print(f"| From a frame with the pad arriving | {len(watch.frames)} | {median_and_99th(watch.frames)} |")
    print(f"| From the start of the core's tick | {len(watch.ticks)} | {median_and_99th(watch.ticks)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="how long to follow the pad")
    long_follow(parser.parse_args().minutes)
    real_time_flight()
