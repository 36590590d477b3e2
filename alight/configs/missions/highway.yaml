extends: road
description: A car at 14 m/s (50 km/h) on a straight road.
search:
  speed: 16
sim:
  platform: {speed: 14}
