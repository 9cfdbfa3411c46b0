"""Whatever a GM fills in, rolls or edits."""

import random

import pytest

from stonebag_rules.aegypt.board import board
from stonebag_rules.aegypt.catalogue import ACTIONS
from stonebag_rules.aegypt.dice import odds
from stonebag_rules.aegypt.play import Question, perform
from stonebag_rules.aegypt.tables import TABLES
from stonebag_rules.aegypt.tasks import Campaign
from stonebag_rules.aegypt.world import World
from stonebag_rules.ruleset import RuleError

WORDS = [
    "Nefer",
    "Ptah",
    "blade",
    "essence",
    "Vigor",
    "Fighting",
    "Wounds",
    "Pace",
    "d6",
    "2d6",
    "<b>",
    "Þóra 🦣",
]
LISTS = ["", "Ptah", "Steady Hands, Ride-by Attack", "Fighting=d8, Driving=d10, Alchemy=d12", "Trade=d4"]


def any_value(rng, field, world):
    options = list(field.options(world))
    if field.control == "flag":
        return rng.random() < 0.5
    if field.control == "number":
        return rng.choice([field.low, field.high, *[min(max(rng.randint(0, 9), field.low), field.high)] * 4])
    if field.control == "list":
        return rng.choice(LISTS)
    return rng.choice(options if options and (field.control == "choice" or rng.random() < 0.8) else WORDS)


def any_inputs(rng, kind, world):
    if kind == "table.edit":
        table = rng.choice(list(TABLES.values()))
        row = rng.choice([*table.rows, "new row"])
        return {
            "table": table.name,
            "row": row,
            "value": rng.choice(["", "0", "1", "7", "-3", "d4", "Pace, Vigor"]),
        }
    inputs = ACTIONS[kind].inputs
    return {it.name: any_value(rng, it.field, world) for it in inputs if it.required or rng.random() < 0.3}


@pytest.mark.parametrize("seed", range(8))
def test_an_action_is_refused_before_its_first_roll_or_runs_to_its_end(seed):
    rng, world, finished = random.Random(seed), World(), set()
    kinds = [*ACTIONS, *["character.sheet", "chariot.harness", "chariot.charge", "table.edit"] * 3]
    for _ in range(500):
        kind = rng.choice(kinds)
        inputs, answers, before = any_inputs(rng, kind, world), {}, world.model_dump()
        try:
            progress = perform(world, ACTIONS[kind], inputs, answers)
        except RuleError:
            assert world.model_dump() == before
            continue
        while wait := progress.wait:
            if isinstance(wait.need, Question):
                answers[wait.step] = rng.choice(wait.need.choices or ["anything"])
            else:
                assert sum(chance for _, chance in odds(wait.need)) == 1
                answers[wait.step] = rng.choice(odds(wait.need))[0]
            told = progress.lines
            progress = perform(world, ACTIONS[kind], inputs, answers)
            assert progress.lines[: len(told)] == told
        world = World.model_validate_json(progress.world.model_dump_json())
        assert world == progress.world
        finished.add(kind)
    assert len(finished) > len(ACTIONS) / 3
    assert len(board(Campaign(world=world))["characters"]) == len(world.characters)


def test_an_edited_table_changes_the_rules_for_that_campaign(story):
    story.do("table.edit", table="Strengths", row="harsh", value="9")
    story.do("table.edit", table="Diseases", row="Nile rot", value="AG, Pace")
    assert story.do("disease.catch", disease="nile rot", strength="harsh")["attacks"] == [
        *["Agility", "Pace"] * 4,
        "Agility",
    ]
    story.do("table.edit", table="Strengths", row="harsh")
    assert story.do("table.show", table="Strengths")["tables"]["Strengths"]["harsh"] == "8"


def test_a_table_refuses_what_it_cannot_hold(story):
    story.refuses("whole number from 1 to 30", "table.edit", table="Strengths", row="harsh", value="very")
    story.refuses("has no row", "table.edit", table="Chariots", row="wings", value="2")
    story.refuses("d4, d6, d8, d10 or d12", "table.edit", table="Dice", row="reaction", value="2d7")
