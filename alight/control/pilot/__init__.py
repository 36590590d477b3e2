"""The vision landing network: four errors in, four velocities out, learned from a pilot."""
