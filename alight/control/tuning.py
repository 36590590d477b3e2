"""Gains follow from the lags that a vehicle declares, so one set of settings serves every vehicle."""

from alight.configs.gains import PidGains
from alight.configs.settings import Settings
from alight.frames import clip
from alight.messages import Capabilities

VELOCITY_GAIN_TIMES_LAG = 0.95
INTEGRAL_TIME_IN_LAGS = 4.0
LOOP_SEPARATION = 2.6
"""The velocity loop's gain over the position loop's."""
CLIMB_GAIN_TIMES_DELAY = 0.65


def response_lag(capabilities: Capabilities) -> float:
    """Seconds from a command to its effect showing in telemetry."""
    return capabilities.command_delay + capabilities.tilt_lag + capabilities.telemetry_period


def velocity_gains(settings: Settings, capabilities: Capabilities) -> PidGains:
    if settings.control.gains.velocity:
        return settings.control.gains.velocity
    lag = response_lag(capabilities)
    gain = VELOCITY_GAIN_TIMES_LAG / lag
    return PidGains(p=gain, i=gain / (INTEGRAL_TIME_IN_LAGS * lag))


def position_gain(settings: Settings, capabilities: Capabilities) -> float:
    gains = velocity_gains(settings, capabilities)
    return gains.p / (1 + gains.d) / LOOP_SEPARATION


def climb_lead(capabilities: Capabilities) -> float:
    """The share of an error in climb rate that may be asked for twice, to hurry the vehicle's own loop."""
    delay = capabilities.command_delay + capabilities.telemetry_period + capabilities.stopping_time
    return clip(CLIMB_GAIN_TIMES_DELAY * capabilities.climb_lag / delay - 1, 0.0, 1.0)
