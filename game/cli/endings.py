"""How the program ends when it is told to, or when something goes wrong."""

import errno
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from agents.support.errors import InputError
from game.play.student.watchdog import is_theirs

_GRACE = 1.0  # seconds
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def ending_like_ctrl_c() -> Iterator[None]:
    """A closed terminal or a `kill` saves and clears up, as Ctrl+C does. Under `nohup` it is left alone."""
    unclaimed = [number for number in _ENDINGS if signal.getsignal(number) == signal.SIG_DFL]
    for number in unclaimed:
        signal.signal(number, _interrupt)
    try:
        yield
    finally:
        for number in unclaimed:
            signal.signal(number, signal.SIG_DFL)


def _interrupt(number: int, frame: FrameType | None) -> None:
    if number != signal.SIGTERM:
        signal.signal(number, lambda *_: None)  # a closing terminal says so twice
    handler = signal.getsignal(signal.SIGINT)
    (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)


@contextmanager
def insisting(asked: threading.Event) -> Iterator[None]:
    """Once a stop is asked for, code that never gets to the end of its step gets a second Ctrl+C."""
    finished = threading.Event()

    def insist() -> None:
        while not finished.wait(_GRACE / 10):
            if asked.is_set() and not finished.wait(_GRACE):
                if sys.platform == "win32":
                    signal.raise_signal(signal.SIGINT)
                else:  # only a signal to that thread ends its sleep
                    signal.pthread_kill(main, signal.SIGINT)

    main = threading.get_ident()
    threading.Thread(target=insist, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def explain_interruption(interruption: KeyboardInterrupt) -> int:
    """Name the line of a student's code that was running, in case it is what kept them waiting."""
    theirs = [
        (frame, line) for frame, line in traceback.walk_tb(interruption.__traceback__) if is_theirs(frame)
    ]
    for frame, line in theirs[-1:]:
        place = f"{frame.f_code.co_filename}: line {line or frame.f_code.co_firstlineno}"
        print(f"qarcade: {place}: was still running when told to stop", file=sys.stderr)
    return 130


def explain(error: Exception) -> int:
    """Tell the user, and return the exit status. A fault of our own goes to a log."""
    if isinstance(error, MemoryError):
        error = InputError("there is not enough free memory for this")
    elif isinstance(error, OSError) and error.errno == errno.ENOSPC:  # files of ours name themselves
        error = InputError("the output cannot be written: no space left on device")
    print(f"qarcade: {error if isinstance(error, InputError) else _logged(error)}", file=sys.stderr)
    return 2 if isinstance(error, InputError) else 1


def _logged(error: Exception) -> str:
    trace = "".join(traceback.format_exception(error))
    cause = f"{type(error).__name__}: {error}".splitlines()[0].removesuffix(": ")[:200]
    sorry = f"stopped by an unexpected error ({cause})"
    try:
        from game.files.storage import folder, write_new

        text = f"Python {sys.version} on {sys.platform}\n{sys.argv}\n\n{trace}"
        path = write_new(folder("logs"), "error", ".log", text.encode(errors="replace"))
    except (InputError, ImportError):
        return f"{sorry}\n{trace}"
    return f"{sorry}\nThe details are in {path}"
