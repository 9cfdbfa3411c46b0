"""What a ruling changed in a game's state, in a form that can be applied and taken back."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from stonebag_rules.ruleset import Json


def between(before: Json, after: Json, path: Sequence[str] = ()) -> Iterator[Json]:
    """An effect has a `path`, and a value `before` and `after`. It lacks one if the key was absent then."""
    for key in sorted(before.keys() | after.keys()):
        old, new = before.get(key), after.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from between(old, new, (*path, key))
        elif old != new or (key in before) != (key in after):
            sides = (("before", before), ("after", after))
            yield {"path": [*path, key]} | {side: state[key] for side, state in sides if key in state}


def shifted(state: Json, effects: Iterable[Json], to: Literal["before", "after"]) -> Json:
    for effect in effects:
        state = _with(state, effect["path"], effect, to)
    return state


def _with(state: Json, path: Sequence[str], effect: Json, side: str) -> Json:
    key, *deeper = path
    if deeper:
        return state | {key: _with(state[key], deeper, effect, side)}
    if side in effect:
        return state | {key: effect[side]}
    return {other: value for other, value in state.items() if other != key}
