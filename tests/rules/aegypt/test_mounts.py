import pytest

from tests.rules.aegypt.story import FAIL, PASS, RAISE


@pytest.mark.parametrize(
    ("edges", "mounted", "chariot"),
    [
        ("", (-4, -2), (-2, -2)),
        ("Steady Hands", (-2, 0), (0, 0)),
        ("Born in the Saddle", (-2, 0), (-2, -2)),
        ("steady hands, born-in-the-saddle", (0, 0), (0, 0)),
    ],
)
def test_penalties_on_the_move_and_the_two_edges(story, edges, mounted, chariot):
    story.add("Nefer", edge=edges)
    for seat, start, end, expected in (
        ("mounted", "mount.ride", "mount.dismount", mounted),
        ("chariot", "chariot.harness", "chariot.remove", chariot),
    ):
        facts = story.do("mount.penalties", seat=seat)
        assert (facts["missile"], facts["melee"]) == expected
        story.do(start)
        assert (story.next_up("ammunition.shoot").bonus, story.next_up("breakage.attack").bonus) == expected
        assert story.next_up("ammunition.shoot", stationary=True).bonus == 0
        story.do(end)


def test_a_rider_uses_the_lower_of_riding_and_the_skill(story):
    story.add("Nefer", "Notice=d4")
    story.do("mount.ride")
    assert story.next_up("ammunition.shoot", stationary=True).dice == (6, 6)
    assert story.next_up("trait.roll", who="Nefer", trait="Notice").dice == (4, 6)
    assert story.next_up("trait.roll", who="Nefer", trait="Vigor").dice == (8, 6)


def test_the_full_skill_takes_a_control_roll_and_a_failure_loses_the_action(story):
    story.do("mount.ride")
    assert story.next_up("breakage.attack", PASS, full_skill=True).dice == (8, 6)
    story.do("breakage.attack", FAIL, full_skill=True)
    assert "action is lost" in story.text
    story.refuses("only in control", "breakage.attack")
    story.do("mount.control", PASS)
    assert story["Nefer"].mount.controlled


def test_a_shaken_rider_loses_control_without_a_roll(story):
    story.do("mount.ride")
    story.do("character.adjust", shaken="yes")
    assert story.do("mount.control") == {"controlled": False, "mount_does": "flees"}


def test_only_an_untrained_mount_needs_control_to_attack(story):
    story.do("mount.ride")
    assert not story.do("mount.urge", FAIL)["attacks"]
    story.do("mount.ride", trained=True)
    assert story.do("mount.urge")["attacks"]


@pytest.mark.parametrize(
    ("mount", "answers", "does"),
    [
        ({"diet": "herbivore"}, [], "flees"),
        ({"diet": "omnivore"}, ["Yes"], "stands"),
        ({"diet": "omnivore"}, ["No"], "flees"),
        ({"diet": "carnivore"}, ["No"], "attacks the nearest enemy"),
        ({"diet": "carnivore"}, ["Yes"], "flees"),
        ({"trained": True}, ["No"], "stands"),
        ({"trained": True}, ["Yes"], "flees"),
    ],
)
def test_what_an_uncontrolled_mount_does(story, mount, answers, does):
    story.do("mount.ride", **mount)
    assert story.do("mount.control", FAIL, *answers)["mount_does"] == does


def test_an_untrained_mount_falls_on_one_wound(story):
    story.do("mount.ride")
    assert story.do("mount.wound")["falls"]
    assert story["Nefer"].mount is None


def test_a_trained_mount_is_a_wild_card_only_under_one(story):
    story.do("mount.ride", trained=True)
    assert story.do("mount.wound", RAISE, wounds=3) == {"falls": False, "controlled": True}
    assert story.do("mount.wound")["falls"]
    story.add("Nefer", rank="Extra")
    story.do("mount.ride", trained=True)
    assert story.do("mount.wound")["falls"]
