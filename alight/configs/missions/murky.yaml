extends: roundabout
description: A car at 3 m/s on a circle, seen through blackouts, blur, a hard shadow and foreign tags.
search:
  speed: 5
sim:
  platform: {speed: 3}
  camera: {blackout_every: 2.5, exposure_time: 0.015, shadow: true, foreign_tags: true}
