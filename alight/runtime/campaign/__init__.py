"""Many simulated flights, and their statistics: `alight.campaign`."""

from alight.runtime.campaign.run import Campaign, campaign

__all__ = ["Campaign", "campaign"]
