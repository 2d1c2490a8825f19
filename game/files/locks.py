"""Lets copies of the game take turns at a file that they read, change and write back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from agents.support.errors import InputError
from game.files.storage import folder

_PATIENCE = 30.0  # seconds


@contextmanager
def locked(what: str, patience: float = _PATIENCE) -> Iterator[None]:
    """The system lets go of the lock if its holder is killed."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder("settings") / "locks" / f"{what}.lock", timeout=patience))
        except Timeout:
            raise InputError(f"another copy of the game is busy with your {what}; try again") from None
        except (OSError, NotImplementedError):
            pass  # a read-only folder can still be read, and a write there will name its own fault
        yield
