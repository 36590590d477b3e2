"""A mission file: the autopilot's settings, and the world in which to simulate them."""

from alight.configs.fields import setting
from alight.configs.settings import Settings
from alight.configs.sim import SimSettings


class Mission(Settings):
    name: str = setting("mission", "", "Names the flight's folder and report. By default, the file's name.")
    description: str = setting("", "", "One sentence, for `alight list` and the report.")
    sim: SimSettings = setting({}, "", "The simulated world, for simulated and emulated flights.")

    def for_autopilot(self) -> Settings:
        """The settings without the truth."""
        values = {name: getattr(self, name) for name in Settings.model_fields}
        return Settings.model_construct(self.model_fields_set & values.keys(), **values)
