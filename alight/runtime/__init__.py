"""The flight loop and its wiring, preflight, replay, campaigns, training and the papers' experiments."""
