"""The journal's draws and entries, as one audience may see them, a few at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from stonebag.errors import InputError
from stonebag.journal.journal import Journal
from stonebag.journal.opening import damaged
from stonebag.journal.records import Campaign, Entry, Handful, Night
from stonebag.journal.shelf import Overlay, Span
from stonebag.table.commands import NotFound
from stonebag.table.presenter import Presenter
from stonebag.table.view import CampaignView, DrawView, EntryView, NightView
from stonebag_rules.fairness import Observation
from stonebag_rules.ruleset import Frozen


class Version(Frozen):
    """A draw as one event left it."""

    seq: int
    type: str
    at: str
    draw: DrawView


@dataclass(frozen=True)
class Chronicle:
    journal: Journal
    gm: bool

    @property
    def presenter(self) -> Presenter:
        return Presenter(self.journal.records, self.gm)

    def span(self, campaign: int | None, night: int | None) -> Span:
        """One campaign, one night or, with neither, the whole journal."""
        if campaign is not None and not self.journal.records.find(Campaign, campaign):
            raise NotFound(f"There is no campaign {campaign}.")
        if night is None:
            return Span(campaign)
        found = self.journal.records.find(Night, night)
        if found is None or campaign not in (None, found.campaign):
            raise NotFound(f"There is no night {night}{'' if campaign is None else ' in that campaign'}.")
        return Span(found.campaign, night)

    def campaigns(self, span: Span) -> Iterator[CampaignView]:
        every = self.journal.records.scan(Campaign, Span())
        return (self.presenter.campaign(one) for one in every if span.campaign in (None, one.id))

    def nights(self, span: Span) -> Iterator[NightView]:
        every = self.journal.records.scan(Night, Span(campaign=span.campaign))
        return (self.presenter.night(night) for night in every if span.night in (None, night.id))

    def draws(self, span: Span, *, everything: bool = False) -> Iterator[DrawView]:
        presenter = self.presenter
        for handful in self.journal.records.scan(Handful, span):
            if (everything or handful.counts_in_play) and presenter.lists_draw(handful):
                yield presenter.draw(handful)

    def entries(self, span: Span, *, everything: bool = False) -> Iterator[EntryView]:
        presenter = self.presenter
        for entry in self.journal.records.scan(Entry, span):
            if (everything or entry.status == "counted") and presenter.lists(entry):
                yield presenter.entry(entry)

    def observations(self, span: Span) -> Iterator[Observation]:
        for draw in self.draws(span):
            if draw.sun is not None and draw.earth is not None and draw.bag:
                bag = None if draw.bag.dice else (draw.bag.sun, draw.bag.earth)
                yield Observation(draw.sun, draw.earth, bag, draw.call.actor if draw.call else None)

    def history(self, handful: Handful) -> Iterator[Version]:
        """Each state that the draw has been in, from the first reading on."""
        records = self.journal.records
        entry_events = records.get(Entry, handful.entry).events if handful.entry else ()
        then, last = Overlay(records), None
        for seq in sorted({*handful.events, *entry_events}):
            [event] = self.journal.events(seq - 1, 1)
            then = Overlay(records, (*then.records.values(), *event.writes))
            if seq < handful.events[0]:
                continue
            past = then.get(Handful, handful.id)
            draw = replace(self.presenter, records=then, present=records).draw(past)
            if draw != last:
                yield Version(seq=seq, type=event.type, at=event.at, draw=draw)
            last = draw

    def picture_name(self, handful: Handful, seq: int | None = None) -> str | None:
        if self.presenter.hides(handful):
            return None
        if seq is None or seq >= handful.events[-1]:
            return handful.picture
        earlier = max((event for event in handful.events if event <= seq), default=None)
        if earlier is None:
            return None
        [event] = self.journal.events(earlier - 1, 1)
        return Overlay(self.journal.records, event.writes).get(Handful, handful.id).picture


@contextmanager
def read_chronicle(folder: Path, *, gm: bool = True) -> Iterator[Chronicle]:
    """For commands, which may run while a reader is writing to that folder."""
    with Journal(folder, writable=False) as journal:
        try:
            yield Chronicle(journal, gm)
        except NotFound as error:
            raise InputError(str(error)) from error
        except (sqlite3.Error, ValidationError) as error:
            raise damaged(journal.path, "part of the way through") from error
