"""A student's agent, from a Python file. This runs the file, so the path must be one that the user typed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from agents.agent import Method
from agents.catalogue import EverySetting, every_suggestion
from agents.parts import Parts
from agents.support.errors import InputError
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape
from assets import ASSETS
from game.files.own_code import OwnCode
from game.files.storage import readable
from game.play.student.finding import agent_in
from game.play.student.guard import AgentError
from game.play.student.host import Host
from game.play.student.hosted import Hosted
from game.play.student.own_class import OwnClass
from game.play.training.run import Run

__all__ = [
    "AgentError",
    "Watcher",
    "load_method",
    "method_of_class",
    "path_of",
    "reload",
    "template",
    "watcher_for",
]

# The built-in budgets have a threefold margin, which plain Python can afford only on small levels.
_MARGIN, _AFFORDABLE_STEPS, _MOST_STEPS = 3, 1_000_000, 5_000_000


class _Source(OwnCode):
    def __call__(self, parts: Parts) -> Hosted:
        return Host(str(self.path), self._define, parts).agent()

    def _define(self) -> type:
        names = vars(self.run())
        if names.get("EXERCISE") == "epsilon-greedy":
            from game.play.exercises.watching import with_learning  # it brings the marker, which few need

            return with_learning(agent_in(names, str(self.path), ("act",)))
        return agent_in(names, str(self.path))


def _tune(tuning: Tuning, shape: Shape, settings: LiveSettings) -> Tuning:
    needed = max(_AFFORDABLE_STEPS, tuning.budget // _MARGIN)
    return replace(tuning, budget=min(tuning.budget, needed, _MOST_STEPS))


def load_method(path: Path) -> Method:
    """The file is checked for syntax now, and run whenever a `Run` is built with the method."""
    return _own_method(readable(path.name), readable(path.stem), _Source(path))


def method_of_class(kind: type) -> Method:
    build = OwnClass(kind)
    return _own_method(agent_in({"Agent": kind}, kind.__name__).__name__, kind.__name__, build)


def _own_method(name: str, title: str, build: Callable[[Parts], Hosted]) -> Method:
    return Method(
        name,
        title,
        "Your own agent.",
        build,
        None,
        settings=EverySetting,
        suggest=every_suggestion,
        tune=_tune,
        by_student=True,
    )


def reload(run: Run) -> None:
    """Carry on with the files as they are now, keeping Q. After an error the earlier code stays."""
    source, agent = run.method.build, run.learner.agent
    assert isinstance(source, _Source) and isinstance(agent, Hosted)
    earlier, source.texts = source.texts, {}
    try:
        agent.renew()
    except InputError:
        source.texts = earlier
        raise


class Watcher:
    """Tells when an agent's file, or one that it imports, has been saved. Asking costs one `stat` each."""

    def __init__(self, code: OwnCode) -> None:
        self._code = code
        self._seen = {path: _stamp(path) for path in code.files.copy()}

    def changed(self) -> bool:
        earlier = self._seen
        self._seen = {path: _stamp(path) or earlier.get(path) for path in self._code.files.copy()}
        return any(self._seen[path] != stamp for path, stamp in earlier.items())


def _stamp(path: Path) -> tuple[int, int, int] | None:
    """None while the file is missing or empty, as it is for a moment when an editor saves it."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_size, status.st_ino) if status.st_size else None


def watcher_for(method: Method) -> Watcher | None:
    """None for a built-in method."""
    return Watcher(method.build) if isinstance(method.build, _Source) else None


def path_of(method: Method) -> Path | None:
    """None for a built-in method."""
    return method.build.path if isinstance(method.build, _Source) else None


def template() -> bytes:
    return ASSETS.joinpath("agent_template.py").read_bytes()
