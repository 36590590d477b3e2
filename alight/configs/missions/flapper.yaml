extends: still
description: A 12.5 g flapping-wing vehicle, and a 50 cm pad that travels at 0.3 m/s in a wind of 1 m/s.
vehicle:
  kind: flapper
  gear_height: 0.05
  radius: 0.084
camera:
  position: [0.015, 0, 0.015]
pad: deck-50cm
search:
  pattern: path
  altitude: 2
  speed: 0.7
  # From this low the camera does not span the 1.5 m either side of the route, so the search weaves.
  path: [[0, 0], [3.5, 0], [4.5, 1.3], [6, -1.3], [7.5, 1.3], [9, -1.3], [10.5, 1.3], [12, -1.3], [13.5, 1.3], [15, -1.3]]
safety:
  max_speed: 1.2
sim:
  platform: {speed: 0.3, size: 0.6, lead: 3}
  wind: {speed: 1}
