"""The pure core: the state machine, its modes, the safety rules and the autopilot's tick."""
