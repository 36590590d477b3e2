extends: highway
description: A driver at 1.5 to 4.5 m/s who turns, brakes or speeds up anew every 2 to 5 s.
search:
  speed: 5
sim:
  platform: {motion: erratic, speed: 3}
