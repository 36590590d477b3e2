"""The simulator in real time, behind the protocols of real vehicles."""
