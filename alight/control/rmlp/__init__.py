"""Tunes PID gains offline, through a recurrent multilayer perceptron that emulates the vehicle."""
