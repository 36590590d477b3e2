"""From sightings and telemetry to the motion of the vehicle and the pad."""
