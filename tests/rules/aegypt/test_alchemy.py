import pytest

from stonebag_rules.aegypt.systems.alchemy import raw_weight
from tests.rules.aegypt.story import FAIL, PASS, RAISE, modifiers


def stock(story, product, doses=1, **inputs):
    for _ in range(doses):
        story.do(
            "alchemy.extract",
            RAISE,
            creature=f"beast {len(story.world.harvested)}",
            product=product,
            **inputs,
        )


def finished(story, product, doses=1, **inputs):
    stock(story, product, doses, **inputs)
    story.do("alchemy.brew", PASS, product=product)


@pytest.mark.parametrize(("workplace", "target"), [("laboratory", 6), ("field laboratory", 8), ("none", 10)])
def test_the_workplace_raises_the_target(story, workplace, target):
    assert story.next_up("alchemy.extract", target=6, workplace=workplace).target == target


def test_a_potion_of_sand_barrier_takes_a_roll_of_six(story):
    assert not story.do("alchemy.extract", (5, 5), creature="a", product="Barrier (Sand)", target=6)[
        "extracted"
    ]
    assert story.do("alchemy.extract", (6, 1), creature="b", product="Barrier (Sand)", target=6)["extracted"]
    assert list(story["Nefer"].extracts) == ["Barrier (Sand) potion"]


@pytest.mark.parametrize("first_try", [FAIL, PASS])
def test_a_creature_allows_one_try(story, first_try):
    story.do("alchemy.extract", first_try, creature="Old Cyclops", product="Far Sight")
    story.do("time.next-night")
    story.refuses("one try at one product", "alchemy.extract", creature="old-cyclops", product="Strength")


def test_a_raise_improves_only_a_spell(story):
    stock(story, "Smite", spell=True)
    stock(story, "Far Sight")
    assert list(story["Nefer"].extracts) == ["improved Smite potion", "Far Sight potion"]


def test_ten_eyes_weigh_ten_pounds_and_brew_in_one_batch_of_six_hours(story):
    stock(story, "Far Sight", 10)
    assert raw_weight(story.world, story["Nefer"]) == 10
    assert story.do("alchemy.brew", PASS, product="far sight")["hours"] == 6
    assert (story["Nefer"].extracts, story["Nefer"].products["Far Sight potion"].doses) == ({}, 10)


def test_raw_extracts_spoil_when_the_night_ends_and_products_keep(story):
    finished(story, "Smite")
    stock(story, "Far Sight")
    story.do("time.end-night")
    assert (story["Nefer"].extracts, list(story["Nefer"].products)) == ({}, ["Smite potion"])


def test_two_potions_at_once_are_each_at_minus_two(story):
    stock(story, "Smite")
    stock(story, "Far Sight")
    story.refuses("two different potions", "alchemy.brew", product="Smite", second="Smite")
    story.do("alchemy.brew", (5, 5), (7, 1), product="Smite", second="Far Sight")
    assert [modifiers(roll) for roll in story.asked] == [{"two potions at once": -2}] * 2
    assert (story["Nefer"].extracts, list(story["Nefer"].products)) == ({}, ["Far Sight potion"])


@pytest.mark.parametrize(
    ("kind", "skill"),
    [
        ("potion", "Alchemy"),
        ("salve", "Alchemy"),
        ("oil", "Alchemy"),
        ("powder", "Alchemy"),
        ("manufactured", "Craft"),
    ],
)
def test_each_kind_is_processed_with_its_skill(story, kind, skill):
    stock(story, "Hide", kind=kind)
    assert story.next_up("alchemy.brew", product="Hide").title.endswith(f"({skill})")


def test_a_component_needs_no_second_roll(story):
    stock(story, "Feather", kind="component")
    story.do("alchemy.brew", product="Feather")
    assert list(story["Nefer"].products) == ["Feather component"]


def test_a_new_product_cancels_the_old_and_may_tire(story):
    finished(story, "Smite", 2)
    finished(story, "Scales")
    story.do("alchemy.use", product="Smite")
    story.do("alchemy.use", PASS, product="Smite")
    story.do("alchemy.use", FAIL, product="Scales")
    assert (story.asked[0].target, story.asked[0].title.endswith("(Vigor)")) == (4, True)
    assert (story["Nefer"].active.name, story["Nefer"].fatigue, story["Nefer"].products) == ("Scales", 1, {})


def test_a_side_effect_lasts_as_long_as_the_event(story):
    finished(story, "Scales", side_effect=-2)
    story.do("alchemy.use", product="Scales")
    assert story.next_up("reaction.roll", who="Nefer").bonus == -2
    story.do("time.end-event")
    assert story.next_up("reaction.roll", who="Nefer").bonus == 0


@pytest.mark.parametrize(("power", "points"), [("basic", 5), ("strong", 8), ("mighty", 10)])
def test_power_points(story, power, points):
    finished(story, "Smite", power=power)
    assert story.do("alchemy.use", product="Smite")["power_points"] == points


def test_two_potions_make_one_infusion(story):
    finished(story, "Smite", 3)
    assert story.do("alchemy.infuse", product="Smite")["notice"] == -2
    assert {label: it.doses for label, it in story["Nefer"].products.items()} == {
        "Smite potion": 1,
        "Smite infusion": 1,
    }
    story.refuses("takes 2 of the same potion", "alchemy.infuse", product="Smite potion")


@pytest.mark.parametrize(("template", "doses"), [("small", 1), ("medium", 2), ("large", 4)])
def test_an_oil_bombs_template_sets_its_doses(story, template, doses):
    finished(story, "Fire", doses + 1, kind="oil", flammable=True)
    story.do("alchemy.bomb", RAISE, product="Fire", template=template)
    assert story["Nefer"].products["Fire oil"].doses == 1
    story.refuses("takes 2 doses", "alchemy.bomb", product="Fire", template="medium")


def test_only_flammable_oil_is_a_bomb(story):
    finished(story, "Slick", kind="oil")
    story.refuses("flammable or explosive", "alchemy.bomb", product="Slick")
