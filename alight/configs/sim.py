"""The simulated world. The autopilot never sees these settings."""

from alight.configs.fields import Section, setting


class SimSettings(Section):
    render: bool = setting(True, "", "Draw images. False: project the pad exactly and add matching noise.")
