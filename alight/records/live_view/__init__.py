"""`--view`: a read-only page, on loopback, that shows the flight as it happens."""

from alight.records.live_view.view import LiveView

__all__ = ["LiveView"]
