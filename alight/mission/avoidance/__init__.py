"""Braking for obstacles, and finding a way round them."""
