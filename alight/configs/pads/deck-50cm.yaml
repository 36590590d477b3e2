# A 50 cm deck for small vehicles.
family: tag36h11
size: [0.5, 0.5]
tags:
  - {id: 0, size: 0.16, x: -0.15, y: 0.15}
  - {id: 1, size: 0.16, x: 0.15, y: 0.15}
  - {id: 2, size: 0.16, x: -0.15, y: -0.15}
  - {id: 3, size: 0.16, x: 0.15, y: -0.15}
  - {id: 4, size: 0.08, x: 0, y: 0.1}
  - {id: 5, size: 0.08, x: -0.1, y: 0}
  - {id: 6, size: 0.08, x: 0.1, y: 0}
  - {id: 7, size: 0.08, x: 0, y: -0.1}
  - {id: 8, size: 0.04, x: -0.025, y: 0.025}
  - {id: 9, size: 0.04, x: 0.025, y: 0.025}
  - {id: 10, size: 0.04, x: -0.025, y: -0.025}
  - {id: 11, size: 0.04, x: 0.025, y: -0.025}
