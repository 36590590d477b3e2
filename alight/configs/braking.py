"""Range finders, and how the vehicle brakes for what they see."""

from alight.configs.fields import Section, setting


class RangefinderSettings(Section):
    source: str = setting("vehicle", "", "Where the readings come from.")


class BrakingSettings(Section):
    controller: str = setting("ico", "", "`ico`, `reflex`, `px4`, `mpc` or `module:Class`.")
