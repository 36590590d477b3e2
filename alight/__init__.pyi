from alight.configs.loading import load_mission as load_mission
from alight.errors import FlightError as FlightError
from alight.errors import InputError as InputError
from alight.records.log.reader import open_log as open_log
from alight.runtime.campaign import campaign as campaign
from alight.runtime.flight import fly as fly
from alight.runtime.replay import replay as replay

__version__: str
