"""What the levels of all worlds share."""

from typing import Annotated, Any, ClassVar, Literal, Self

import msgspec

from agents.catalogue import Settings
from agents.support.declare import Declaration, Knob, changed, knobs
from game.worlds.puzzle import Answer, Puzzle

LEVEL_FORMAT = 1
LONGEST = {"title": 200, "summary": 500, "lesson": 5000}  # characters
Overlay = Literal["values", "policy", "q", "visits", "error"]
Plan = Literal["value-iteration", "policy-iteration", "evaluate-random", "evaluate-greedy"]
Notation = Literal["transitions", "episode", "values", "replay", "lookahead", "actor"]


class Opening(Declaration, frozen=True, kw_only=True, omit_defaults=True):
    """How the game first shows a level: the `[view]` table."""

    overlays: tuple[Overlay, ...] = ("values", "policy")
    beside: str = ""  # "exact", or the name of a second agent
    plan: Plan | None = None
    notation: Notation | None = None
    chart: Literal["return", "length"] = "return"  # of each episode


class Level(Declaration, frozen=True, kw_only=True, tag_field="world"):
    """A level file's contents. Each world adds its own keys, and its name as the tag."""

    drawn_key: ClassVar[str] = ""  # the key, if there is one, whose long text an edit changes in a few places
    floor: ClassVar[str] = ""  # the symbol that tiles can be put on
    bulky_key: ClassVar[str] = (
        ""  # the key, if there is one, that can be huge and that most edits leave alone
    )
    empty_counts: ClassVar[tuple[str, ...]] = ()  # keys for which empty is not the same as left out

    title: Annotated[str, msgspec.Meta(max_length=LONGEST["title"])] = ""
    summary: Annotated[str, msgspec.Meta(max_length=LONGEST["summary"])] = ""
    lesson: Annotated[str, msgspec.Meta(max_length=LONGEST["lesson"])] = ""
    agent: Settings = Settings()
    view: Opening = Opening()
    puzzle: Puzzle | None = None
    answer: Answer | None = None

    @property
    def world(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def shape(self) -> tuple[int, int] | None:
        """Rows and columns, in a world of cells."""
        return None

    @property
    def start_missing(self) -> bool:
        """Such a level can be solved and edited, but an episode has nowhere to begin."""
        return False

    @property
    def randomness(self) -> str:
        """How much is left to chance, in words that can follow "when"."""
        return "outcomes are this random"

    def cleaned(self) -> Self:
        """This level in its normal form. Raises InputError for what field types alone cannot rule out."""
        return self

    def same_world(self, other: "Level") -> bool:
        """Whether the two differ at most in their words, their agent, their view and their puzzle."""
        shared = {name: getattr(other, name) for name in Level.__struct_fields__}
        return self.replace(**shared) == other

    def knobs(self) -> list[Knob]:
        """The numbers of the world that can be changed while an agent learns."""
        return list(knobs(type(self)).values())

    def knob(self, name: str) -> Knob | None:
        """Any of the world's numbers, by its key. `setting` and `with_setting` take these too."""
        return (knobs(type(self)) | {knob.name: knob for knob in self.knobs()}).get(name)

    def setting(self, name: str) -> float:
        return getattr(self, name)

    def describe(self, name: str) -> str | None:
        """A knob's value in words, where the bare number would say too little."""
        return None

    def with_key(self, name: str, value: Any) -> Self:
        """A checked copy. `value` is as it would stand in the level's file."""
        return changed(self, **{name: value}).cleaned()

    def with_setting(self, name: str, value: float) -> Self:
        return changed(self, **{name: value})

    def tiles(self) -> dict[str, str]:
        """In a world of cells, a plain name for each symbol that can be put on its floor."""
        return {}

    def symbol(self, position: tuple[int, int]) -> str:
        raise NotImplementedError("a level with tiles has this")

    def with_tiles(self, tiles: dict[tuple[int, int], str | None]) -> Self:
        """With these symbols put on floor cells, and for None a cell cleared. Raises InputError."""
        raise NotImplementedError("a level with tiles has this")

    def redrawn(self, other: "Level") -> dict[tuple[int, int], str]:
        """The other's symbol in each cell where its map, which is of the same shape, differs."""
        return {}

    def rules(self) -> dict[str, Any]:
        """The world's keys as plain data, spelt one way. A map is left to `redrawn`."""
        data = msgspec.to_builtins(self)
        return {key: value for key, value in data.items() if key not in Level.__struct_fields__}

    def replace(self, **values: Any) -> Self:
        """An unchecked copy, for values known to be good."""
        return msgspec.structs.replace(self, **values)
