import itertools
import random
from collections import Counter
from fractions import Fraction

import icepool
import pytest

from stonebag_rules.aegypt import throwing
from stonebag_rules.aegypt.dice import TRAIT_DICE, TraitRoll, chance_of_success, odds, parse_dice, parse_die
from stonebag_rules.aegypt.play import factor
from stonebag_rules.ruleset import RuleError
from tests.rules.aegypt.story import FAIL, PASS, modifiers


def acing(sides):
    """Deep enough that the last, unexploded roll lies beyond every target used here."""
    return icepool.d(sides).explode(depth=9)


def by_label(roll):
    return {result.label: chance for result, chance in odds(roll)}


def exactly(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items() if ways}


@pytest.mark.parametrize(
    ("die", "percentages"),
    [
        (4, (62.50, 32.29, 19.27)),
        (6, (75.00, 30.56, 25.85)),
        (8, (81.25, 47.92, 24.65)),
        (10, (85.00, 58.33, 39.72)),
        (12, (87.50, 65.28, 49.77)),
    ],
)
def test_a_wild_cards_chances_of_4_6_and_8(story, die, percentages):
    rolls = [story.next_up("trait.roll", trait=f"d{die}", target=target) for target in (4, 6, 8)]
    assert tuple(round(100 * float(chance_of_success(odds(roll))), 2) for roll in rolls) == percentages


@pytest.mark.parametrize("die", TRAIT_DICE)
@pytest.mark.parametrize("wild", [True, False])
def test_trait_odds_equal_icepools(story, die, wild):
    for target, modifier in itertools.product((4, 6, 11), (-4, 0, 1, 3)):

        def label(*faces, target=target, modifier=modifier):
            if faces == (1, 1):
                return "Critical failure"
            raises = min((max(faces) + modifier - target) // 4, 2)
            return {0: "Success", 1: "Raise", 2: "2 raises"}.get(raises, "Failure")

        roll = story.next_up(
            "trait.roll", trait=f"d{die}", target=target, modifier=modifier, raises=2, extra=not wild
        )
        assert by_label(roll) == exactly(icepool.map(label, acing(die), *[acing(6)] * wild))


@pytest.mark.parametrize("dice", ["d4", "2d6", "d12+d4", "d12+2d6"])
@pytest.mark.parametrize(("toughness", "bonus"), [(5, 0), (7, 4), (12, -2)])
def test_damage_odds_equal_icepools(story, dice, toughness, bonus):
    def label(total):
        wounds = min((total + bonus - toughness) // 4, 4)
        return "No harm" if wounds < 0 else {0: "Shaken", 1: "1 wound"}.get(wounds, f"{wounds} wounds")

    roll = story.next_up("character.damage", dice=dice, toughness=toughness, modifier=bonus)
    assert by_label(roll) == exactly(sum(acing(sides) for sides in parse_dice(dice)).map(label))


@pytest.mark.parametrize("double_shot", [False, True])
def test_shooting_odds_equal_icepools(story, double_shot):
    def outcome(skill, wild):
        hit = 0 if max(skill, wild) < 4 else 1 if max(skill, wild) < 8 else 2
        face = max(2, min(wild, 6) - double_shot)
        mishap = "depleted" if face < 4 else "mechanical failure" if face < 6 else "dropped"
        return hit, "" if skill > 1 else "critical failure" if wild == 1 else mishap

    roll = story.next_up("ammunition.shoot", double_shot=double_shot)
    ours = {(result.success + result.raises, result.mishap): chance for result, chance in odds(roll)}
    assert ours == exactly(icepool.map(outcome, acing(8), acing(6)))


@pytest.mark.parametrize("charisma", [-6, 0, 3])
def test_reaction_odds_equal_icepools(story, charisma):
    names = ["Hostile", "Unfriendly", "Neutral", "Friendly", "Helpful"]
    theirs = (2 @ icepool.d10).map(lambda total: names[min(max((total + charisma - 2) // 4, 0), 4)])
    assert by_label(story.next_up("reaction.roll", charisma=charisma)) == exactly(theirs)


def test_results_lie_worst_first(story):
    assert list(by_label(story.next_up("breakage.attack"))) == [
        "Critical failure",
        "Failure, 1 on the skill die",
        "Failure",
        "Success, 1 on the skill die",
        "Success",
        "Raise, 1 on the skill die",
        "Raise",
    ]


def test_two_ones_fail_whatever_the_bonus():
    roll = TraitRoll(title="", dice=(8, 6), factors=(factor("luck", 5),))
    assert chance_of_success(odds(roll)) == Fraction(47, 48)


def test_the_hosts_throws_follow_the_odds(story):
    roll, rng = story.next_up("trait.roll", trait="d4", target=6), random.Random(1)
    seen = Counter(roll.result(throwing.thrown(roll, rng)) for _ in range(20_000))
    for result, chance in odds(roll):
        assert seen[result] / 20_000 == pytest.approx(float(chance), abs=0.01)


@pytest.mark.parametrize(
    ("shown", "cause"),
    [
        ((8, 3), "rolled again and added"),
        ((3, 12), "rolled again"),
        ((3,), "wild d6"),
        ((0, 3), "cannot show 0"),
    ],
)
def test_typed_dice_that_cannot_be_are_refused(shown, cause):
    with pytest.raises(RuleError, match=cause):
        throwing.typed(TraitRoll(title="", dice=(8, 6)), shown)


@pytest.mark.parametrize("text", ["d7", "d20", "2d6", "d", ""])
def test_a_trait_is_one_of_five_dice(text):
    with pytest.raises(RuleError, match="A trait is a d4, d6, d8, d10 or d12"):
        parse_die(text)


def test_wounds_fatigue_and_lack_of_skill_are_named(story):
    story.do("character.adjust", wounds=2, fatigue=1)
    roll = story.next_up("trait.roll", who="nefer", trait="Stealth", modifier=1)
    assert roll.dice == (4, 6)
    assert modifiers(roll) == {"unskilled in Stealth": -2, "wounds": -2, "fatigue": -1, "GM's modifier": 1}


def test_a_benny_buys_a_reroll_while_they_last(story):
    story.do("character.adjust", bennies=2)
    assert not story.do("trait.roll", FAIL, "Let it stand", who="Nefer", trait="VG")["success"]
    assert story.do(
        "trait.roll", FAIL, "Spend a benny", FAIL, "Spend a benny", PASS, who="Nefer", trait="VG"
    )["success"]
    assert story["Nefer"].bennies == 0


def test_damage_shakes_at_toughness_and_wounds_with_each_raise(story):
    story.add("Nefer", armour=1)
    assert story["Nefer"].toughness == 7
    for total, shaken, wounds in [(6, False, 0), (7, True, 0), (19, True, 3), (11, True, 4)]:
        assert story.world.why_down(story["Nefer"]) is None
        story.do("character.damage", total, victim="Nefer", dice="2d6")
        assert (story["Nefer"].shaken, story["Nefer"].wounds) == (shaken, wounds)
    story.refuses("collapsed", "trait.roll", who="Nefer", trait="Notice")
