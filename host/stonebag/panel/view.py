"""What the panel is told of the table, and what its buttons may ask. Neither names a game."""

from dataclasses import dataclass
from typing import Literal, Protocol

Mood = Literal[
    "idle",  # nothing called, nothing on the tray
    "called",  # a call waits for its stones
    "waiting",  # too few stones so far
    "success",
    "failure",
    "neutral",  # a draw that is neither won nor lost, or whose outcome is secret
    "unsure",  # a draw waits to be confirmed
    "invite",  # beckons passers-by
]


@dataclass(frozen=True)
class PanelView:
    """Made from the players' view, so it holds no secret. Any text may be a user's, of any length."""

    mood: Mood = "idle"
    title: str = ""  # top line: who draws, or what for
    headline: str = "Ready"  # large: the call or the outcome, in a word or three
    detail: str = ""  # small, under the headline
    hint: str = ""  # bottom line: what to do next
    stones: tuple[int, int] | None = None  # Sunstones and Earthstones, drawn as symbols
    cue: int = 0  # changes with each new or corrected outcome, and only then
    moving: bool = False  # a hand is over the tray
    warning: str = ""  # a few words on a fault: "No camera", "NOT SAVED"
    can_confirm: bool = False  # the Confirm button has something to accept
    locked: bool = False  # no pairing, undo, correcting, teaching or shutdown from the buttons


@dataclass(frozen=True)
class Pairing:
    code: str
    url: str  # with the code in it; up to 53 bytes give a QR code with double-size dots


class PanelActions(Protocol):
    """Each is called on the panel's thread, and may raise InputError with a sentence to display."""

    def shift_call(self, steps: int) -> None:
        """Make the open call easier (+1) or harder (-1). With none open, start from the usual task."""

    def toggle_talent(self) -> None:
        """Give or take back the open call's advantage, or take in a further stone that has been drawn."""

    def confirm(self) -> None:
        """Accept what waits for one press: an unconfirmed handful, or a late call."""

    def latest_counts(self) -> tuple[int, int] | None:
        """The Sunstones and Earthstones of the draw that `correct` would change. None if it is secret."""

    def correct(self, sun: int, earth: int) -> None:
        """Set the counts of the latest draw, confirming it if need be."""

    def undo(self) -> None:
        """Take back the last thing done."""

    def teach(self, step: Literal["begin", "sun", "earth", "end"]) -> None:
        """From "begin" to "end" no draw is recorded. "sun" keeps the picture; "earth" learns from both."""

    def pair(self) -> Pairing:
        """A fresh single-use code."""
