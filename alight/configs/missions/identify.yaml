description: Half a minute of small steps each way near the take-off point, to tune the loops with `alight learn gains`.
search:
  pattern: hover
  altitude: 2.0
# Each pair of steps cancels, so the vehicle stays within about 2 m of where it took off.
script:
  - {duration: 0.8, forward: 0.5, left: 0.0}
  - {duration: 0.8, forward: -0.5, left: 0.0}
  - {duration: 1.3, forward: 0.0, left: 0.9}
  - {duration: 1.3, forward: 0.0, left: -0.9}
  - {duration: 0.8, forward: -0.2, left: -0.2}
  - {duration: 0.8, forward: 0.2, left: 0.2}
  - {duration: 1.0, forward: -0.3, left: 0.3}
  - {duration: 1.0, forward: 0.3, left: -0.3}
  - {duration: 0.6, forward: -0.9, left: 0.0}
  - {duration: 0.6, forward: 0.9, left: 0.0}
  - {duration: 1.3, forward: 0.0, left: 0.5}
  - {duration: 1.3, forward: 0.0, left: -0.5}
  - {duration: 0.4, forward: 0.6, left: 0.6}
  - {duration: 0.4, forward: -0.6, left: -0.6}
  - {duration: 0.8, forward: -0.3, left: 0.3}
  - {duration: 0.8, forward: 0.3, left: -0.3}
  - {duration: 1.0, forward: -0.3, left: 0.0}
  - {duration: 1.0, forward: 0.3, left: 0.0}
  - {duration: 1.0, forward: 0.0, left: -0.9}
  - {duration: 1.0, forward: 0.0, left: 0.9}
  - {duration: 0.8, forward: 0.6, left: 0.6}
  - {duration: 0.8, forward: -0.6, left: -0.6}
  - {duration: 0.6, forward: -0.2, left: 0.2}
  - {duration: 0.6, forward: 0.2, left: -0.2}
  - {duration: 0.8, forward: 0.9, left: 0.0}
  - {duration: 0.8, forward: -0.9, left: 0.0}
  - {duration: 1.0, forward: 0.0, left: -0.9}
  - {duration: 1.0, forward: 0.0, left: 0.9}
  - {duration: 1.3, forward: -0.6, left: -0.6}
  - {duration: 1.3, forward: 0.6, left: 0.6}
  - {duration: 0.8, forward: -0.6, left: 0.6}
  - {duration: 0.8, forward: 0.6, left: -0.6}
  - {duration: 1.0}
