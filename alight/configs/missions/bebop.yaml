description: A Parrot Bebop 2 lands on a deck at 0.5 m/s.
vehicle:
  kind: bebop
  link: 192.168.42.1
  gear_height: 0.06
  radius: 0.23
camera:
  calibration: bebop2
  position: [0.11, 0, 0]
  rotation_deg: [0, -7, 0]
  latency: 0.2
search:
  pattern: path
  path: [[0, 0], [30, 0]]
  altitude: 3
  speed: 1.2
safety:
  fence_radius: 50
sim:
  platform: {speed: 0.5, lead: 3, off_path: 0.7, climb_time: 5}
  commands: {latency: 0.08}
  telemetry: {latency: 0.04}
  camera: {levelled: true, latency: 0.2, jitter: 0.02}
