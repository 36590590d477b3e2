extends: still
description: A car at 14 m/s (50 km/h) on a straight road.
search:
  pattern: path
  speed: 16
  path: [[0, 0], [1000, 0]]
sim:
  platform: {speed: 14}
  wind: {speed: 3}
