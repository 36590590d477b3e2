"""The guidance that `landing.controller` names."""

from alight.control.slots import Guidance
from alight.plugins import find_class

CONTROLLERS = {
    "neural": "alight.control.pilot.guidance:NeuralGuidance",
    "predictive": "alight.control.guidance.predictive:PredictiveGuidance",
    "pid": "alight.control.baselines.pid:PidLanding",
    "px4-precland": "alight.control.baselines.px4:Px4Precland",
    "ardupilot-precland": "alight.control.baselines.ardupilot:ArduPilotPrecland",
}


def find_guidance(name: str) -> type[Guidance]:
    return find_class("landing.controller", name, CONTROLLERS, base=Guidance)
