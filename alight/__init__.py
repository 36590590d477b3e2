"""Find an AprilTag pad with a drone's camera, track it, and land on it while it moves."""

__version__ = "0.1.0"
