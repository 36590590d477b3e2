"""The rules that both Parrots share, over a link that only records."""

import pytest

from alight.configs.settings import Settings
from alight.errors import InputError
from alight.frames import IDENTITY, ZERO
from alight.messages import Authority, Command, Request
from alight.vehicles.ardrone.vehicle import ArDrone
from alight.vehicles.parrot.piloting import HOVER, Manoeuvre, Phase, Report


class Bench:
    def __init__(self):
        self.time, self.reports = 0.0, []
        self.vehicle = ArDrone(Settings(vehicle={"link": "127.0.0.1"}), lambda: self.time)
        self.vehicle.link = self

    def take_reports(self):
        return self.reports

    def fly(self, deflection, manoeuvre):
        self.sent = (deflection, manoeuvre)

    def hear(self, phase, after=0.2):
        self.time += after
        self.reports = [Report(self.time, phase, IDENTITY, ZERO, 1.0)]
        return self.vehicle.read().telemetry[-1]

    def send(self, request=None, climb_rate=0.0):
        self.sent = None
        self.vehicle.send(Command(acceleration=(1, 0), climb_rate=climb_rate, request=request))
        return self.sent


@pytest.fixture
def flying():
    bench = Bench()
    bench.hear(Phase.GROUNDED)
    assert bench.send(Request.ENGAGE) == (HOVER, Manoeuvre.TAKE_OFF)
    assert bench.hear(Phase.TAKING_OFF).authority is Authority.AVAILABLE
    assert bench.send(Request.ENGAGE) == (HOVER, None)
    assert bench.hear(Phase.FLYING).authority is Authority.OURS
    return bench


def test_a_vehicle_in_the_air_is_ours_only_once_engaged():
    bench = Bench()
    assert bench.hear(Phase.FLYING).authority is Authority.AVAILABLE
    assert bench.send(Request.ENGAGE) == (HOVER, None)
    assert bench.hear(Phase.FLYING).authority is Authority.OURS


def test_a_landing_keeps_steering_and_never_climbs(flying):
    sticks, manoeuvre = flying.send(Request.LAND, climb_rate=0.3)
    assert manoeuvre is Manoeuvre.LAND
    assert sticks.forward > 0
    assert sticks.up == 0
    assert flying.hear(Phase.LANDING).authority is Authority.OURS
    done = flying.hear(Phase.GROUNDED, after=5)
    assert (done.armed, done.landed, done.authority) == (False, True, Authority.OURS)


def test_our_own_landing_is_cancelled_once_it_is_no_longer_asked_for(flying):
    flying.send(Request.LAND)
    flying.hear(Phase.LANDING)
    sticks, manoeuvre = flying.send(climb_rate=-0.1)
    assert manoeuvre is Manoeuvre.CANCEL_LANDING
    assert sticks.up > 0


@pytest.mark.parametrize("phase", [Phase.LANDING, Phase.FAILSAFE, Phase.CUT_OUT])
def test_the_vehicles_own_failsafe_ends_our_commands_for_good(flying, phase):
    assert flying.hear(phase).authority is Authority.TAKEN
    assert flying.hear(Phase.FLYING).authority is Authority.TAKEN
    assert flying.send(Request.ENGAGE, climb_rate=1) is None


def test_it_never_takes_off_a_second_time(flying):
    flying.send(Request.LAND)
    flying.hear(Phase.GROUNDED)
    assert flying.send(Request.ENGAGE)[1] is None


def test_only_a_forced_stop_cuts_the_motors_and_only_while_they_run(flying):
    assert flying.send(Request.DISARM)[1] is Manoeuvre.LAND
    assert flying.send(Request.STOP_MOTORS)[1] is Manoeuvre.CUT_MOTORS
    assert not flying.hear(Phase.CUT_OUT).armed
    assert flying.send(Request.STOP_MOTORS)[1] is None


@pytest.mark.parametrize(
    ("vehicle", "message"),
    [
        ({}, "IPv4 address"),
        ({"link": "udpin:127.0.0.1:14540"}, "IPv4 address"),
        ({"link": "127.0.0.1", "options": {"max_tilt": 9}}, "Did you mean 'max_tilt_deg'"),
        ({"link": "127.0.0.1", "options": {"max_tilt_deg": 80}}, "max_tilt_deg: .* 29"),
    ],
)
def test_bad_settings_are_named(vehicle, message):
    with pytest.raises(InputError, match=message):
        ArDrone(Settings(vehicle=vehicle), float)
