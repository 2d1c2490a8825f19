"""The one rule for what a command may write, and what becomes of a result that its destination refuses."""

import re
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agents.support.errors import InputError
from game.files.marks import is_marked
from game.files.saved_agents import AGENT_SUFFIX, SIGNATURE
from game.files.storage import (
    begins_with,
    blaming,
    check_writable,
    folder,
    same_file,
    trash_copy,
    write_new,
    writing,
)
from game.files.values import holds_values

_LARGEST_MARKED = 64 * 2**20
_CURVES_HEADING = re.compile(
    rb"agent,seed,(episode|step),episodes,return,discounted,length(,error|,share)?\r?\n"
)
_CURVES_ROW = re.compile(rb'(".*"|[^,]+)(,\d+){3}(,[-+.\deinfa]*){3,4}\r?\n')


@dataclass(frozen=True)
class Kind:
    noun: str
    suffixes: tuple[str, ...] = ()  # none: any name will do
    is_ours: Callable[[Path], bool] | None = None  # None: only --force replaces anything


def _has_mark(noun: str, path: Path) -> bool:
    return path.stat().st_size <= _LARGEST_MARKED and is_marked(path.read_bytes(), noun)


def _holds_curves(path: Path) -> bool:
    """And nothing else: a note or a formula that was added in a spreadsheet is somebody's work."""
    with path.open("rb") as file:
        return bool(_CURVES_HEADING.fullmatch(file.readline(100))) and all(map(_CURVES_ROW.fullmatch, file))


AGENT = Kind("saved agent", is_ours=partial(begins_with, signature=SIGNATURE))
PICTURE = Kind("picture", (".png", ".svg", ".pdf"), partial(_has_mark, "picture"))
FIGURE = Kind("figure", (".png", ".svg", ".pdf"), partial(_has_mark, "figure"))
CURVES = Kind("table of curves", is_ours=_holds_curves)
VALUES = Kind("table of values", is_ours=holds_values)
LEVEL = Kind("level file", (".toml",))
SCRIPT = Kind("Python file", (".py",))
EXPORT = Kind("demo's export", (".mp4", ".gif", ".csv"))


@dataclass
class Output:
    path: Path
    kind: Kind
    force: bool = False
    carries_on: Path | None = None  # the one input that it may replace
    _written: tuple[int, int] | None = None  # the size and time of what we last put there
    _trashed: Path | None = None

    def check(self) -> None:
        """Refuse whatever is there now, unless it may be replaced."""
        check_writable(self.path)
        if self.force or not self.path.exists():
            return
        ours, advice = self.kind.is_ours, "choose another name, or add --force to replace it"
        with blaming(self.path):
            if not ours:
                raise InputError(f"already exists; {advice}")
            if self.path.stat().st_size and not ours(self.path):
                raise InputError(
                    f"already exists and is not a {self.kind.noun} as Qarcade wrote it; {advice}"
                )

    @property
    def replaced_agent(self) -> Path | None:
        """Where in the trash the agent is that was here before."""
        return self._trashed

    def write(self, data: bytes) -> None:
        """It can be called again and again, as for checkpoints."""
        with writing(self.path) as temporary:
            temporary.write_bytes(data)
            self.check()  # a long job gives time for anything to turn up there
            if begins_with(self.path, SIGNATURE) and self._stamp() != self._written:
                # A copy, so that a kill at no moment leaves the path empty.
                if (old := self.path.read_bytes()) != data:
                    self._trashed = trash_copy(self.path.stem, AGENT_SUFFIX, old)
                self._written = self._stamp()
        self._written = self._stamp()

    def deliver(self, data: bytes) -> None:
        """Write the result. If that fails, the error says where it was put instead."""
        try:
            self.write(data)
        except InputError as error:
            raise InputError(f"{error}. {self._rescue(data)}") from None
        with suppress(OSError):
            if self._trashed and self._trashed.read_bytes() == data:  # only a checkpoint differed from it
                self._trashed.unlink()
                self._trashed = None

    def _rescue(self, data: bytes) -> str:
        agent = self.kind is AGENT
        for parent in (folder("agents" if agent else "exports"), Path(tempfile.gettempdir()), Path()):
            with suppress(InputError):
                path = write_new(parent, self.path.stem, AGENT_SUFFIX if agent else self.path.suffix, data)
                return f"The {self.kind.noun} is safe in {path.resolve()}"
        return "No other folder could take it either"

    def _stamp(self) -> tuple[int, int] | None:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_size, status.st_mtime_ns
        return None


def check_outputs(outputs: list[Output], inputs: Iterable[Path]) -> None:
    """Before the work begins. No --force lets an output name an input, or another output."""
    sources = list(inputs)
    for index, output in enumerate(outputs):
        path, suffixes = output.path, output.kind.suffixes
        with blaming(path, "written"):
            if suffixes and path.suffix.lower() not in suffixes:
                endings = f"one of {', '.join(suffixes)}" if suffixes[1:] else suffixes[0]
                raise InputError(f"the name of a {output.kind.noun} must end in {endings}")
            check_writable(path)
            if any(same_file(path, source) for source in sources if source != output.carries_on):
                raise InputError(
                    "is read by this command, so it cannot be an output too; choose another name"
                )
            if any(same_file(path, other.path) for other in outputs[:index]):
                raise InputError("is named twice, so one output would replace the other; choose another name")
        output.check()
