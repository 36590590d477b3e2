"""The state diagram and the list of transitions in the docs, drawn from the table that flies."""

from alight.mission.rules import RULES
from alight.mission.states import STATES, Tree


def state_machine_page() -> str:
    rows = [f"| `{rule.source}` | `{rule.target}` | {rule.reason} | {rule.outcome or ''} |" for rule in RULES]
    lines = [
        "# The state machine",
        "",
        "`make docs` writes this page from `alight/mission/rules.py`.",
        "",
        "```mermaid",
        "stateDiagram-v2",
        f"    [*] --> {next(iter(STATES))}",
        *_states(STATES, "    "),
        *dict.fromkeys(f"    {_short(rule.source)} --> {_short(rule.target)}" for rule in RULES),
        "```",
        "",
        "At each tick the rules of the outermost state are tried first, in order. The first that holds is",
        "taken. A rule is skipped inside the state that it leads to. A parent is entered at its first child.",
        "",
        "| From | To | When | Outcome |",
        "|---|---|---|---|",
        *rows,
    ]
    return "\n".join(lines) + "\n"


def _short(state: str) -> str:
    return state.rpartition(".")[2]


def _states(tree: Tree, indent: str) -> list[str]:
    lines = []
    for name, children in tree.items():
        if children:
            inner = [f"{indent}    [*] --> {next(iter(children))}", *_states(children, indent + "    ")]
            lines += [f"{indent}state {name} {{", *inner, f"{indent}}}"]
        else:
            lines.append(f"{indent}{name}")
    return lines


if __name__ == "__main__":
    print(state_machine_page(), end="")
