# One sheet of A4 paper.
family: tag36h11
size: [0.21, 0.297]
tags:
  - {id: 0, size: 0.144, x: 0, y: -0.13}
  - {id: 1, size: 0.032, x: -0.06, y: 0.02}
  - {id: 2, size: 0.032, x: -0.02, y: 0.02}
  - {id: 3, size: 0.032, x: 0.02, y: 0.02}
  - {id: 4, size: 0.032, x: 0.06, y: 0.02}
  - {id: 5, size: 0.032, x: -0.06, y: -0.02}
  - {id: 6, size: 0.032, x: -0.02, y: -0.02}
  - {id: 7, size: 0.032, x: 0.02, y: -0.02}
  - {id: 8, size: 0.032, x: 0.06, y: -0.02}
