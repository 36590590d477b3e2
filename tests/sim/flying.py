"""Worlds without chance, for checks against closed forms."""

from alight.configs.loading import load_mission
from alight.frames import add, from_euler
from alight.messages import Command, Request
from alight.sim.world import STEP, World

EXACT = {
    "sim.mass_spread": 0,
    "sim.drag_spread": 0,
    "sim.wind.speed": 0,
    "sim.telemetry": dict.fromkeys(
        ("velocity_error", "tilt_bias_deg", "tilt_noise_deg", "heading_bias_deg", "accelerometer_noise"), 0
    ),
}
HOVER = Command(velocity=(0.0, 0.0))


def exact_world(mission="still", overrides=None, seed=3):
    return World(load_mission(mission, {**EXACT, **(overrides or {})}), seed)


def hold(world, command, seconds):
    """Keeps sending one command, and gives the true state after each step."""
    states = []
    for _ in range(round(seconds / STEP)):
        world.send(command)
        world.advance_to(world.time + STEP)
        states.append(world.truth())
    return states


def hovering(mission="still", overrides=None):
    world = exact_world(mission, overrides)
    hold(world, Command((0.0, 0.0), climb_rate=3.0, request=Request.ENGAGE), 3)
    hold(world, HOVER, 4)
    return world


def put_over_deck(world, gap, aside=0.0, slip=0.0, sink=0.0, pitch=0.0):
    """Moves a flying vehicle to `gap` above the deck, moving with it but for `slip` and `sink`."""
    body, deck = world.airframe.body, world.platform.at(world.time)
    body.position = deck.pose.apply((aside, 0.0, world.airframe.hull.gear_height + gap))
    body.velocity = add(deck.velocity, (slip, 0.0, -sink))
    body.rotation, body.rates = from_euler(0.0, pitch, 0.0), (0.0, 0.0, 0.0)
    return body
