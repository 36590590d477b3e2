extends: highway
description: A rover at 2 m/s, from a vehicle with late video, slow telemetry and tilt commands only.
search:
  speed: 4
sim:
  platform: {speed: 2}
  camera: {latency: 0.25, jitter: 0.05}
  commands: {latency: 0.08, takes: tilt}
  telemetry: {rate: 15}
