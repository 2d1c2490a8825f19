"""The agents that the game keeps without being asked, so that training outlives a quit or a crash.

Each is an ordinary saved agent with a small JSON file that describes it. None is ever written twice: a
later save makes new files and then removes the earlier ones, so a kill or a full disk leaves one whole.
"""

import uuid
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import astuple, fields, replace

from agents.agent import Method
from agents.support.errors import InputError
from game.files.levels import Opened
from game.files.locks import locked
from game.files.pieces import digest_of
from game.files.saved_agents import AGENT_SUFFIX, Count, agent_bytes, load_agent
from game.files.storage import blaming, file_stem, folder, read_bytes, readable, trash, write_bytes
from game.play.training.checkpoint import Checkpoint
from game.play.training.fit import kind_of
from game.play.training.run import Run
from game.worlds.level import Level, Opening

BUDGET = 10**9  # bytes
MOST_KEPT = 500
_MOST_KEYS = 16
_LOCK = "agents"
_fields = cache(fields)


class KeptAgent(msgspec.Struct, frozen=True):
    format: Literal[1]
    name: str  # of the level
    title: str
    level: str  # the key of the level that it last learned in
    keys: tuple[str, ...]  # of the levels and drafts that it is offered for
    kind: str  # which tables fit it
    learner: str
    learner_title: str
    own_code: bool
    steps: Count
    time: Annotated[float, msgspec.Meta(ge=0, le=2**34)]  # when it last changed, in seconds since 1970
    beside: bool  # whether the split view's second agent is kept with it
    stem: str = ""  # of its files

    @property
    def path(self) -> Path:
        return _folder() / f"{self.stem}{AGENT_SUFFIX}"

    @property
    def beside_path(self) -> Path:
        return _folder() / f"{self.stem}.beside{AGENT_SUFFIX}"

    @property
    def description_path(self) -> Path:
        return _folder() / f"{self.stem}.json"


@dataclass(frozen=True)
class Place:
    """Where an agent is at home: a level as it was opened or last saved, and the draft of any edits."""

    opened: Opened
    draft: Path | None = None

    def keys(self) -> tuple[str, ...]:
        return (key_of(self.opened.level), *([self.draft.stem] if self.draft else []))


def _folder() -> Path:
    return folder("agents") / "kept"


def key_of(level: Level) -> str:
    """By its contents, so that it survives a new title, a move, or importing the map again."""
    return digest_of([level.world, _plain(level.replace(title="", view=Opening()))])


def _plain(value: object) -> object:
    """The same for equal values, and after a later version has added fields with defaults."""
    if isinstance(value, msgspec.Struct):
        parts = zip(_fields(type(value)), astuple(value), strict=True)
        value = {field.encode_name: part for field, part in parts if part != field.default}
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    return float(value) if isinstance(value, int | float) else value


def learner_of(method: Method) -> str:
    """A student's file is known by a hash of its path, from which nothing could be run."""
    if not method.by_student:
        return method.name
    from game.files.own_agent import path_of

    return digest_of(readable(str(path.resolve()))) if (path := path_of(method)) else method.name


def kept_agents() -> list[KeptAgent]:
    """Newest first. Damaged descriptions, and a newer version's, are passed over."""
    found = []
    for path in _folder().glob("*.json"):
        with suppress(InputError, msgspec.DecodeError, UnicodeDecodeError, RecursionError, OSError):
            kept = replace(msgspec.json.decode(read_bytes(path, 2**20), type=KeptAgent), stem=path.stem)
            found += [kept] * kept.path.is_file()
    return sorted(found, key=lambda kept: -kept.time)


def kept_for(keys: Collection[str], among: Iterable[KeptAgent]) -> list[KeptAgent]:
    return [kept for kept in among if kept.level in keys or not set(kept.keys).isdisjoint(keys)]


def at_home(place: Place, learner: str, among: Iterable[KeptAgent]) -> list[KeptAgent]:
    """Those that learned exactly this level. After a kill, a draft may be a few edits ahead of its own."""
    key, kind = key_of(place.opened.level), kind_of(place.opened.level)
    fitting = [kept for kept in among if kept.learner == learner and kept.kind == kind]
    exact = [kept for kept in fitting if kept.level == key]
    return exact or [kept for kept in fitting if place.draft and place.draft.stem in kept.keys]


def preferred(among: Sequence[KeptAgent]) -> KeptAgent:
    """The latest that is at least half as trained as any."""
    most = max(kept.steps for kept in among)
    return max((kept for kept in among if 2 * kept.steps >= most), key=lambda kept: kept.time)


def keep(
    agents: Sequence[Checkpoint], method: Method, place: Place, time: float, earlier: KeptAgent | None
) -> KeptAgent:
    """Save an agent, and any beside it, in place of the `earlier` save of the same training."""
    first, title = agents[0], agents[0].level.title or place.opened.name
    kept = KeptAgent(
        format=1,
        name=place.opened.name,
        title=title,
        level=key_of(first.level),
        keys=tuple(dict.fromkeys(place.keys() + (earlier.keys if earlier else ())))[:_MOST_KEYS],
        kind=kind_of(first.level),
        learner=learner_of(method),
        learner_title=method.name if method.by_student else method.title,
        own_code=method.by_student,
        steps=first.steps,
        time=time,
        beside=len(agents) > 1,
        stem=f"{file_stem(title)[:40]}-{uuid.uuid4().hex[:8]}",
    )
    contents = list(map(agent_bytes, agents))
    with locked(_LOCK):
        try:
            for path, data in zip((kept.path, kept.beside_path), contents, strict=False):
                write_bytes(path, data)
            _describe(kept)
        except InputError:
            _remove(kept.stem)
            raise
        # The last save from before any edits stays, for the unedited level.
        if earlier and (earlier.level == kept.level or earlier.level not in earlier.keys):
            _remove(earlier.stem)
        _prune(kept)
    return kept


def load_kept(kept: KeptAgent, method: Method | None = None) -> list[Run]:
    """A student's code runs only if it is passed in. Without it, Q-learning takes over the table."""
    with locked(_LOCK):
        return [
            load_agent(kept.path, method=method),
            *([load_agent(kept.beside_path)] if kept.beside else []),
        ]


def discard_kept(kept: KeptAgent) -> Path:
    """Returns where in the trash it went, for `restore_kept`."""
    with locked(_LOCK):
        return trash(kept.path)


def restore_kept(kept: KeptAgent, trashed: Path) -> None:
    with locked(_LOCK), blaming(trashed, "restored"):
        trashed.replace(kept.path)
        _describe(replace(kept, beside=kept.beside_path.exists()))


def _describe(kept: KeptAgent) -> None:
    write_bytes(kept.description_path, msgspec.json.encode(replace(kept, stem="")))


def _remove(stem: str) -> None:
    for ending in (".json", AGENT_SUFFIX, f".beside{AGENT_SUFFIX}"):
        with suppress(OSError):
            (_folder() / f"{stem}{ending}").unlink()


def _worth_keeping(every: Sequence[KeptAgent]) -> set[KeptAgent]:
    """For each level and learner: the latest, the longest, and the one that opening it carries on."""
    groups: dict[tuple[str, str], list[KeptAgent]] = defaultdict(list)
    for kept in every:
        for key in kept.keys:
            groups[key, kept.learner].append(kept)
    worthy = set()
    for (key, _), group in groups.items():
        unedited = [kept for kept in group if kept.level == key]
        for some in filter(None, (group, unedited)):
            worthy |= {some[0], max(some, key=lambda kept: kept.steps), preferred(some)}
    return worthy


def _prune(newest: KeptAgent) -> None:
    every = kept_agents()
    sizes: dict[str, int] = defaultdict(int)
    for path in _folder().glob(f"*-{'[0-9a-f]' * 8}.*"):
        with suppress(OSError):
            sizes[path.name.partition(".")[0]] += path.stat().st_size
    worthy = _worth_keeping(every) | {newest}
    for kept in set(every) - worthy:
        _remove(kept.stem)
    for stem in sizes.keys() - {kept.stem for kept in every}:  # half of a pair, as a kill leaves it
        if not all((_folder() / f"{stem}{ending}").exists() for ending in (".json", AGENT_SUFFIX)):
            _remove(stem)
    used, count = sum(sizes[kept.stem] for kept in worthy), len(worthy)
    # Shorter trainings go before longer ones, by powers of ten, and of those the oldest first.
    for kept in sorted(worthy - {newest}, key=lambda kept: (len(str(kept.steps)), kept.time)):
        if used > BUDGET or count > MOST_KEPT:
            _remove(kept.stem)
            used, count = used - sizes[kept.stem], count - 1
