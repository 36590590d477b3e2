"""Guidance, the velocity loop, the baselines and the neural controllers."""
