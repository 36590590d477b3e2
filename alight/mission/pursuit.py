"""How the vehicle flies relative to the pad: after it, down to it, and up off it."""

import math
from dataclasses import replace

from alight.control.guidance.choices import find_guidance
from alight.control.tuning import climb_lead
from alight.frames import clip, horizontal
from alight.messages import Setpoint
from alight.mission import landing, safety, touchdown
from alight.mission.route import velocity_toward
from alight.mission.situation import Situation
from alight.mission.states import TRACK

SOFTENING_LEAN = 12.0
SOFTEST = 0.7
PROBE_YAW_RATE = 0.6
PROBE_PERIOD = 1.4
CLIMB_TO_REACQUIRE_AFTER = 1.0
REACQUIRE_RATE = 1.0


class Pursuit:
    def __init__(self, now: Situation) -> None:
        self.now = now
        self._guidance_class = find_guidance(now.settings.landing.controller)
        self.begin()

    def begin(self) -> None:
        self._guidance = self._guidance_class(self.now.settings, self.now.capabilities)

    def track(self) -> Setpoint:
        now = self.now
        assert now.pad
        setpoint = self.steer(now.follow_height)
        if not landing.sightings_agree(now):
            # The height that it would sink by may be wrong.
            setpoint = replace(setpoint, climb_rate=max(setpoint.climb_rate, 0.0))
        if now.pad.unseen_for > CLIMB_TO_REACQUIRE_AFTER:
            climb_rate = clip(now.plan.altitude - now.altitude, 0.0, REACQUIRE_RATE)
            setpoint = replace(setpoint, climb_rate=climb_rate)
        elif not now.estimator.delay_settled:
            # A wag of the nose shows how late the video is, without moving the vehicle off the pad.
            phase = math.tau * now.time_spent[TRACK] / PROBE_PERIOD
            setpoint = replace(setpoint, yaw_rate=PROBE_YAW_RATE * math.cos(phase))
        return setpoint

    def descend(self) -> Setpoint:
        now = self.now
        setpoint = self.steer(None)
        if now.pad and not touchdown.steady_over_pad(now):
            waiting = self._deck_climb_rate() + 2.0 * (touchdown.FINAL_HEIGHT - now.height)
            setpoint = replace(setpoint, climb_rate=max(setpoint.climb_rate, waiting))
        return setpoint

    def final(self) -> Setpoint:
        now = self.now
        # A leaning vehicle meets the deck with two feet and bounces, and the wind takes it while it is up.
        softer = max(SOFTEST, 1 - abs(now.loop.disturbance.lean) / SOFTENING_LEAN)
        sink = now.settings.landing.touchdown_speed * softer
        climb_rate = self._deck_climb_rate() - sink + climb_lead(now.capabilities) * (now.sink - sink)
        return replace(self.steer(None), climb_rate=climb_rate)

    def climb_clear(self) -> Setpoint:
        """Straight up off the deck. It uses no guidance, since the guidance may be what failed."""
        now = self.now
        if not now.pad:
            return Setpoint(climb_rate=REACQUIRE_RATE)
        velocity = horizontal(now.pad.velocity) + velocity_toward(now.offset, now.max_speed)
        urgency = clip(1 - now.height / landing.GO_AROUND_HEIGHT, 0.25, 1.0)
        climb_rate = max(0.0, self._deck_climb_rate()) + urgency * now.capabilities.max_climb
        return Setpoint(velocity, horizontal(now.pad.acceleration), climb_rate)

    def steer(self, hold_height: float | None) -> Setpoint:
        now = self.now
        declined = safety.landing_wanted(now) and safety.objection_to_deck(now)
        now.declined_for = now.declined_for + now.dt if declined else 0.0
        setpoint = self._guidance.steer(now.chase(hold_height))
        # Chasing a manoeuvre in the last moments would only swing the feet the wrong way.
        return replace(setpoint, rendezvous=None) if now.alarm.raised else setpoint

    def _deck_climb_rate(self) -> float:
        pad = self.now.pad
        return pad.velocity[2] + pad.acceleration[2] * self.now.capabilities.climb_lag if pad else 0.0
