description: A fixed pad anywhere within 8 m, found by a spiral search.
search:
  pattern: spiral
  speed: 3
  radius: 9
touchdown:
  motor_stop: forced
safety:
  fence_radius: 3000
  max_speed: 25
sim:
  wind: {speed: 2}
