# Pairs of m/s and weight. Learned on a sluggish vehicle in wind, so that they suit a first flight:
#   alight learn brake --speeds 0.5,1,2,4,6,8 SLUGGISH                      (level)
#   alight learn brake --ways level,up,down --speeds 0.5,1,1.5 SLUGGISH     (up and down)
# where SLUGGISH is --set sim.commands.latency=0.25 --set sim.telemetry.rate=10 --set sim.wind.speed=5
format: 1
level: [[0.5, 1.009], [1, 1.18], [2, 1.282], [4, 1.2], [6, 1.252], [8, 1.303]]
up: [[0.5, 0.97], [1, 1.059], [1.5, 1.056]]
down: [[0.5, 0.97], [1, 1.064], [1.5, 1.058]]
