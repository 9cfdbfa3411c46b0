"""Everything that lasts from one roll to the next."""

from typing import Literal

from pydantic import BaseModel

from stonebag_rules.aegypt.tables import ATTRIBUTES, COMBAT_SKILLS, LIMITS, Table, V
from stonebag_rules.names import loose
from stonebag_rules.ruleset import Factor

USUAL_ATTRIBUTE = 6
UNSKILLED_DIE = 4


class Affliction(BaseModel):
    """A poison, counted in rounds, or a disease, counted in days."""

    name: str
    kind: Literal["poison", "disease"]
    target: int
    scores: list[str]
    in_turn: bool = False
    lethal: bool = False
    onset: int = 0  # quiet rounds still to pass
    left: int
    attacks_made: int = 0

    def next_scores(self) -> list[str]:
        return [self.scores[self.attacks_made % len(self.scores)]] if self.in_turn else self.scores


class Product(BaseModel):
    """Doses of one alchemical product, raw or finished."""

    name: str
    kind: str
    power_points: int
    improved: bool = False
    flammable: bool = False
    charisma: int = 0  # its side effect while it works
    doses: int = 1

    @property
    def label(self) -> str:
        return f"{'improved ' * self.improved}{self.name} {self.kind}"


class Gear(BaseModel):
    """A weapon or a kit."""

    name: str
    make: str = "ordinary"
    charisma: int = 0
    condition: Literal["sound", "dropped", "empty", "damaged", "broken"] = "sound"
    venom: int | None = None


class Flaw(BaseModel):
    """A flaw, or a passion: a love or a hate."""

    name: str
    kind: str
    size: str
    paid: int = 0
    worked_at: bool = False


class Incitement(BaseModel):
    passion: str
    skill: str
    rolls: int | None  # None lasts until the event ends


class Advisor(BaseModel):
    skill: str
    die: int
    role: str = ""


class Retinue(BaseModel):
    rating: int
    charisma: int
    advisors: list[Advisor]
    members: list[str] = []
    unpaid: bool = False


class Mount(BaseModel):
    name: str
    trained: bool
    diet: str
    wild_card: bool = False
    wounds: int = 0
    controlled: bool = True


class Charge(BaseModel):
    ground: str
    penalty: int  # the ground's, before the charge adds to it
    running: bool
    markers: int = 0
    attacked_with: Literal["", "team", "scythes", "weapon"] = ""
    turned_twice: bool = False


class Chariot(BaseModel):
    name: str
    nation: str
    weight: str
    horses: int
    vigor: int
    trained: bool
    scythes: bool
    driver: str
    passengers: list[str] = []
    wounds: int = 0
    charge: Charge | None = None


class Character(BaseModel):
    name: str
    wild_card: bool = True
    traits: dict[str, int] = {}
    edges: list[str] = []
    charisma: int = 0
    armour: int = 0
    base_pace: int = 6
    purse: int = 0
    bennies: int = 0
    wounds: int = 0
    fatigue: int = 0
    shaken: bool = False
    losses: dict[str, int] = {}  # steps that poison or disease has taken from each score
    afflictions: list[Affliction] = []
    healer: str | None = None
    care: Factor | None = None
    extracts: dict[str, Product] = {}
    products: dict[str, Product] = {}
    active: Product | None = None
    gear: dict[str, Gear] = {}
    flaws: dict[str, Flaw] = {}
    incited: list[Incitement] = []
    retinue: Retinue | None = None
    mount: Mount | None = None

    def knows(self, trait: str) -> bool:
        return trait in ATTRIBUTES.values() or spelling_in(self.traits, trait) in self.traits

    def die(self, trait: str) -> int:
        """The die after any lost steps; 0 once a d4 has been lost as well."""
        usual = USUAL_ATTRIBUTE if trait in ATTRIBUTES.values() else UNSKILLED_DIE
        sides = self.traits.get(spelling_in(self.traits, trait), usual) - 2 * self.lost(trait)
        return sides if sides >= UNSKILLED_DIE else 0

    def lost(self, score: str) -> int:
        return self.losses.get(spelling_in(self.losses, score), 0)

    def has_edge(self, edge: str) -> bool:
        return loose(edge).removesuffix("s") in (loose(own).removesuffix("s") for own in self.edges)

    @property
    def pace(self) -> int:
        return max(0, self.base_pace - self.lost("Pace"))

    @property
    def bare_toughness(self) -> int:
        return max(0, 2 + self.die("Vigor") // 2 - self.lost("Toughness"))

    @property
    def toughness(self) -> int:
        return self.bare_toughness + self.armour

    def score(self, name: str) -> int:
        return self.pace if name == "Pace" else self.bare_toughness if name == "Toughness" else self.die(name)


class World(BaseModel):
    characters: dict[str, Character] = {}
    chariots: dict[str, Chariot] = {}
    harvested: list[str] = []  # creatures that have had their one extraction
    edits: dict[str, dict[str, str]] = {}

    def texts(self, table: Table[V]) -> dict[str, str]:
        return {row: str(value) for row, value in table.rows.items()} | self.edits.get(table.name, {})

    def rows(self, table: Table[V]) -> dict[str, V]:
        return {row: table.read(text) for row, text in self.texts(table).items()}

    def is_combat(self, skill: str) -> bool:
        return loose(skill) in map(loose, self.rows(COMBAT_SKILLS)["skills"])

    def wounds_borne(self, wild_card: bool) -> int:
        return self.rows(LIMITS)["wounds a Wild Card bears"] if wild_card else 0

    def why_down(self, who: Character) -> str | None:
        if who.wounds > self.wounds_borne(who.wild_card):
            return "wounds"
        if who.fatigue > self.rows(LIMITS)["fatigue levels borne"]:
            return "fatigue"
        return next((f"no {score} left" for score in who.losses if not who.score(score)), None)

    def chariot_of(self, who: Character) -> Chariot | None:
        return next((it for it in self.chariots.values() if who.name in (it.driver, *it.passengers)), None)


def spelling_in(known: dict[str, V], name: str) -> str:
    """The key that `name` means, or `name` itself if it is new."""
    return next((key for key in known if loose(key) == loose(name)), name)
