extends: highway
description: A car at 5 m/s on a straight road.
search:
  speed: 7
  lane_width: 3.3  # The car is within 1.5 m of the path, and the camera stays nearly level.
sim:
  platform: {speed: 5}
