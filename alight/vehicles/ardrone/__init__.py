"""The Parrot AR.Drone 2.0: AT commands out, navdata and PaVE video in."""
