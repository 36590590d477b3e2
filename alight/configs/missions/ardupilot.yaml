extends: px4
description: ArduPilot Copter over MAVLink, on a deck that weaves at 3 m/s. Try it with --emulate.
vehicle:
  kind: ardupilot
sim:
  platform: {climb_time: 4.5}
