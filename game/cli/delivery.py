"""A command's output files: checked before the work, and written so that one failure costs nothing else."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from agents.support.errors import InputError
from game.api.settings import policy_path
from game.cli.options import notice
from game.files.outputs import AGENT, PICTURE, Kind, Output, check_outputs
from game.files.pygame_ce import require_pygame_ce


class Delivery:
    """Failures wait for the end of its `with` block, so that the report and the other outputs come first."""

    def __init__(self, args: Namespace, paths: dict[Kind, Path | None], inputs: Iterable[Path] = ()) -> None:
        loaded: Path | None = getattr(args, "load", None)
        self.outputs = {
            kind: Output(path, kind, args.force, loaded if kind is AGENT else None)
            for kind, path in paths.items()
            if path
        }
        self._failures: list[str] = []
        policy = policy_path(getattr(args, "policy", None))
        check_outputs(list(self.outputs.values()), [*inputs, *filter(None, (loaded, policy))])
        for output in self.outputs.values():
            _refuse_redirection(output.path)
        if PICTURE in self.outputs:
            require_pygame_ce()

    def write(self, kind: Kind, make: Callable[[], bytes]) -> bool:
        """True if this output was asked for, and is now where it should be."""
        if not (output := self.outputs.get(kind)):
            return False
        try:
            output.deliver(make())
        except InputError as error:
            self._failures.append(str(error))
            return False
        finally:
            if output.replaced_agent:
                notice(f"The agent that was in {output.path} is in the trash: {output.replaced_agent}")
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        last = self._failures.pop() if self._failures and not error else None
        for failure in self._failures:
            notice(f"qarcade: {failure}")
        if last:
            raise InputError(last)


def _refuse_redirection(path: Path) -> None:
    """In `--csv a.csv > a.csv`, the report would be lost."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # there is no such file yet, or the stream is not a file
            if os.path.samestat(os.fstat(stream.fileno()), path.stat()):
                raise InputError(
                    f"{path}: is named twice, since printing goes there too; choose another name"
                )
