extends: still
description: Three obstacles across the search, one of them coming on at 0.5 m/s, and then a rover at 1 m/s.
rangefinders:
  - {direction: forward, position: [0.1, 0, 0]}
search:
  pattern: path
  speed: 3
  path: [[0, 0], [400, 0]]
sim:
  platform: {speed: 1, lead: 29}
  obstacles:
    - {kind: wall, position: [15, -0.3], width: 3, velocity: [-0.5, 0]}
    - {kind: pole, position: [17, 0], width: 0.4}
    - {kind: wall, position: [27, 0.5], width: 4}
