"""Runs the table of rules on `transitions`' hierarchical state machine."""

from collections.abc import Callable
from functools import partial
from typing import Any

from transitions.extensions.nesting import HierarchicalMachine, NestedState

from alight.mission.rules import RULES, Rule
from alight.mission.situation import Situation
from alight.mission.states import STATES, Tree, lineage


class _DottedState(NestedState):
    separator = "."


class _Machine(HierarchicalMachine):
    state_cls = _DottedState


def rules_in(state: str) -> list[Rule]:
    """The rules that apply in an innermost state, in the order in which they are tried."""
    family = lineage(state)
    return [rule for name in family for rule in RULES if rule.source == name and rule.target not in family]


class MissionMachine:
    state: str
    trigger: Callable[[str], bool]
    """The machine sets both."""

    def __init__(self, on_enter: Callable[[str], None]) -> None:
        """`on_enter` is told each state that is entered, parents before children."""
        _Machine(
            self,
            states=_declared(STATES, "", on_enter),
            transitions=[[_event(rule), rule.source, rule.target] for rule in _distinct(RULES)],
            initial=next(iter(STATES)),
            auto_transitions=False,
        )
        self._look_up()

    def advance(self, now: Situation) -> tuple[Rule, str] | None:
        """Takes the first rule that holds, and returns it with its reason.

        Conditions are tried here rather than as the machine's guards, since raising an event at every tick
        would cost more than the rest of the tick.
        """
        for rule in self._rules:
            if verdict := rule.when(now):
                self.trigger(_event(rule))
                self._look_up()
                return rule, verdict if isinstance(verdict, str) else rule.reason
        return None

    def _look_up(self) -> None:
        self.lineage = lineage(self.state)
        self._rules = rules_in(self.state)


def _event(rule: Rule) -> str:
    return f"{rule.source} to {rule.target}".replace(".", " ")


def _distinct(rules: tuple[Rule, ...]) -> list[Rule]:
    return list({_event(rule): rule for rule in rules}.values())


def _declared(tree: Tree, prefix: str, on_enter: Callable[[str], None]) -> list[Any]:
    return [
        {
            "name": name,
            "on_enter": partial(on_enter, prefix + name),
            "children": _declared(children, f"{prefix}{name}.", on_enter),
            "initial": next(iter(children), None),
        }
        for name, children in tree.items()
    ]
