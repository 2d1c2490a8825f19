"""Checks a student's file in a process of its own, under limits of time and memory.

That guards against accidents. It is no sandbox: the file runs with all the user's rights.
"""

import faulthandler
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil

from agents.support.errors import InputError
from game.files.own_code import OwnCode
from game.files.solutions import solution_in
from game.files.storage import readable
from game.play.exercises.catalogue import EXERCISES, Exercise, Result, check, in_words
from game.play.student.guard import AgentError
from game.play.student.watchdog import give_up_sooner

_POLL = 0.03  # seconds
_WAITING = 4  # times as long as it may compute, for sleeping or for a busy machine
_ENTRY = f"import sys; sys.path[:] = sys.argv[5:]; from {__name__} import serve; serve(*sys.argv[1:5])"
_RESULT = "result.json"
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}  # each core has a file to mark


class Limits(NamedTuple):
    seconds: float = 10.0  # of computing
    megabytes: float = 1000.0


def check_apart(
    exercise: Exercise, path: Path, seed: int, limits: Limits, heartbeat: Callable[[], object]
) -> Result:
    """`heartbeat` may raise, to give up."""
    order = exercise.name, os.path.abspath(path), str(seed), str(limits.seconds)  # noqa: PTH100
    # It starts in an empty folder, so that whatever it writes is thrown away.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        process = psutil.Popen(
            [sys.executable, "-c", _ENTRY, *order, *map(os.path.abspath, sys.path)],
            cwd=folder,
            env=os.environ | _ONE_THREAD,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if excess := _supervise(process, limits, heartbeat):
            return _failed(excess)
        try:
            return msgspec.json.decode(Path(folder, _RESULT).read_bytes(), type=Result)
        except (OSError, msgspec.DecodeError):
            return _failed(
                f"It ended the whole program before it was marked, with status {process.returncode}."
            )


def _failed(why: str) -> Result:
    return Result(False, 0.0, (why,))


def _supervise(process: psutil.Popen, limits: Limits, heartbeat: Callable[[], object]) -> str | None:
    """Until it ends, or passes a limit, which is returned in words. Nothing that it started outlives it."""
    family: set[psutil.Process] = {process}
    first: dict[psutil.Process, float] = {}  # each one's first reading, which under Wine is far from 0
    deadline = time.monotonic() + _WAITING * limits.seconds
    try:
        while process.poll() is None:
            heartbeat()
            seconds = size = 0.0
            with suppress(psutil.Error):
                family.update(process.children(recursive=True))
            for member in family:
                with suppress(psutil.Error):
                    used = sum(member.cpu_times()[:2])
                    seconds += used - first.setdefault(member, used)
                    size += member.memory_info().rss
            if size > limits.megabytes * 1e6:
                return f"It was stopped for using more than {limits.megabytes:g} MB of memory."
            if seconds > limits.seconds or time.monotonic() > deadline:
                return f"It was stopped for taking too long ({limits.seconds:g} s); does a loop never end?"
            time.sleep(_POLL)
        return None
    finally:
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        process.communicate()


def serve(exercise: str, path: str, seed: str, seconds: str) -> None:
    """The other process."""
    # In case the marker itself is killed. This needs no Python, so it ends even a call that is stuck in C.
    faulthandler.dump_traceback_later(2 * _WAITING * float(seconds), exit=True)
    report, sys.argv = Path(_RESULT).resolve(), [path]
    give_up_sooner(float(seconds) / Limits().seconds)
    try:
        result = check(EXERCISES[exercise], solution_in(OwnCode(Path(path))), int(seed))
    except AgentError as error:
        result = _failed(f"{in_words(error, path)}.")
    except InputError as error:
        result = _failed(f"It could not be read: {str(error).removeprefix(f'{path}: ')}.")
    report.write_bytes(msgspec.json.encode(result._replace(feedback=tuple(map(readable, result.feedback)))))
    os._exit(0)  # whatever threads it has left running
