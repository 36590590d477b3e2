description: A Parrot AR.Drone 2.0 lands on a deck at 0.5 m/s.
vehicle:
  kind: ardrone
  link: 192.168.1.1
  gear_height: 0.08
  radius: 0.28
camera:
  calibration: ardrone-bottom
  position: [-0.05, 0, -0.03]
  latency: 0.15
search:
  pattern: path
  # It doubles back once, since this narrow lens can pass a pad by.
  path: [[0, 0], [15, 0], [5, 0], [40, 0]]
  altitude: 2.7
  speed: 1.0
safety:
  fence_radius: 50
sim:
  platform: {speed: 0.5, lead: 3, off_path: 0.4, climb_time: 6}
  commands: {latency: 0.1}
  telemetry: {rate: 100}
  camera: {latency: 0.2, jitter: 0.03, blackout_every: 15}
