from fractions import Fraction
from itertools import pairwise, product

import icepool
import pytest

from stonebag_rules.bag import DICE, Bag
from stonebag_rules.ruleset import RuleError
from stonebag_rules.totem.attack import Attack
from stonebag_rules.totem.creatures import BESTIARY
from stonebag_rules.totem.ladder import on_rung, rung_of

BAGS = [Bag(10, 10), Bag(12, 8), Bag(3, 17), Bag(9, 1), Bag(50, 50), DICE]


def sunstones(bag, draw):
    if bag.dice:
        return draw @ icepool.d6.map(lambda face: int(face % 2 == 0))
    return icepool.Deck({1: bag.sun, 0: bag.earth}).deal(draw).sum()


@pytest.mark.parametrize("bag", BAGS, ids=str)
def test_every_rung_has_icepools_odds(bag):
    for rung in range(-9, 10):
        test = on_rung(rung)
        assert test.chance(bag) == sunstones(bag, test.draw).probability(">=", test.need)


@pytest.mark.parametrize("bag", BAGS, ids=str)
def test_every_blow_has_icepools_odds(bag):
    every = product(BESTIARY, range(-12, 13), (False, True))
    for blow in {Attack(victim, adjust=adjust, gentle=gentle).blow for victim, adjust, gentle in every}:
        assert blow.chance(bag) == sunstones(bag, blow.draw).map(blow.hits).probability(">", 0)


@pytest.mark.parametrize(
    ("draw", "percent"), [(1, 50), (2, 75), (3, 87.5), (4, 93.75), (5, 96.88), (6, 98.44), (10, 99.9)]
)
def test_dice_give_the_percentages_that_the_game_prints(draw, percent):
    assert round(100 * on_rung(draw - 1).chance(DICE), 2) == Fraction(str(percent))


@pytest.mark.parametrize(
    ("name", "draw", "need", "percent"),
    [
        ("Routine", 3, 1, 89.47),
        ("easy", 2, 1, 76.32),
        ("average", 1, 1, 50),
        ("HARD", 2, 2, 23.68),
        ("formidable", 3, 3, 10.53),
    ],
)
def test_a_bag_is_drawn_without_replacement(name, draw, need, percent):
    test = on_rung(rung_of(name))
    assert (test.draw, test.need, round(100 * test.chance(Bag()), 2)) == (draw, need, Fraction(str(percent)))


def test_the_ladder_ends_at_ten_stones_and_warns_above_three():
    assert [on_rung(rung).draw for rung in (-30, -9, 9, 30)] == [10] * 4
    assert [bool(on_rung(rung).warning) for rung in (-3, -2, 2, 3)] == [True, False, False, True]


def test_a_call_cannot_draw_more_than_the_bag_holds():
    with pytest.raises(RuleError, match="the bag holds 2"):
        on_rung(2).chance(Bag(1, 1))


@pytest.mark.parametrize(("gentle", "bag"), list(product((False, True), (Bag(10, 10), Bag(10, 14), DICE))))
def test_no_advantage_lowers_the_expected_hits(gentle, bag):
    for victim in BESTIARY:
        blows = [Attack(victim, adjust=adjust, gentle=gentle).blow for adjust in range(-12, 13)]
        expected = [
            sum(blow.hits(sun) * bag.chance_of_exactly(blow.draw, sun) for sun in range(blow.draw + 1))
            for blow in blows
        ]
        assert all(0 < worse <= better for worse, better in pairwise(expected)), victim.name
