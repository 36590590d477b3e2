"""Training from logs and on the simulator."""
