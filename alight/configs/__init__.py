"""The settings schema, and the built-in missions, pads, cameras and weights."""
