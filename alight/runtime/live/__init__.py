"""Flying a real or emulated vehicle, in real time."""

from alight.runtime.live.rig import LiveRig, open_live_rig

__all__ = ["LiveRig", "open_live_rig"]
