"""The settings of the landing controllers that alight is measured against.

The defaults are the best that `benchmarks/tune_baselines.py` found. Each sentence gives the original's own.
"""

from typing import Literal

from alight.configs.fields import Section, setting


class Px4PreclandSettings(Section):
    position_gain: float = setting(2.0, "1/s", "MPC_XY_P, which is 0.95 in PX4.", gt=0, le=10)
    acceptance_radius: float = setting(0.2, "m", "PLD_HACC_RAD, which is 0.2 in PX4.", gt=0, le=10)
    land_speed: float = setting(0.7, "m/s", "MPC_LAND_SPEED, which is 0.7 in PX4.", gt=0, le=3)


class ArduPilotPreclandSettings(Section):
    position_gain: float = setting(4.0, "1/s", "PSC_POSXY_P, which is 1 in ArduPilot.", gt=0, le=10)
    land_speed: float = setting(1.5, "m/s", "LAND_SPEED, which is 0.5 in ArduPilot.", gt=0, le=3)
    slow_down: bool = setting(True, "", "Descend slowly below 2 m, as ArduPilot does unless told not to.")
    max_distance: float = setting(2.5, "m", "PLND_XY_DIST_MAX, which is 2.5 in ArduPilot.", gt=0, le=20)


class PidLandingSettings(Section):
    ultimate_gain: float = setting(
        4.6, "1/s", "The gain at which the position loop oscillates.", gt=0, le=100
    )
    ultimate_period: float = setting(2.33, "s", "The period of that oscillation.", gt=0, le=100)
    rule: Literal["classic", "some-overshoot", "no-overshoot", "pi"] = setting(
        "classic", "", "Which of the Ziegler–Nichols rules turns those two into gains."
    )
    land_speed: float = setting(1.5, "m/s", "The rate of descent right over the pad.", gt=0, le=3)
    cone: float = setting(1.0, "", "It descends within this offset for each metre of height.", gt=0, le=5)


class BaselineSettings(Section):
    px4: Px4PreclandSettings = setting({}, "", "For `px4-precland`.")
    ardupilot: ArduPilotPreclandSettings = setting({}, "", "For `ardupilot-precland`.")
    pid: PidLandingSettings = setting({}, "", "For `pid`.")
