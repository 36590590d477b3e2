"""Steering toward the pad."""
