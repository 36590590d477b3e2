"""What the live page shows. The flight loop only leaves references here; the server's threads do the work."""

import math
from collections import deque
from importlib.resources import files

from alight.configs.mission import Mission
from alight.frames import Vec2, Vec3, horizontal, subtract
from alight.messages import Decision, Frame, Observation, Sighting, Transition, TrueState
from alight.records.annotation import annotate, camera_for, jpeg
from alight.records.live_view.server import PageServer
from alight.records.report.wording import short_mode
from alight.records.tables import json_line

TRAIL_PERIOD = 0.2
TRAIL_POINTS = 450
EVENTS_SHOWN = 12
STALE_PICTURE = 1.0


class LiveView:
    def __init__(self, mission: Mission) -> None:
        self._mission = mission
        self._now: tuple[float, Decision] = (0.0, Decision("connecting"))
        self._start: float | None = None
        self._picture: tuple[Frame, Sighting] | None = None
        self._pictured_at = self._marked_at = -math.inf
        self._battery: float | None = None
        self._events: deque[Transition] = deque(maxlen=EVENTS_SHOWN)
        self._vehicle_trail: deque[Vec2] = deque(maxlen=TRAIL_POINTS)
        self._pad_trail: deque[Vec2] = deque(maxlen=TRAIL_POINTS)
        here = files(__package__)
        self._server = PageServer(
            {
                "/": ("text/html; charset=utf-8", (here / "page.html").read_bytes),
                "/page.js": ("text/javascript; charset=utf-8", (here / "page.js").read_bytes),
                "/state.json": ("application/json", lambda: json_line(self._state()).encode()),
                "/camera.jpg": ("image/jpeg", self._camera),
            }
        )
        self.url = self._server.url

    def show(
        self, observation: Observation, decision: Decision, frame: Frame | None, _: TrueState | None
    ) -> None:
        time = observation.time
        self._start = time if self._start is None else self._start
        self._now = (time, decision)
        if observation.telemetry:
            self._battery = observation.telemetry[-1].battery
        if frame and observation.sighting:
            self._picture, self._pictured_at = (frame, observation.sighting), time
        if decision.transition:
            self._events.append(decision.transition)
        if time - self._marked_at >= TRAIL_PERIOD:
            self._marked_at = time
            for trail, state in ((self._vehicle_trail, decision.vehicle), (self._pad_trail, decision.pad)):
                if state:
                    trail.append(_on_map(state.position))

    def close(self) -> None:
        self._server.close()

    def _camera(self) -> bytes | None:
        if self._picture is None:
            return None
        frame, sighting = self._picture
        return jpeg(
            annotate(frame.image, sighting, camera=camera_for(frame, self._mission.camera.calibration))
        )

    def _state(self) -> dict[str, object]:
        (time, decision), start = self._now, self._start or 0.0
        vehicle, pad = decision.vehicle, decision.pad
        return {
            "name": self._mission.name,
            "mode": short_mode(decision.mode),
            "has_picture": self._picture is not None,
            "picture_stale": time - self._pictured_at > STALE_PICTURE,
            "facts": {"Time": f"{time - start:.1f} s", **self._facts(decision)},
            "events": [
                (f"{event.time - start:.1f} s", short_mode(event.target), event.reason)
                for event in self._events.copy()
            ],
            "fence": self._mission.safety.fence_radius,
            "vehicle": vehicle and {"at": _on_map(vehicle.position), "heading": vehicle.heading},
            "pad": pad and {"at": _on_map(pad.position), "heading": pad.yaw, "size": self._mission.pad.size},
            "vehicle_trail": list(self._vehicle_trail.copy()),
            "pad_trail": list(self._pad_trail.copy()),
        }

    def _facts(self, decision: Decision) -> dict[str, str | None]:
        vehicle, pad = decision.vehicle, decision.pad
        offset = subtract(vehicle.position, pad.position) if vehicle and pad else None
        return {
            "Height": f"{vehicle.position[2]:.1f} m" if vehicle else None,
            "Speed": f"{abs(horizontal(vehicle.velocity)):.1f} m/s" if vehicle else None,
            "Above pad": f"{offset[2] - self._mission.vehicle.gear_height:.2f} m" if offset else None,
            "Beside pad": f"{abs(horizontal(offset)):.2f} m" if offset else None,
            "Pad speed": f"{abs(horizontal(pad.velocity)):.1f} m/s" if pad else None,
            "Video delay": f"{decision.video_delay * 1e3:.0f} ms",
            "Battery": None if self._battery is None else f"{self._battery * 100:.0f} %",
        }


def _on_map(position: Vec3) -> Vec2:
    return (round(position[0], 2), round(position[1], 2))
