import pytest

from tests.rules.aegypt.story import Story


@pytest.fixture
def story():
    story = Story()
    story.add("Nefer", "Alchemy=d8, Fighting=d8, Shooting=d8, Riding=d6, Driving=d8, Vigor=d8, Healing=d6")
    return story
