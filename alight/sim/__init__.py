"""The simulated world: airframes, platform, wind, obstacles, sensors, renderer, scoring and emulators."""
