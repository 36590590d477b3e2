import math

import pytest

from alight.control.immune.network import ORDERS, AdaptiveSwitch, HardSwitch, MemoryNetwork, weights
from alight.control.immune.servo import ImmuneServo, MemoryServo, ServoTuning, find_servo
from alight.errors import InputError
from alight.frames import clip

PERIOD = 0.01
PAPER_TABLE = {
    1: ([1], [1, -1], [-2, 1]),
    2: ([2, -1], [1, -2, 1], [-3, 3, -1]),
    3: ([3, -3, 1], [1, -3, 3, -1], [-4, 6, -4, 1]),
    4: ([4, -6, 4, -1], [1, -4, 6, -4, 1], [-5, 10, -10, 5, -1]),
}


def errors_under(disturbance, order, limit=math.inf, start=0.0, steps=300):
    """ẋ = f + u + Δ follows x* = sin t, with f = −3·x known to the network."""
    network, error, errors = MemoryNetwork(PERIOD, order), start, []
    for step in range(steps):
        time = step * PERIOD
        nominal = math.cos(time) + 3 * (math.sin(time) + error)
        applied = clip(network.respond(error, nominal).real, -limit, limit)
        network.remember(applied)
        error += PERIOD * (applied - nominal + disturbance(time))
        errors.append(abs(error))
    return errors


@pytest.mark.parametrize("order", ORDERS)
def test_the_weights_are_those_of_the_papers_table(order):
    w1, w2, w3 = map(list, zip(*weights(order), strict=True))
    assert (w1[1:], w2, w3) == PAPER_TABLE[order]


@pytest.mark.parametrize("order", ORDERS)
def test_a_polynomial_below_the_order_is_cancelled_exactly(order):
    assert max(errors_under(lambda time: 5 * (1 + time) ** (order - 1), order)[order + 1 :]) < 1e-10


@pytest.mark.parametrize("order", ORDERS)
def test_the_error_meets_the_bound_of_the_proof(order):
    bound = PERIOD ** (order + 1) * 15 * 4**order
    errors = errors_under(lambda time: 15 * math.cos(4 * time) - 8, order)
    assert max(errors[order + 1 :]) == pytest.approx(bound, rel=0.01)


def test_a_long_saturation_winds_nothing_up():
    errors = errors_under(lambda time: 2.0, order=1, limit=12.0, start=3.0)
    arrival = next(step for step, error in enumerate(errors) if error < 1e-9)
    assert arrival > 10
    assert max(errors[arrival:]) < 1e-9


@pytest.mark.parametrize("order", [0, 5])
def test_other_orders_are_refused(order):
    with pytest.raises(ValueError, match="order"):
        MemoryNetwork(PERIOD, order)


def test_the_adaptive_factor_grows_with_time_and_falls_with_error():
    factor = AdaptiveSwitch(rate=2.0, error_floor=0.5)
    assert factor(0.0, 0.0) == 0.0
    assert factor(1.0, 0.5) == pytest.approx(1 - math.exp(-2))
    assert factor(1.0, 1e6) < 1e-5


def test_a_hard_switch_passes_from_the_reflex_to_the_memory():
    tuning = ServoTuning(PERIOD, slope=10.0, innate_gain=4.0, factor=HardSwitch(at=PERIOD))
    immune, memory = ImmuneServo(tuning), MemoryServo(tuning)
    reflex = immune.respond(0.1j, 2.0, 7.0)
    assert reflex == pytest.approx(-4.0 * (2.0 + 1j))
    memory.respond(0.1j, 2.0, 7.0)
    for servo in (immune, memory):
        servo.remember(reflex)
    assert immune.respond(0.2, 1j, 3.0) == pytest.approx(memory.respond(0.2, 1j, 3.0))


def test_a_servo_is_found_by_name_or_by_class():
    assert find_servo("immune") is ImmuneServo
    assert find_servo("alight.control.immune.servo:MemoryServo") is MemoryServo


@pytest.mark.parametrize("name", ["imune", "json:JSONDecoder", "math:pi"])
def test_what_is_no_servo_is_refused(name):
    with pytest.raises(InputError, match=r"control\.wing"):
        find_servo(name)
