extends: highway
description: A rover at 2 m/s in a gusty wind of 10 m/s.
search:
  speed: 4
sim:
  platform: {speed: 2}
  wind: {speed: 10}
