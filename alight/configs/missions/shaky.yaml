extends: road
description: A rover at 2 m/s, seen at 10 Hz through a vibrating camera with a rolling shutter.
search:
  speed: 4
sim:
  platform: {speed: 2}
  camera: {rate: 10, readout_time: 0.025, vibration_deg: 0.3}
