"""The settings of the landing controllers that alight is measured against."""

from alight.configs.fields import Section


class BaselineSettings(Section):
    pass
