"""The simulated camera's pictures."""

from alight.sim.renderer.renderer import Renderer

__all__ = ["Renderer"]
