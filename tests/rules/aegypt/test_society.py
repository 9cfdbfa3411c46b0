"""Reactions, downtime, retinues, flaws and passions."""

import pytest

from stonebag_rules.aegypt.dice import odds
from stonebag_rules.aegypt.tables import ACTIVITIES
from tests.rules.aegypt.story import FAIL, PASS, RAISE, modifiers

PHILOMOTUS = "Persuasion=d8, Diplomacy=d6, Driving=d6, Trade=d6, Battle=d6 General, Arcana=d6, Craft Metal=d4"


def test_the_whole_reaction_table(story):
    table = ["hostile"] * 4 + ["unfriendly"] * 4 + ["neutral"] * 4 + ["friendly"] * 4 + ["helpful"] * 3
    assert [story.do("reaction.roll", total)["reaction"] for total in range(2, 21)] == table
    assert [100 * chance for _, chance in odds(story.asked[0])] == [10, 26, 36, 22, 6]


@pytest.mark.parametrize(
    ("total", "charisma", "reaction"), [(13, 1, "friendly"), (2, -4, "hostile"), (20, 4, "helpful")]
)
def test_charisma_is_added_to_a_reaction(story, total, charisma, reaction):
    assert story.do("reaction.roll", total, charisma=charisma)["reaction"] == reaction


def test_a_reaction_names_each_source_of_charisma(story):
    story.add("Nefer", charisma=2)
    story.do("retinue.keep", rating=1, charisma=1)
    assert modifiers(story.next_up("reaction.roll", who="Nefer")) == {"Nefer's Charisma": 2, "retinue": 1}


@pytest.mark.parametrize("activity", [name for name in ACTIVITIES.rows if name != "long task"])
def test_each_activity_is_one_roll_and_the_low_life_tires(story, activity):
    assert story.do("downtime.activity", RAISE, activity=activity)["success"]
    assert story.asked[0].title.endswith(f"({ACTIVITIES.rows[activity]})")
    assert story["Nefer"].fatigue == (activity == "low life")


def test_a_long_task_totals_three_rolls(story):
    assert story.do("downtime.activity", PASS, PASS, RAISE, activity="long task")["successes"] == 4


@pytest.mark.parametrize("rolls", [(FAIL, RAISE), (RAISE, FAIL)])
def test_an_assisted_roll_keeps_the_higher(story, rolls):
    story.add("Ptah")
    assert (
        story.do("downtime.activity", *rolls, who="Nefer", assistant="Ptah", activity="dreaming")["raises"]
        == 1
    )
    story.refuses(
        "nobody assists themselves", "downtime.activity", who="Ptah", assistant="Ptah", activity="market"
    )


@pytest.mark.parametrize(
    ("script", "verdict", "weeks"),
    [
        ([RAISE, PASS, PASS], "triumph", 1),
        ([PASS, PASS, FAIL, "No more time"], "success", 1),
        ([FAIL, PASS, FAIL, "No more time"], "setback", 1),
        ([FAIL, PASS, FAIL, "3 weeks more"], "success", 4),
        ([FAIL, FAIL, FAIL, "No more time"], "disaster", 1),
    ],
)
def test_a_mission_totals_three_skills_and_time_cancels_failures(story, script, verdict, weeks):
    facts = story.do("downtime.mission", *script, primary="Alchemy", second="Healing", third="Riding")
    assert (facts["verdict"], facts["weeks"]) == (verdict, weeks)
    story.refuses(
        "one primary and two secondary", "downtime.mission", primary="Riding", second="riding", third="SP"
    )


def test_philomotus_spends_all_thirty_levels(story):
    facts = story.do("retinue.price", rating=3, charisma=3, skill=PHILOMOTUS)
    assert list(facts["skill_costs"].values()) == [4, 2, 2, 2, 2, 2, 1]
    assert [facts[name] for name in ("charisma_cost", "spent", "budget", "legal", "people")] == [
        15,
        30,
        30,
        True,
        30,
    ]


@pytest.mark.parametrize(
    ("rating", "costs"), [(1, [2, 4, 6, 8, 10]), (2, [1, 3, 5, 7, 9]), (6, [1, 2, 3, 4, 5])]
)
def test_steps_above_the_rating_cost_double(story, rating, costs):
    facts = story.do("retinue.price", rating=rating, skill="a=d4, b=d6, c=d8, d=d10, e=d12")
    assert list(facts["skill_costs"].values()) == costs


def test_an_impossible_retinue_is_refused(story):
    overspent = {"rating": 3, "charisma": 3, "skill": PHILOMOTUS + ", Boating=d4"}
    assert not story.do("retinue.price", **overspent)["legal"]
    story.refuses("has 30 levels to spend, and this one needs 31", "retinue.keep", **overspent)
    story.refuses("Charisma cannot exceed its rating", "retinue.keep", rating=3, charisma=4)
    story.refuses("A trait is a d4", "retinue.keep", rating=3, skill="Trade=d7")
    story.refuses("listed twice", "retinue.keep", rating=3, skill="Trade=d6, trade=d4")


def test_upkeep_is_paid_as_each_night_begins(story):
    story.add("Nefer", purse=200)
    story.do("retinue.keep", rating=3, skill=PHILOMOTUS)
    story.do("time.next-night")
    assert story["Nefer"].purse == 50
    story.do("time.next-night")
    story.refuses("upkeep is paid", "retinue.roll", skill="Trade")
    story.refuses("has only 50", "retinue.pay")
    story.add("Nefer", purse=150)
    story.do("retinue.pay")
    assert (story["Nefer"].purse, story["Nefer"].retinue.unpaid) == (0, False)


def test_a_retinue_rolls_its_best_skill_but_never_fights(story):
    story.add("Ptah", "Trade=d10, Battle=d4, Fighting=d8")
    story.do("retinue.keep", who="Nefer", rating=3, skill=PHILOMOTUS, member="ptah")
    battle = story.next_up("retinue.roll", who="Nefer", skill="battle")
    assert (battle.title, battle.dice) == ("Nefer's General advises (Battle)", (6,))
    assert story.next_up("retinue.roll", who="Nefer", skill="Trade").dice == (10, 6)
    assert story.next_up("retinue.roll", 9, who="Nefer", skill="Driving", aid=True).bonus == 2
    story.refuses("never fights", "retinue.roll", who="Nefer", skill="Fighting")
    story.refuses("only the skills that it has", "retinue.roll", who="Nefer", skill="Boating")


@pytest.mark.parametrize(("size", "nights", "left"), [("minor", 2, 1), ("major", 4, 2)])
def test_a_flaw_is_bought_off_across_nights(story, size, nights, left):
    story.do("flaw.gain", name="Greedy", size=size)
    for _ in range(nights):
        story.do("time.next-night")
        assert "Greedy" in story["Nefer"].flaws
        story.do("flaw.buy-off", name="Greedy")
        story.do("time.end-night", "Put them towards it")
    assert (story["Nefer"].flaws, story["Nefer"].bennies) == ({}, left)


def test_bennies_go_towards_a_flaw_only_on_a_night_when_it_was_worked_at(story):
    story.do("flaw.gain", name="Greedy")
    story.do("character.adjust", bennies=9)
    story.do("time.end-night")
    assert (story["Nefer"].flaws["Greedy"].paid, story["Nefer"].bennies) == (0, 9)


def test_inciting_costs_a_benny_for_plus_two(story):
    story.do("flaw.gain", name="Hates Hittites", kind="hate")
    story.refuses("costs 1 in bennies", "flaw.incite", name="Hates Hittites", skill="Fighting")
    story.do("character.adjust", bennies=2)
    bonuses = {}
    for skill in ("Fighting", "Riding"):
        story.do("flaw.incite", name="Hates Hittites", skill=skill)
        for _ in range(4):
            story.do("trait.roll", PASS, who="Nefer", trait=skill)
            bonuses.setdefault(skill, []).append(story.asked[0].bonus)
    assert (bonuses, story["Nefer"].bennies) == ({"Fighting": [2, 2, 2, 0], "Riding": [2, 2, 2, 2]}, 0)
    story.do("time.end-event")
    assert story.next_up("trait.roll", who="Nefer", trait="Riding").bonus == 0


def test_the_gm_incites_a_passion_and_a_benny_cancels_it(story):
    story.do("flaw.gain", name="Loves wine", kind="love")
    story.do("flaw.gain", name="Greedy")
    story.refuses("Only a passion", "flaw.provoke", name="Greedy")
    story.do("flaw.provoke", name="Loves wine")
    story.do("flaw.reward", name="Loves wine")
    story.do("flaw.provoke", "Play it out", name="Loves wine")
    assert story["Nefer"].bennies == 1
    story.do("flaw.provoke", "Spend a benny", name="Loves wine")
    assert story["Nefer"].bennies == 0
