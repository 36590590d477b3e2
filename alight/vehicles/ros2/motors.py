"""Arming and disarming, for which ROS has no standard. Every part that a driver may offer is optional."""

import math
from typing import Any

from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger

from alight.messages import Request
from alight.vehicles.ros2.graph import Graph
from alight.vehicles.ros2.options import Ros2Options
from alight.vehicles.vehicle import Clock

CALL_PERIOD = 0.2


class Motors:
    def __init__(self, graph: Graph, options: Ros2Options, clock: Clock) -> None:
        self._clock = clock
        self._arm = graph.client(SetBool, options.arm)
        self._stop = graph.client(Trigger, options.stop_motors)
        self._reported: bool | None = None
        self._believed = False
        self._called_at: dict[Request, float] = {}
        graph.subscribe(Bool, options.armed, self._note_report)

    @property
    def armed(self) -> bool:
        """The driver's word if it gives one, or else the result of our last call."""
        return self._believed if self._reported is None else self._reported

    @property
    def can_arm(self) -> bool:
        return self._arm.service_is_ready()

    @property
    def can_force_stop(self) -> bool:
        return self._stop.service_is_ready()

    def obey(self, request: Request, landed: bool) -> None:
        wanted = request is Request.ENGAGE
        if wanted == self.armed or self._clock() - self._called_at.get(request, -math.inf) < CALL_PERIOD:
            return
        self._called_at[request] = self._clock()
        if request is Request.STOP_MOTORS and self.can_force_stop:
            self._call(self._stop, Trigger.Request(), wanted)
        elif self.can_arm:
            self._call(self._arm, SetBool.Request(data=wanted), wanted)
        elif wanted or landed:
            self._believed = wanted

    def _call(self, client: Any, request: Any, armed_after: bool) -> None:
        def note_result(future: Any) -> None:
            if future.result() and future.result().success:
                self._believed = armed_after

        client.call_async(request).add_done_callback(note_result)

    def _note_report(self, message: Bool) -> None:
        self._reported = message.data
