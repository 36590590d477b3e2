"""Re-implementations of the landing logic in common use, to measure alight against."""
