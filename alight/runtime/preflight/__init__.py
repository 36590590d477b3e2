"""`alight check`: what can be known about a flight before it."""
