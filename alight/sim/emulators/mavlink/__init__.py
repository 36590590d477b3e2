"""PX4 and ArduPilot, as far as a companion computer can tell."""
