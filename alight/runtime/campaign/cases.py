"""What a campaign flies: each mission with each combination of the swept values."""

import hashlib
import json
import math
import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path

import alight
from alight.configs.draft import without_numpy
from alight.configs.loading import load_mission, naming_source, parse_value
from alight.configs.mission import Mission
from alight.errors import InputError
from alight.mission.autopilot import Autopilot
from alight.records.tables import json_line
from alight.sim.airframe import is_simulated
from alight.sim.world import World

MAX_CASES = 1000

Source = str | Path | Mission
Sweep = Mapping[str, Iterable[object]]


@dataclass(frozen=True, slots=True)
class Case:
    key: str
    """A digest of every setting. Flights are reused only while it stays the same."""
    name: str
    """The mission's, unless another of the campaign has it too."""
    mission: Mission
    swept: Mapping[str, object]
    source: Source
    overrides: Mapping[str, object]

    @property
    def label(self) -> str:
        return ", ".join([self.name, *map(spelt, self.swept.values())])

    @property
    def label_heading(self) -> str:
        return ", ".join(["Mission", *self.swept])

    def other_values(self, than: str = "") -> list[str]:
        """The swept values, for a legend."""
        return [
            f"{key.removeprefix('sim.')}={spelt(value)}" for key, value in self.swept.items() if key != than
        ]

    def saved_path(self, folder: Path) -> Path | None:
        """Where a mission that came as an object is kept, so that the command line can fly it too."""
        return folder / f"mission-{self.key}.yaml" if isinstance(self.source, Mission) else None

    def fly_command(self, seed: int, folder: Path) -> str:
        saved = self.saved_path(folder)
        words = ["alight", "fly", str(saved or self.source), "--seed", str(seed)]
        for key, value in ({} if saved else self.overrides).items():
            words += ["--set", f"{key}={spelt(value)}"]
        return shlex.join(words)


def plan_cases(sources: Sequence[Source], sweep: Sweep, overrides: Mapping[str, object]) -> list[Case]:
    """Checks every case before anything flies. Cases with the same settings count once."""
    if not sources:
        raise InputError("name at least one mission")
    listed = {key: _listed(key, values) for key, values in sweep.items()}
    if len(sources) * math.prod(map(len, listed.values())) > MAX_CASES:
        raise InputError(f"the missions and sweeps make more than {MAX_CASES:,} combinations")
    cases: dict[str, Case] = {}
    for source, values in product(sources, product(*listed.values())):
        case = _case(source, dict(zip(sweep, values, strict=True)), overrides)
        cases.setdefault(case.key, case)
    return list(_named_apart(cases.values()))


def _listed(key: str, values: Iterable[object]) -> list[object]:
    many = isinstance(values, Iterable) and not isinstance(values, str)
    if listed := list(map(without_numpy, islice(values if many else (), MAX_CASES + 1))):
        return listed
    raise InputError(f"sweep {key}: give a list of one or more values")


def _named_apart(cases: Collection[Case]) -> Iterator[Case]:
    """As for `rover` beside rover.yaml. A mission that came as an object goes by its digest."""
    labels = Counter(case.label for case in cases)
    for case in cases:
        own_name = f"{case.name} {case.key[:6]}" if isinstance(case.source, Mission) else str(case.source)
        yield replace(case, name=own_name) if labels[case.label] > 1 else case


def _case(source: Source, swept: dict[str, object], overrides: Mapping[str, object]) -> Case:
    changes = {**{key: value for key, value in overrides.items() if key not in swept}, **swept}
    mission = load_mission(source, changes, swept=swept)
    if not is_simulated(mission.vehicle.kind):
        raise InputError(
            f"{mission.name}: a campaign flies only simulated vehicles, and vehicle.kind is "
            f"'{mission.vehicle.kind}'. To try these settings in the simulator, set vehicle.kind=quadrotor."
        )
    with naming_source(mission.name if isinstance(source, Mission) else source):
        Autopilot(mission.for_autopilot(), World(mission, 0).capabilities)
    digest = hashlib.sha256(f"{alight.__version__} {mission.model_dump()!a}".encode()).hexdigest()
    return Case(digest[:16], mission.name, mission, swept, source, changes)


def parse_sweep(assignments: Iterable[str] | None) -> dict[str, list[object]]:
    """From the texts of `--sweep KEY=A,B`."""
    sweep: dict[str, list[object]] = {}
    for assignment in assignments or ():
        key, _, text = (part.strip() for part in assignment.partition("="))
        source = f"--sweep {key}"
        if text.startswith(("[", "{", "'", '"')):
            values = parse_value(f"[{text}]", source)
        else:
            values = [parse_value(word.strip(), source) for word in text.split(",") if word.strip()]
        if not key or not isinstance(values, list) or not values:
            raise InputError(f"--sweep {assignment}: write KEY=A,B, such as sim.wind.speed=2,6,10")
        sweep.setdefault(key, []).extend(values)
    return sweep


def spelt(value: object) -> str:
    """A value as `--set` takes it."""
    if not isinstance(value, str | Path):
        return json_line(value)
    text = str(value)
    plain = text == text.strip() and text[:1] not in "[{'\"" and parse_value(text, "") == text
    return text if plain else json.dumps(text)
