"""A student's agent, from a Python file. This runs the file, so the path must be one that the user typed."""

import sys
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from types import ModuleType
from typing import Any

from agents.method import Method, Plan
from agents.schedule import Tuning
from agents.settings import Settings
from agents.table import Shape
from game.files.storage import read_bytes, readable
from game.play.own_host import AgentError, Host, OwnAgent, blamed
from game.play.run import Run

__all__ = ["AgentError", "Watcher", "load_method", "reload", "template", "watcher_for"]

_LARGEST_FILE = 2**20
_LARGEST_BUDGET = 1_000_000  # steps, in plain Python
_MODULE = "own_agent_file"


class _Source:
    """The file's text when it was last read. Each run executes it afresh, so runs share no variables."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_bytes(path, _LARGEST_FILE)
        self._compile()

    def __call__(self, plan: Plan) -> OwnAgent:
        return OwnAgent(plan.table, Host(str(self.path), self._define, plan))

    def _compile(self) -> Any:
        if b"\0" in self.text:
            raise AgentError(str(self.path), None, "holds null bytes, as UTF-16 does; save it as UTF-8")
        try:
            return compile(self.text, str(self.path), "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise blamed(str(self.path), error) from None

    def _define(self) -> type:
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        vars(module).update(__file__=str(self.path), print=_print_aside)
        exec(self._compile(), vars(module))
        found = {name: kind for name, kind in vars(module).items() if _is_agent(kind)}
        if "Agent" in found or len(found) == 1:
            return found.get("Agent") or next(iter(found.values()))
        cause = f"has several agents ({', '.join(found)}); call the one to run Agent"
        raise AgentError(str(self.path), None, cause if found else "needs a class with act and learn methods")


def _is_agent(kind: Any) -> bool:
    return isinstance(kind, type) and all(callable(getattr(kind, name, None)) for name in ("act", "learn"))


def _print_aside(*values: Any, file: Any = None, **options: Any) -> None:
    """Standard output is kept for results, which may be JSON."""
    print(*values, file=file or sys.stderr, **options)


def _tune(tuning: Tuning, shape: Shape, settings: Settings) -> Tuning:
    return replace(tuning, budget=min(tuning.budget, _LARGEST_BUDGET))


def load_method(path: Path) -> Method:
    """The file is checked for syntax now, and run whenever a `Run` is built with the method."""
    name, title = readable(path.name), readable(path.stem)
    return Method(name, title, "Your own agent.", _Source(path), None, compiled=False, tune=_tune)


def reload(run: Run) -> None:
    """Carry on with the file as it is now, keeping Q. After an `AgentError` the earlier code stays."""
    source, agent = run.method.build, run.agent
    assert isinstance(source, _Source) and isinstance(agent, OwnAgent)
    earlier, source.text = source.text, read_bytes(source.path, _LARGEST_FILE)
    try:
        agent.host.renew()
    except AgentError:
        source.text = earlier
        raise


class Watcher:
    """Tells when a file has been saved. Asking costs one `stat`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seen = self._stamp()

    def changed(self) -> bool:
        stamp = self._stamp()
        if stamp is None or stamp == self._seen:
            return False
        self._seen = stamp
        return True

    def _stamp(self) -> tuple[int, int, int] | None:
        """None while the file is missing or empty, as it is for a moment when an editor saves it."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return (status.st_mtime_ns, status.st_size, status.st_ino) if status.st_size else None


def watcher_for(method: Method) -> Watcher | None:
    """None for a built-in method."""
    return Watcher(method.build.path) if isinstance(method.build, _Source) else None


def template() -> bytes:
    return files("assets").joinpath("agent_template.py").read_bytes()
