# The AR.Drone 2.0's bottom camera, as measured on one unit by the ardrone_autonomy project.
# Units differ by as much as 5°, so calibrate your own.
width: 640
height: 360
fx: 700.5
fy: 701.7
cx: 319.5
cy: 218.7
distortion: [0.018, 0.052, 0.0065, 0.0002, 0]
