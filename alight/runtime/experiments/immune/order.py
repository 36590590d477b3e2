"""The order of the error, on the plant of the paper's proof: x[k+1] = x[k] + T·(u + Δ)."""

from alight.control.immune.network import MemoryNetwork
from alight.runtime.experiments.immune.bench import DURATION, SETTLED_AFTER, disturbance


def settled_error(order: int, period: float) -> float:
    network = MemoryNetwork(period, order)
    error, largest = 0j, 0.0
    for step in range(round(DURATION / period)):
        response = network.respond(error, 0j)
        network.remember(response)
        error += period * (response + disturbance(step * period))
        if step * period >= SETTLED_AFTER:
            largest = max(largest, abs(error))
    return largest
