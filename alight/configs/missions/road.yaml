extends: still
description: A car at 5 m/s on a straight road.
search:
  pattern: path
  speed: 7
  path: [[0, 0], [1000, 0]]
sim:
  platform: {speed: 5}
  wind: {speed: 3}
