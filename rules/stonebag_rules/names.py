"""Names as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, TypeVar

from pydantic import AfterValidator, StringConstraints

from stonebag_rules.ruleset import RuleError

T = TypeVar("T")


def _one_line(text: str) -> str:
    printable = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    if not printable.strip():
        raise ValueError("needs at least one visible character")
    return " ".join(printable.split())


Name = Annotated[str, StringConstraints(min_length=1, max_length=60), AfterValidator(_one_line)]


def loose(name: str) -> str:
    """The same for `Cave Bear`, `cave-bear` and `CAVE_BEAR`."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name)).casefold()


def choose(name: str, choices: Mapping[str, T], what: str, if_none: str = "add one first") -> T:
    for known, choice in choices.items():
        if loose(known) == loose(name):
            return choice
    cure = f"choose from {', '.join(choices)}" if choices else if_none
    raise RuleError(f"There is no {what} called {name!r}: {cure}.")


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'s' * (number != 1)}"
