description: PX4 over MAVLink, on a deck that weaves at 3 m/s. Try it with --emulate.
vehicle:
  kind: px4
search:
  pattern: path
  path: [[0, 0], [500, 0]]
  altitude: 4.5
  speed: 5
touchdown:
  motor_stop: forced
safety:
  fence_radius: 600
  max_speed: 12
sim:
  platform: {motion: weave, speed: 3, climb_time: 3}
  wind: {speed: 3}
