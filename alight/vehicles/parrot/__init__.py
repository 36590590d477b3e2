"""What the Bebop and the AR.Drone share: tilt commands, their own take-off and landing, and no position."""
