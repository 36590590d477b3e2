# The simulator's camera: 90° wide, with barrel distortion.
width: 640
height: 480
fx: 355.56
fy: 355.56
cx: 319.5
cy: 239.5
distortion: [-0.12, 0.02, 0, 0, 0]
