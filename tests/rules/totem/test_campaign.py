import pytest

from stonebag_rules.bag import Bag, Stones
from stonebag_rules.ruleset import Roll, RuleError
from stonebag_rules.totem.game import Totem


class Game:
    def __init__(self):
        self.rules, self.key = Totem(), 0
        self.state = self.rules.start({})
        for name, talent in (("Ana", "Climbing"), ("Bo", "Bow"), ("Sif", "Healing Herbs")):
            self.act("add_hunter", name=name, talents=[talent])

    def act(self, kind, **fields):
        self.key += 1
        ruling = self.rules.act(self.state, {"kind": kind, **fields}, self.key)
        self.state = ruling.state
        return ruling.outcome

    def call(self, kind, **fields):
        return self.rules.call(self.state, {"kind": kind, **fields}, Bag())

    def draw(self, sun, kind="attack", overrule=None, **fields):
        call = self.call(kind, **fields)
        handfuls = [Stones(sun, call.draw - sun)] if call.draw else []
        ruling = self.rules.resolve(self.state, call, Roll(handfuls, overrule=overrule))
        self.state = ruling.state
        return ruling.outcome

    @property
    def board(self):
        return self.rules.board(self.state, Bag())

    @property
    def tough(self):
        return [hunter["tough"] for hunter in self.board["hunters"]]

    @property
    def ana(self):
        return self.board["hunters"][0]

    @property
    def next(self):
        offer = self.rules.offer(self.state)
        return offer and self.call(**offer).actor


@pytest.fixture
def game():
    return Game()


def test_a_big_creature_hits_everyone_who_misses(game):
    game.act("start_fight", creature="mammoth")
    texts = [game.draw(sun).text for sun in (2, 3, 0)]
    assert texts[:2] == ["Ana fails to wound the Mammoth and takes a hit.", "Bo strikes the Mammoth: 3 hits."]
    fight = game.board["fight"]
    assert (game.tough, fight["foes"][0]["tough"], fight["turn"], game.next) == ([2, 3, 2], 5, 2, "Ana")


def test_a_lesser_creature_hits_only_the_first_each_turn(game):
    game.act("start_fight", creature="wolf")
    for hunter in ("Sif", "Ana", "Bo", "Bo"):
        game.draw(0, hunter=hunter)
    assert game.tough == [3, 2, 2]


def test_each_wolf_of_a_pack_bites(game):
    game.act("start_fight", creature="wolf", count=2)
    game.draw(0, target="wolf 1")
    game.draw(0, target="Wolf-2")
    game.draw(0, target=2)
    assert game.tough == [2, 2, 3]


def test_a_wounded_creature_is_no_easier_to_hit(game):
    game.act("start_fight", creature="cave bear", tough=1)
    assert game.call("attack").need == 3
    assert game.draw(3).facts == {"hits": 3, "hunter_hits": 0, "down": True}
    assert game.next is None
    assert game.board["fight"]["over"]


def test_an_archer_starts_out_of_reach_and_keeps_the_bow(game):
    game.act("start_fight", creature="bison", hunters=["Bo"])
    game.draw(0, weapon="bow")
    again = game.call("attack").request
    assert (game.tough[1], again["weapon"], again["talent"], again["in_reach"]) == (3, "bow", True, False)
    game.draw(0, in_reach=True)
    assert game.tough[1] == 2


def test_a_hunter_may_pass_flee_or_try_a_task_instead(game):
    game.act("start_fight", creature="bison")
    game.act("pass", hunter="Ana")
    game.act("flee", hunter="Bo")
    assert game.next == "Sif"
    game.draw(0, "task", hunter="Sif")
    game.draw(2)
    assert (game.tough, game.next, game.board["fight"]["turn"]) == ([3, 3, 3], "Sif", 2)
    game.act("escape", target="bison")
    assert game.next is None


def test_the_last_point_leaves_a_mark_and_one_more_hit_kills_on_the_gms_word(game):
    assert game.act("harm", hunter="Ana", hits=3).text == "Ana takes 3 hits and is barely alive."
    assert (game.ana["life"], game.ana["scar_due"]) == ("alive", True)
    assert game.call("task", hunter="Ana").need == 1
    game.act("set_options", spent_penalty=True)
    assert game.call("task", hunter="Ana").need == 2
    game.act("scar", hunter="Ana", mark="a limp")
    game.act("harm", hunter="Ana")
    assert (game.ana["life"], game.ana["scar_due"], game.ana["scars"]) == ("dying", False, ["a limp"])
    game.act("fate", hunter="Ana", dies=True)
    with pytest.raises(RuleError, match="Ana is dead"):
        game.call("task", hunter="Ana")


def test_the_worst_wound_heals_first_and_needs_herbs(game):
    game.act("harm", hunter="Ana", hits=3)
    game.draw(1, "herbs", hunter="Sif")
    game.act("use_herbs", hunter="Ana")
    tough = []
    for days in (13, 1, 2, 1, 0.5, 0.5):
        game.act("pass_days", days=days)
        tough.append(game.ana["tough"])
    assert tough == [0, 1, 1, 2, 2, 3]


def test_rest_alone_never_brings_back_the_third_point(game):
    game.act("harm", hunter="Ana", hits=3)
    game.act("pass_days", days=60)
    assert (game.ana["tough"], game.ana["heals_with"]) == (0, "healing herbs")


def test_herbs_bring_back_the_second_point_and_are_used_up(game):
    for name in ("Ana", "Bo"):
        game.act("harm", hunter=name, hits=2)
    game.draw(1, "herbs", hunter="Sif")
    game.act("use_herbs", hunter="Ana")
    assert game.tough == [2, 1, 3]
    with pytest.raises(RuleError, match="Nobody carries"):
        game.act("use_herbs", hunter="Bo")
    game.act("pass_days", days=5, rested=False)
    game.act("pass_days", days=3, without=["Ana"])
    assert game.tough == [2, 2, 3]


def test_each_failed_search_adds_a_day_and_two_sunstones_halve_it(game):
    assert (game.call("herbs", hunter="Ana").draw, game.call("herbs", hunter="Sif").draw) == (1, 2)
    days = [game.draw(sun, "herbs", hunter="Sif").facts["days"] for sun in (0, 0, 2, 2, 1)]
    assert (days, game.board["days_owed"]) == ([1, 2, 1.5, 0.5, 1], 6)
    assert game.draw(2, "herbs", hunter="Ana", difficulty="hard").facts["days"] == 1


def test_making_takes_the_time_that_the_gm_names(game):
    order = {"hunter": "Ana", "item": "a sling", "time": 3, "unit": "hour", "talent": True}
    assert "The next try takes 6 hours" in game.draw(0, "make", **order).text
    assert game.draw(2, "make", **order).text == "Ana makes a sling in 3 hours."
    assert game.ana["items"] == ["a sling"]


def test_survival_draws_the_tough_that_is_left(game):
    game.act("start_fight", creature="mammoth", tough=5)
    assert game.call("survival", target=1).draw == 5
    assert game.draw(1, "survival", target=1).text == "The Mammoth will recover in a week."
    assert game.draw(0, "survival", tough=2).success is False
    assert (game.call("survival", tough=0).draw, game.draw(0, "survival", tough=0).success) == (0, False)
    game.act("harm", hunter="Ana", hits=2)
    game.draw(1, "survival", hunter="Ana")
    game.act("pass_days", days=7, rested=False)
    assert game.ana["tough"] == 3


def test_the_gm_can_overrule_either_side_of_a_blow(game):
    game.act("start_fight", creature="mammoth")
    assert game.draw(0, overrule={"success": True}).facts == {"hits": 3, "hunter_hits": 0, "down": False}
    assert game.draw(3, overrule={"hits": 1, "hunter_hits": 2}).text.endswith("1 hit. Bo takes 2 hits.")
    assert game.draw(0, overrule={"hunter_hits": 0}).headline == "Miss"


def test_the_bestiary_is_the_gms_to_change(game):
    game.act("set_creature", name="Dire Wolf", tough=5, size="man-sized", big=True)
    game.act("set_creature", name="wolf", tough=6)
    game.act("remove_creature", name="goat")
    assert [game.call("attack", creature=name).need for name in ("dire-wolf", "Wolf")] == [2, 3]
    with pytest.raises(RuleError, match="no creature called 'goat'"):
        game.act("start_fight", creature="goat")
