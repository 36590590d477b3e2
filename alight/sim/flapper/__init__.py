"""A hummingbird-scale vehicle with two flapping wings."""
