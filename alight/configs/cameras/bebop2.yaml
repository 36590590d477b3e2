# The Bebop 2's 856×480 stream, as measured on one unit by the bebop_autonomy project.
width: 856
height: 480
fx: 537.3
fy: 527.0
cx: 427.3
cy: 240.2
