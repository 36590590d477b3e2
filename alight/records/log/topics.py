"""What a log holds, and how each message becomes JSON and comes back unchanged."""

import json
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter

from alight.configs.declared import declared
from alight.messages import Capabilities, Decision, Observation, Outcome, Score, TrueState
from alight.records.log import foxglove

Message = TypeVar("Message")
Kind = Literal["simulated", "emulated", "real"]

FORMAT_VERSION = 1
EXACT = ConfigDict(ser_json_inf_nan="strings")
JSON_TYPES = {bool: "boolean", int: "integer", float: "number"}


@dataclass(frozen=True, slots=True)
class Start:
    """What a flight was given."""

    settings: dict[str, Any]
    capabilities: Capabilities
    seed: int
    kind: Kind
    started: str
    """The date and time, in ISO 8601."""
    program_version: str
    shadow: bool = False


@dataclass(frozen=True, slots=True)
class Finish:
    outcome: Outcome
    reason: str
    score: Score | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Topic(Generic[Message]):
    name: str
    kind: type[Message]
    family: str = "alight"

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        # An adapter of a bare dataclass takes no configuration; one of a union does.
        return TypeAdapter(self.kind | None, config=EXACT)  # type: ignore[arg-type]

    def encode(self, message: Message) -> bytes:
        return self._adapter.dump_json(message, warnings=False, fallback=lambda array: array.tolist())

    def decode(self, content: bytes | str) -> Message:
        if (message := self._adapter.validate_json(content)) is None:
            raise ValueError(f"an empty message on {self.name}")
        return message

    @property
    def schema_name(self) -> str:
        return f"{self.family}.{self.kind.__name__}"

    @property
    def schema(self) -> bytes:
        return json.dumps({"title": self.schema_name, **_schema_of(self.kind)}).encode()


def _schema_of(annotation: Any) -> dict[str, Any]:
    """JSON Schema without references or alternatives, which viewers do not read."""
    kind = declared(annotation).types[0]
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        return {
            "type": "object",
            "properties": {part.name: _schema_of(hints[part.name]) for part in fields(kind)},
        }
    if get_origin(kind) is tuple:
        return {"type": "array", "items": _schema_of(get_args(kind)[0])}
    if kind is foxglove.Base64:
        return {"type": "string", "contentEncoding": "base64"}
    return {"type": JSON_TYPES.get(kind, "string")}


START = Topic("alight.start", Start)
FINISH = Topic("alight.finish", Finish)

OBSERVATION = Topic("/observation", Observation)
DECISION = Topic("/decision", Decision)
TRUTH = Topic("/truth", TrueState)

IMAGE = Topic("/camera/image", foxglove.CompressedImage, "foxglove")
TAGS = Topic("/camera/tags", foxglove.ImageAnnotations, "foxglove")
MODE = Topic("/mode", foxglove.Log, "foxglove")
TRANSFORM = Topic("/tf", foxglove.FrameTransform, "foxglove")
VEHICLE_POSE = Topic("/pose/vehicle", foxglove.PoseInFrame, "foxglove")
PAD_POSE = Topic("/pose/pad", foxglove.PoseInFrame, "foxglove")
TRUE_VEHICLE_POSE = Topic("/pose/true_vehicle", foxglove.PoseInFrame, "foxglove")
TRUE_PAD_POSE = Topic("/pose/true_pad", foxglove.PoseInFrame, "foxglove")
