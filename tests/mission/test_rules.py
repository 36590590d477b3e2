"""The table of rules, and the machine that runs it."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from alight.mission import machine
from alight.mission.diagram import state_machine_page
from alight.mission.machine import MissionMachine, rules_in
from alight.mission.rules import RULES
from alight.mission.states import STATES, lineage


def leaves(tree=STATES, prefix=""):
    for name, children in tree.items():
        yield from leaves(children, f"{prefix}{name}.") if children else [prefix + name]


LEAVES = list(leaves())
FINAL = {"done", "handed_over"}


def entered(target):
    return next(leaf for leaf in LEAVES if target in lineage(leaf))


def reachable(start):
    found, frontier = set(), [start]
    while frontier:
        for state in {entered(rule.target) for rule in rules_in(frontier.pop())} - found:
            found.add(state)
            frontier.append(state)
    return found


def test_every_state_can_be_reached_and_can_reach_an_end():
    assert reachable("preflight") == set(LEAVES) - {"preflight"}
    assert all(reachable(leaf) >= FINAL for leaf in LEAVES if leaf not in FINAL)
    assert not any(map(reachable, FINAL))


def test_exactly_the_rules_that_end_the_flight_name_an_outcome():
    assert all((rule.outcome is not None) == (rule.target in FINAL) for rule in RULES)


@pytest.mark.parametrize("leaf", sorted(set(LEAVES) - FINAL))
def test_the_pilot_comes_before_anything_that_would_keep_flying(leaf):
    assert next(rule.target for rule in rules_in(leaf) if rule.target != "done") == "handed_over"


def test_a_descent_begins_only_from_following():
    sources = {rule.source for rule in RULES if entered(rule.target) == "airborne.land.descend"}
    assert sources == {"airborne.track.follow"}


@pytest.mark.parametrize("seed", range(10))
def test_on_any_walk_the_machine_takes_the_first_rule_that_holds(seed, monkeypatch):
    random, holding, visits = Random(seed), set(), []
    rules = tuple(
        replace(rule, when=lambda _, index=index: index in holding) for index, rule in enumerate(RULES)
    )
    monkeypatch.setattr(machine, "RULES", rules)
    walker = MissionMachine(visits.append)
    going_on = [index for index, rule in enumerate(rules) if not rule.outcome]
    for _ in range(200):
        holding.clear()
        holding.update(random.sample(going_on, 6))
        before, family = walker.state, lineage(walker.state)
        open_rules = [
            rules[i] for i in sorted(holding) if rules[i].source in family and rules[i].target not in family
        ]
        expected = min(open_rules, key=lambda rule: len(rule.source), default=None)
        visits.clear()
        walker.advance(None)
        assert walker.state == (entered(expected.target) if expected else before)
        assert visits == [state for state in lineage(walker.state) if state not in family]


def test_the_docs_show_the_table_that_flies():
    page = Path(__file__).resolve().parents[2] / "docs" / "state-machine.md"
    assert page.read_text(encoding="utf-8") == state_machine_page()
