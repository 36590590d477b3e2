"""Reads single keys from a terminal without waiting."""

import os
import re
import select
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

ARROWS = {"A": "w", "B": "s", "C": "d", "D": "a"}
ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-9;]*|O)?(.?)")


@contextmanager
def single_keys() -> Iterator[None]:
    """Ctrl-C still interrupts. Ctrl-Z and Ctrl-S, which would freeze a flight or its display, do nothing."""
    saved = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    mode = termios.tcgetattr(sys.stdin)
    mode[tty.IFLAG] &= ~termios.IXON
    mode[tty.CC][termios.VSUSP] = os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")
    termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, saved)


def pressed_keys() -> str:
    if not select.select([sys.stdin], [], [], 0)[0]:
        return ""
    typed = os.read(sys.stdin.fileno(), 1024)
    if not typed:
        raise EOFError("the terminal closed")
    return as_letters(typed.decode(errors="ignore"))


def as_letters(typed: str) -> str:
    """Arrows become w, a, s and d. Other special keys are dropped whole, lest they be taken for letters."""
    return ESCAPE_SEQUENCE.sub(lambda match: ARROWS.get(match[1], ""), typed).lower()
