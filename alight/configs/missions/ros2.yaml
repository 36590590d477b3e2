description: A ROS 2 quadrotor lands on a weaving deck at 1.5 m/s.
vehicle:
  kind: ros2
search:
  pattern: path
  path: [[0, 0], [100, 0]]
  speed: 3
touchdown:
  motor_stop: forced
safety:
  fence_radius: 150
  max_speed: 4
sim:
  platform: {motion: weave, speed: 1.5}
  telemetry: {rate: 30}
