import pytest

from tests.rules.aegypt.story import FAIL, PASS, RAISE, modifiers


def condition(story, name="blade"):
    return story["Nefer"].gear[name].condition


@pytest.mark.parametrize(
    ("dice", "hit", "after"),
    [
        ((1, 1), False, "broken"),
        ((1, 3), False, "damaged"),
        ((1, 5), True, "damaged"),
        ((5, 1), True, "sound"),
    ],
)
def test_ones_break_or_damage_a_weapon_and_the_attack_is_finished(story, dice, hit, after):
    assert story.do("breakage.attack", dice)["hit"] == hit
    assert condition(story) == after


def test_a_benny_reroll_is_offered_before_anything_breaks(story):
    story.do("character.adjust", bennies=1)
    story.do("breakage.attack", (1, 1), "Spend a benny", PASS)
    assert (condition(story), story["Nefer"].bennies) == ("sound", 0)


def test_a_damaged_weapon_needs_a_repair_roll(story):
    story.do("breakage.attack", (1, 5))
    story.do("breakage.mend", FAIL, weapon="blade")
    story.refuses("needs a Repair roll", "breakage.attack")
    story.do("breakage.mend", RAISE, weapon="blade")
    assert condition(story) == "sound"


@pytest.mark.parametrize(
    ("dice", "target", "save", "after"),
    [
        ((1, 1), 8, FAIL, "broken"),
        ((1, 1), 8, (7, 2), "damaged"),
        ((1, 2), 4, FAIL, "damaged"),
        ((1, 2), 4, (3, 2), "dropped"),
    ],
)
def test_a_magical_weapon_saves_with_its_charisma(story, dice, target, save, after):
    story.do("breakage.attack", dice, save, make="magical", weapon_charisma=1)
    roll = story.asked[1]
    assert (roll.dice, roll.target, modifiers(roll)) == ((8, 6), target, {"the blade's Charisma": 1})
    assert condition(story) == after


def test_reforging_costs_a_magical_weapon_power(story):
    story.do("breakage.attack", (1, 1), FAIL, weapon_charisma=2)
    story.refuses("reforged", "breakage.attack")
    story.do("breakage.mend", weapon="blade")
    assert (condition(story), story["Nefer"].gear["blade"].charisma) == ("sound", 1)


def test_a_broken_fist_is_a_wound_and_useless_until_healed(story):
    story.do("breakage.attack", (1, 1), weapon="fist", make="natural")
    assert (condition(story, "fist"), story["Nefer"].wounds) == ("broken", 1)
    story.refuses("until healed", "breakage.mend", weapon="fist")
    story.do("character.adjust", wounds=-1)
    story.do("breakage.mend", weapon="fist")
    assert condition(story, "fist") == "sound"


@pytest.mark.parametrize(("vigor", "shaken"), [((4, 1), False), ((3, 3), True)])
def test_a_jarred_fist_calls_for_vigor(story, vigor, shaken):
    story.do("breakage.attack", (1, 4), vigor, weapon="fist", make="natural")
    assert (condition(story, "fist"), story["Nefer"].shaken) == ("sound", shaken)


@pytest.mark.parametrize(
    ("wild", "plain", "double"),
    [
        (1, "critical failure", "critical failure"),
        (2, "depleted", "depleted"),
        (3, "depleted", "depleted"),
        (4, "mechanical failure", "depleted"),
        (5, "mechanical failure", "mechanical failure"),
        (6 + 1, "dropped", "mechanical failure"),
    ],
)
def test_the_wild_die_says_what_went_wrong_with_a_shot(story, wild, plain, double):
    states = {
        "critical failure": "broken",
        "depleted": "empty",
        "mechanical failure": "damaged",
        "dropped": "dropped",
    }
    for weapon, double_shot, mishap in (("bow", False, plain), ("other bow", True, double)):
        facts = story.do("ammunition.shoot", (1, wild), weapon=weapon, double_shot=double_shot)
        assert (facts["mishap"], facts["hit"], condition(story, weapon)) == (
            mishap,
            wild >= 4,
            states[mishap],
        )


def test_a_one_on_the_wild_die_alone_does_nothing(story):
    assert story.do("ammunition.shoot", (5, 1))["mishap"] is None


def test_an_empty_kit_is_reloaded_by_notice_where_there_is_more(story):
    story.do("ammunition.kit", (1, 2), kit="herbs")
    story.refuses("needs a reload", "ammunition.kit", kit="herbs")
    story.refuses("similar equipment", "ammunition.reload", weapon="herbs", nothing_similar=True)
    story.do("ammunition.reload", FAIL, weapon="herbs")
    assert (condition(story, "herbs"), story.asked[0].title.endswith("(Notice)")) == ("empty", True)
    story.do("ammunition.reload", RAISE, weapon="herbs")
    assert condition(story, "herbs") == "sound"


def test_a_raise_adds_a_damage_die(story):
    story.add("Ptah")
    assert story.next_up("breakage.attack", RAISE, who="Nefer", victim="Ptah", damage="d8+d4").dice == (
        8,
        4,
        6,
    )
