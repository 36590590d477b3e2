extends: highway
description: A boat at 3 m/s whose deck heaves ±0.5 m, rolls ±10° and pitches ±5°.
search:
  speed: 5
  pad_height: 1
sim:
  platform: {speed: 3, height: 1, heave: 0.5, roll_deg: 10, pitch_deg: 5}
  wind: {speed: 6}
