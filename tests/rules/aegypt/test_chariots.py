import itertools

import pytest

from tests.rules.aegypt.story import FAIL, PASS, RAISE, modifiers

HIT = (7, 2)
ALL_TYPES = list(itertools.product("24", ("light", "heavy")))


def harness(story, weight="light", horses=2, crew=1, **inputs):
    passengers = [f"archer {number}" for number in range(crew - 1)]
    inputs = {"who": "Nefer", "nation": "Assyrian", "name": "Wind"} | inputs
    return story.do("chariot.harness", weight=weight, horses=horses, passenger=passengers, **inputs)


def charging(story, **inputs):
    harness(story, **inputs)
    story.do("chariot.charge", straight=6)


@pytest.mark.parametrize(
    ("nation", "types"),
    [
        ("Egyptian", [("2", "light")]),
        ("Kushite", [("2", "light"), ("4", "light")]),
        ("Libyan", [("2", "light"), ("4", "light")]),
        ("Carthage", ALL_TYPES),
        ("Syrian", [("2", "light"), ("2", "heavy")]),
        ("Hittite", [("2", "light"), ("2", "heavy")]),
        ("Babylonian", ALL_TYPES),
        ("Assyrian", ALL_TYPES),
    ],
)
def test_each_nation_builds_its_own_types(story, nation, types):
    for horses, weight in ALL_TYPES:
        if (horses, weight) in types:
            harness(story, weight, horses, nation=nation)
            story.do("chariot.remove")
        else:
            story.refuses(
                f"{nation} chariots are", "chariot.harness", nation=nation, weight=weight, horses=horses
            )


@pytest.mark.parametrize(
    ("weight", "horses", "crew", "pace", "driving"),
    [
        ("light", 2, 1, 9, 0),
        ("light", 2, 2, 8, -1),
        ("light", 4, 2, 9, -1),
        ("heavy", 2, 2, 7, 0),
        ("heavy", 2, 4, 5, -2),
        ("heavy", 4, 2, 9, 0),
        ("heavy", 4, 3, 8, -1),
    ],
)
def test_load_and_team_set_pace_and_driving(story, weight, horses, crew, pace, driving):
    facts = harness(story, weight, horses, crew)
    assert (facts["pace"], story.next_up("chariot.drive").bonus) == (pace, driving)
    assert facts["template"] == {"light": "large", "heavy": "medium"}[weight]


@pytest.mark.parametrize(("weight", "room"), [("light", 2), ("heavy", 4)])
def test_there_is_only_so_much_room(story, weight, room):
    story.refuses(
        f"room for {room}", "chariot.harness", nation="Syrian", weight=weight, passenger=list("abcd"[:room])
    )


@pytest.mark.parametrize(("horses", "figures"), [(2, (7, "d12+d4", "2x3")), (4, (8, "d12+d6", "3x4"))])
def test_a_teams_toughness_trample_and_footprint(story, horses, figures):
    facts = harness(story, horses=horses)
    assert (facts["toughness"], facts["trample"], facts["squares"]) == figures


def test_the_crew_have_cover_except_from_the_rear_and_cannot_fight_ahead(story):
    story.add("Ptah", "Shooting=d6")
    harness(story)
    assert modifiers(story.next_up("ammunition.shoot", who="Ptah", victim="Nefer")) == {"chariot's cover": -1}
    assert story.next_up("ammunition.shoot", who="Ptah", victim="Nefer", from_rear=True).bonus == 0
    story.refuses("draw alongside", "breakage.attack", who="Nefer", ahead=True)


@pytest.mark.parametrize(
    ("ground", "plain", "charged", "pace"), [("rough", -2, -4, 8), ("difficult", -4, -6, 7)]
)
def test_bad_ground_hinders_and_slows(story, ground, plain, charged, pace):
    harness(story)
    assert story.do("chariot.drive", PASS, ground=ground)["pace"] == pace
    assert story.asked[0].bonus == plain
    assert story.do("chariot.charge", straight=6, ground=ground)["pace"] == pace
    assert story.next_up("chariot.trample").bonus == charged


@pytest.mark.parametrize("ground", ["steep slope", "rocky ground", "soft sand", "marsh"])
def test_impassable_ground(story, ground):
    harness(story)
    story.refuses("No chariot can cross", "chariot.charge", straight=6, ground=ground)


@pytest.mark.parametrize(("weight", "penalty"), [("light", -2), ("heavy", -4)])
def test_a_second_turn_takes_three_inches_and_a_roll(story, weight, penalty):
    charging(story, weight=weight)
    story.refuses("3 inches between", "chariot.turn", inches=2)
    story.do("chariot.turn", RAISE, inches=3)
    assert story.asked[0].bonus == penalty
    story.refuses("at most twice", "chariot.turn", inches=3)


@pytest.mark.parametrize(("untrained", "penalty"), [(False, -2), (True, -4)])
def test_a_normal_attack_is_one_roll_with_damage_to_each(story, untrained, penalty):
    harness(story, untrained=untrained)
    story.do("chariot.attack", (4 - penalty + 1, 2), 3, 9, touched=2)
    assert [story.asked[0].bonus, *(roll.formula for roll in story.asked[1:])] == [
        penalty,
        "d12+d4",
        "d12+d4",
    ]


def test_a_charge_needs_six_inches_straight_and_all_its_movement(story):
    harness(story)
    story.refuses("at least 6 inches straight", "chariot.charge", straight=5)
    story.refuses("all of the chariot's movement", "chariot.charge", straight=6, moved=8)
    story.refuses("must run", "chariot.charge", straight=6, moved=12)
    story.refuses("only during a charge", "chariot.trample")
    story.do("chariot.charge", straight=6, moved=12, running=True)
    assert modifiers(story.next_up("chariot.trample")) == {"running": -2}


def test_a_charge_adds_four_damage_and_rolls_on_over_the_fallen(story):
    charging(story)
    story.do("chariot.trample", HIT, 2, 9, touched=2, toughness=6)
    assert story.asked[1].formula == "d12+d4 +4"
    assert "knocks back the foe 1" in story.text
    assert "runs over the foe 2" in story.text


@pytest.mark.parametrize(("size", "moved"), [(2, "the foe moved aside"), (3, "Wind moved aside")])
def test_whoever_stands_is_bypassed_at_a_growing_penalty(story, size, moved):
    charging(story)
    story.do("chariot.trample", FAIL, RAISE, size=size)
    assert (modifiers(story.asked[1]), moved in story.text) == ({"its size": -size}, True)
    story.do("chariot.charge", straight=0)
    assert modifiers(story.next_up("chariot.trample")) == {"instability": -size - 1}
    story.do("chariot.halt")
    assert story.next_up("chariot.drive").bonus == 0


def test_a_failed_bypass_is_a_crash_whose_result_the_gm_enters(story):
    charging(story)
    assert story.do("chariot.trample", FAIL, FAIL, 7, "skids left")["crashed"]
    assert ("Out-of-Control, 7: skids left." in story.text, story.world.chariots["Wind"].charge) == (
        True,
        None,
    )


def test_hits_on_the_team_hinder_the_driver_and_the_fourth_wound_wrecks(story):
    harness(story)
    story.do("chariot.hit", 6, dice="2d6")
    story.do("chariot.hit", 7, 5, "slips", dice="2d6")
    story.do("chariot.hit", 19, 5, "slips", *[8, "a wheel"] * 3, dice="2d6")
    assert [roll.title.split(" roll")[0] for roll in story.asked[1::2]] == [
        "Out-of-Control",
        *["Critical Hit"] * 3,
    ]
    assert modifiers(story.next_up("chariot.drive")) == {"team's wounds": -3}
    assert story.do("chariot.hit", 11, dice="2d6")["wrecked"]
    story.refuses("wrecked", "chariot.drive")


def test_scythes_need_iron_the_edge_and_a_charge(story):
    story.refuses("iron or steel", "chariot.harness", scythes="bronze")
    harness(story, scythes="iron")
    story.refuses("needs the Ride-by Attack edge", "chariot.scythe")
    story.add("Nefer", edge="Ride by Attacks")
    story.refuses("only during a charge", "chariot.scythe")
    story.do("chariot.charge", straight=6)
    assert story.do("chariot.scythe", HIT, 9)["wounds"] == 2


def test_a_scythe_attack_is_the_drivers_only_action_that_move(story):
    story.add("Nefer", edge="Ride-by Attack")
    charging(story, scythes="steel")
    story.do("chariot.scythe", FAIL)
    story.refuses("no other action", "chariot.trample")
    story.refuses("no other action", "ammunition.shoot")
    story.do("chariot.charge", straight=0)
    story.do("chariot.trample", HIT, 9)
    story.refuses("no other action", "chariot.scythe")
