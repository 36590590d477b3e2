format: 1
level: [[1.0, 1.1]]
up: [[1.0, 1.1]]
down: [[1.0, 1.1]]
