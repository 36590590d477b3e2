extends: still
description: A car that passes under a hovering search at 3 m/s, then brakes, stops and reverses.
search:
  pattern: hover
sim:
  platform: {motion: crossing, speed: 3}
