"""Real vehicles and cameras, behind one interface."""
