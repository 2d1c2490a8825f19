"""The files that a job reads, none of which its outputs may replace."""

from collections.abc import Iterable
from pathlib import Path

from agents.agent import Method
from assets import ASSETS
from game.files.levels import LEVEL_SUFFIX, Opened, built_in_names
from game.files.own_code import OwnCode


def files_read(name: str | None, found: Opened, methods: Iterable[Method | None] = ()) -> list[Path]:
    """The files behind a LEVEL, as it was typed and as it was found, and behind students' agents."""
    builders: list[object] = [method.build for method in methods if method]
    paths = [path for code in builders if isinstance(code, OwnCode) for path in code.files]
    if name in built_in_names():
        return [*paths, Path(ASSETS, "levels", f"{name}{LEVEL_SUFFIX}")]
    return paths + [Path(path) for path in (name, found.path) if path and Path(path).is_file()]
