"""Calibrates a camera from footage of a flat target."""
