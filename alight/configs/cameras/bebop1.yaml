# The first Bebop's 640×368 stream, as measured on one unit by the bebop_autonomy project.
width: 640
height: 368
fx: 396.2
fy: 399.8
cx: 322.5
cy: 174.2
