"""How fast the vehicle may close on an obstacle: the ICO unit and its baselines."""
