"""From pixels and ranges to estimates of the pad and of obstacles."""
