"""Flying from the keyboard of a terminal."""
