"""Carrying out an action that needs rolls and choices, which arrive one at a time.

An action is run afresh on a copy of the world with the answers so far, and stops at the first that is
missing. So the rules read as plain steps, nothing but answers need be stored, and a refusal changes nothing.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from stonebag_rules.aegypt.dice import (
    USUAL_TARGET,
    WILD_DIE,
    DiceRoll,
    Result,
    TraitRoll,
    is_die,
    odds,
    parse_die,
)
from stonebag_rules.aegypt.forms import Action
from stonebag_rules.aegypt.tables import LIMITS, PASSIONS, Table, V
from stonebag_rules.aegypt.world import UNSKILLED_DIE, Character, World
from stonebag_rules.names import loose
from stonebag_rules.ruleset import Factor, Frozen, Json

LET_IT_STAND, SPEND_A_BENNY = "Let it stand", "Spend a benny"
Answers = Mapping[str, Result | str]


class Question(Frozen):
    """Any text answers one with no choices. If play moves on unanswered, the first choice is taken."""

    kind: Literal["question"] = "question"
    title: str
    choices: tuple[str, ...] = ()

    @property
    def usual_answer(self) -> str:
        return self.choices[0] if self.choices else "not noted"


@dataclass(frozen=True)
class Wait:
    step: str  # names this roll or question among the action's answers
    need: DiceRoll | Question


@dataclass(frozen=True)
class Progress:
    """How far an action has got. The world is only provisional while it waits."""

    world: World
    lines: list[str]
    facts: Json
    wait: Wait | None


class _UnansweredError(Exception):
    def __init__(self, wait: Wait) -> None:
        self.wait = wait


def perform(world: World, action: Action, inputs: Json, answers: Answers) -> Progress:
    play = Play(world.model_copy(deep=True), answers)
    wait = None
    try:
        action.run(play, **action.parse(inputs, play.world))
    except _UnansweredError as unanswered:
        wait = unanswered.wait
    return Progress(play.world, play.lines, play.facts, wait)


def factor(label: str, amount: int) -> Factor:
    return Factor(label=label, amount=amount)


def by_the_gm(amount: int) -> Factor:
    return factor("GM's modifier", amount)


class Play:
    """What an action works with. It should refuse, if at all, before its first roll."""

    def __init__(self, world: World, answers: Answers) -> None:
        self.world = world
        self.lines: list[str] = []
        self.facts: Json = {}
        self._answers = answers
        self._seen: Counter[str] = Counter()

    def rows(self, table: Table[V]) -> dict[str, V]:
        return self.world.rows(table)

    def say(self, line: str = "", **facts: object) -> None:
        """A sentence for the table, and figures for scripts."""
        if line:
            self.lines.append(line)
        self.facts |= facts

    def roll(self, roll: DiceRoll, step: str | None = None) -> Result:
        roll = roll.model_copy(update={"factors": tuple(it for it in roll.factors if it.amount)})
        step = step or self._step(roll.title)
        if isinstance(answer := self._answers.get(step), Result):
            return answer
        if len(chances := odds(roll)) == 1:
            self.say(f"{roll.title}: no roll can change it.")
            return chances[0][0]
        raise _UnansweredError(Wait(step, roll))

    def ask(self, title: str, *choices: str, step: str | None = None) -> str:
        step = step or self._step(title)
        answer = self._answers.get(step)
        if isinstance(answer, str) and (not choices or answer in choices):
            return answer
        raise _UnansweredError(Wait(step, Question(title=title, choices=choices)))

    def test(
        self,
        who: Character,
        trait: str,
        title: str,
        *factors: Factor,
        target: int = USUAL_TARGET,
        raises: int = 0,
        mishaps: tuple[str, ...] = (),
        die_of: str | None = None,
    ) -> Result:
        """A character's trait roll, with all that ails or drives them, and the offer of a benny reroll."""
        rolled = die_of or trait
        sides = parse_die(rolled) if is_die(rolled) else who.die(rolled) or UNSKILLED_DIE
        is_skilled = is_die(rolled) or who.knows(rolled)
        roll = TraitRoll(
            title=f"{title} ({trait if rolled == trait else f'{trait} held to {rolled}'})",
            actor=who.name,
            dice=(sides, WILD_DIE) if who.wild_card else (sides,),
            target=target,
            raises=raises,
            mishaps=mishaps,
            factors=(
                factor(
                    f"unskilled in {rolled}", 0 if is_skilled else -self.rows(LIMITS)["unskilled penalty"]
                ),
                factor("wounds", -min(who.wounds, self.world.wounds_borne(who.wild_card))),
                factor("fatigue", -min(who.fatigue, self.rows(LIMITS)["fatigue levels borne"])),
                *self._passion(who, trait),
                *factors,
            ),
        )
        step = self._step(roll.title)
        result = self.roll(roll, step)
        while who.bennies and (result.mishap or not result.success):
            question = f"Does {who.name} roll again?"
            if self.ask(question, LET_IT_STAND, SPEND_A_BENNY, step=f"{step}?") == LET_IT_STAND:
                break
            who.bennies -= 1
            self.say(f"{who.name} spends a benny to roll again.")
            step += " again"
            result = self.roll(roll, step)
        return result

    def _passion(self, who: Character, trait: str) -> list[Factor]:
        incited = next((it for it in who.incited if loose(it.skill) == loose(trait)), None)
        if incited is None:
            return []
        if incited.rolls is not None:
            incited.rolls -= 1
            if not incited.rolls:
                who.incited.remove(incited)
        return [factor(f"passion: {incited.passion}", self.rows(PASSIONS)["bonus"])]

    def _step(self, title: str) -> str:
        # By title rather than position, so that correcting one roll leaves the unrelated ones their answers.
        self._seen[title] += 1
        return f"{title} #{self._seen[title]}"
