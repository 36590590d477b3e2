"""Live video sources. Each keeps its newest frame only."""
