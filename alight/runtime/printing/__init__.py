"""Pads on paper: designing a layout, and writing it at true scale."""
