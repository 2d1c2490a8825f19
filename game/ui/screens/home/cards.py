"""What the home screen lists: drafts, levels, and kept agents whose level is not among those."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from agents.support.errors import InputError
from game.files import library
from game.files.kept_agents import KeptAgent, Place, at_home, kept_agents, kept_for, key_of, preferred
from game.files.levels import Opened, built_in, built_in_names, open_file, own_paths
from game.files.records import record_of
from game.files.recovery import Draft, drafts
from game.files.saved_agents import level_of_agent
from game.worlds.catalogue import world_of

UNSAVED, ELSEWHERE, OWN, COURSE = "Unsaved work", "Carry on", "Your levels", "A first course"
_MOST_ELSEWHERE = 4
_RECENTLY_DELETED = 30


@dataclass(frozen=True)
class Card:
    section: str
    name: str  # unlike any other card's
    title: str
    line: str
    opened: Opened | None  # None if its file cannot be read
    path: Path | None = None  # an own level's
    draft: Draft | None = None
    agents: tuple[KeptAgent, ...] = ()  # all that are kept for it
    agent: KeptAgent | None = None  # the one that opening it carries on with
    edited: tuple[KeptAgent, ...] = ()  # those that learned an edited version of it
    stars: tuple[bool, ...] = ()  # for each grade of opponent, whether it has been beaten there

    @property
    def is_puzzle(self) -> bool:
        """Unsaved work on one is still being made, and opens as a level."""
        return bool(self.section == OWN and self.opened and self.opened.level.puzzle)

    @property
    def deletable(self) -> bool:
        return self.section != COURSE


@cache
def course() -> list[Card]:
    levels = map(built_in, built_in_names())
    return [Card(COURSE, one.name, one.title, one.level.summary, one) for one in levels]


@cache
def arenas() -> list[Card]:
    """For matches: the first lesson in each world."""
    firsts: dict[str, Card] = {}
    for card in course():
        assert card.opened
        firsts.setdefault(card.opened.level.world, replace(card, name=f"match {card.name}", line=""))
    return list(firsts.values())


def read_arenas() -> list[Card]:
    """With their first match and their stars. Slow, so not for the frame loop."""
    from game.play.matches.modes import match_type, record_name
    from game.play.matches.opponent import GRADES

    cards = []
    for card in arenas():
        assert card.opened
        offers = world_of(card.opened.level).matches()
        records = [record_of(offer.level, record_name(offer)).results for offer in offers]
        beaten = {name for results in records for name, (wins, _) in results.items() if wins}
        line = f"{offers[0].title}. {match_type(offers[0]).goal}."
        cards.append(replace(card, line=line, stars=tuple(each.title in beaten for each in GRADES.values())))
    return cards


def read_cards() -> list[Card]:
    """Slow, so not for the frame loop."""
    line, kept = "Not saved. Open it to carry on.", kept_agents()
    unsaved = [Card(UNSAVED, str(d.file), d.opened.title, line, d.opened, draft=d) for d in drafts()]
    cards = [_with_agents(card, kept) for card in (*unsaved, *map(_own_card, own_paths()), *course())]
    offered = {agent for card in cards for agent in card.agents}
    cards[len(unsaved) : len(unsaved)] = _elsewhere([agent for agent in kept if agent not in offered])
    return cards


def _own_card(path: Path) -> Card:
    try:
        opened = open_file(path)
    except InputError as error:
        return Card(OWN, str(path), path.stem, str(error).removeprefix(f"{path}: "), None, path)
    return Card(OWN, str(path), opened.title, opened.level.summary or _size(opened), opened, path)


def _size(opened: Opened) -> str:
    shape = opened.level.shape
    return f"{shape[0]}×{shape[1]} {opened.level.world}" if shape else opened.level.world


def _with_agents(card: Card, kept: list[KeptAgent]) -> Card:
    if not (kept and card.opened) or card.is_puzzle:
        return card
    place = Place(card.opened, card.draft.file if card.draft else None)
    keys = place.keys()
    agents = kept_for(keys, kept)
    usable = at_home(place, card.opened.level.agent.name, agents)
    edited = tuple(agent for agent in agents if agent.level != keys[0])
    return replace(card, agents=tuple(agents), agent=preferred(usable) if usable else None, edited=edited)


def _elsewhere(kept: list[KeptAgent]) -> list[Card]:
    """For maps, and files from other folders. A level that was deleted does not come back this way."""
    for path in library.deleted()[: _RECENTLY_DELETED * bool(kept)]:
        with suppress(InputError, OSError):
            gone = kept_for([_key_of_file(path, path.stat().st_mtime_ns)], kept)
            kept = [agent for agent in kept if agent not in gone]
    cards: list[Card] = []
    while kept and len(cards) < _MOST_ELSEWHERE:
        agents = kept_for(kept[0].keys[:1], kept) or kept[:1]
        kept, best = [agent for agent in kept if agent not in agents], preferred(agents)
        with suppress(InputError):
            opened = _opened(best.path, best.name)
            line, name = f"{_size(opened)}, {best.learner_title}", f"kept {agents[0].keys[:1]}"
            cards.append(Card(ELSEWHERE, name, best.title, line, opened, agents=tuple(agents), agent=best))
    return cards


@lru_cache(_RECENTLY_DELETED)
def _key_of_file(path: Path, modified: int) -> str:
    return key_of(open_file(path).level)


@lru_cache(2 * _MOST_ELSEWHERE)
def _opened(agent: Path, name: str) -> Opened:
    return Opened(level_of_agent(agent), name)
