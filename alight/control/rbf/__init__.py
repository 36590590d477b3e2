"""Adaptive control with radial basis function networks that grow in flight."""
