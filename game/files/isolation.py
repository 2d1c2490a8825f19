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
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

import msgspec
import psutil

from agents.support.errors import InputError
from game.files.own_code import OwnCode
from game.files.solutions import solution_in
from game.files.storage import readable
from game.play.exercises.catalogue import EXERCISES, Exercise, Result, check, in_words
from game.play.student.guard import AgentError
from game.play.student.watchdog import give_up_sooner

_POLL = 0.02  # seconds
_WAITING = 4  # times as long as it may compute, for sleeping or for a busy machine
_ENTRY = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_RESULT, _STATUS = "result.json", "qarcade-exit-status"
# Starting Python takes five times as long as marking, so where it is safe, one worker forks for each file.
_FORKS = sys.platform == "linux"
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}  # each core has a file to mark


class Limits(NamedTuple):
    seconds: float = 10.0  # of computing
    megabytes: float = 1000.0


class _Order(NamedTuple):
    exercise: str
    path: bytes
    folder: bytes  # an empty one to work in, so that whatever it writes is thrown away
    seed: int
    seconds: float


class Checker:
    """Threads may share one. Its workers wait for more files until it is closed."""

    def __init__(self, exercise: Exercise, seed: int, limits: Limits) -> None:
        self._exercise, self._seed, self._limits = exercise, seed, limits
        self._idle: list[psutil.Popen] = []

    def check(self, path: Path, heartbeat: Callable[[], object]) -> Result:
        """`heartbeat` may raise, to give up."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            places = (os.fsencode(os.path.abspath(each)) for each in (path, folder))  # noqa: PTH100
            order = _Order(self._exercise.name, next(places), next(places), self._seed, self._limits.seconds)
            worker, status = self._worker(), Path(folder, _STATUS)
            try:
                with suppress(OSError):  # one that has died is found out next
                    worker.stdin.write(msgspec.json.encode(order) + b"\n")
                if excess := _supervise(worker, status, self._limits, heartbeat):
                    return _failed(excess)
            finally:
                (self._idle.append if status.exists() else _end)(worker)
            try:
                return msgspec.json.decode(Path(folder, _RESULT).read_bytes(), type=Result)
            except (OSError, msgspec.DecodeError):
                code = status.read_text() if status.exists() else worker.returncode
                return _failed(f"It ended the whole program before it was marked, with status {code}.")

    def close(self) -> None:
        while self._idle:
            _end(self._idle.pop())

    def _worker(self) -> psutil.Popen:
        with suppress(IndexError):
            return self._idle.pop()
        return psutil.Popen(
            [sys.executable, "-c", _ENTRY, *map(os.path.abspath, sys.path)],
            bufsize=0,
            env=os.environ | _ONE_THREAD,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def check_apart(
    exercise: Exercise, path: Path, seed: int, limits: Limits, heartbeat: Callable[[], object]
) -> Result:
    with closing(Checker(exercise, seed, limits)) as checker:
        return checker.check(path, heartbeat)


def _failed(why: str) -> Result:
    return Result(False, 0.0, (why,))


def _end(worker: psutil.Popen) -> None:
    with suppress(psutil.Error):
        for member in [*worker.children(recursive=True), worker]:
            with suppress(psutil.Error):
                member.kill()
    worker.communicate()


def _supervise(
    worker: psutil.Popen, status: Path, limits: Limits, heartbeat: Callable[[], object]
) -> str | None:
    """Until it ends, or passes a limit, which is returned in words. Nothing that it started outlives it."""
    family: set[psutil.Process] = set() if _FORKS else {worker}
    first: dict[psutil.Process, float] = {}  # each one's first reading, which under Wine is far from 0
    deadline = time.monotonic() + _WAITING * limits.seconds
    try:
        while worker.poll() is None and not status.exists():
            heartbeat()
            seconds = size = 0.0
            with suppress(psutil.Error):
                family.update(worker.children(recursive=True))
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


def serve() -> None:
    """A worker. It ends when the marker does, which closes its input."""
    for line in sys.stdin.buffer:
        order = msgspec.json.decode(line, type=_Order)
        if not (_FORKS and (child := os.fork())):
            _mark(order)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        status = Path(os.fsdecode(order.folder), _STATUS)
        status.with_suffix(".part").write_text(str(code))
        status.with_suffix(".part").replace(status)


def _mark(order: _Order) -> NoReturn:
    # In case the marker itself is killed. This needs no Python, so it ends even a call that is stuck in C.
    faulthandler.dump_traceback_later(2 * _WAITING * order.seconds, exit=True)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.chdir(order.folder)
    path, report = os.fsdecode(order.path), Path(_RESULT).resolve()
    sys.argv = [path]
    give_up_sooner(order.seconds / Limits().seconds)
    try:
        result = check(EXERCISES[order.exercise], solution_in(OwnCode(Path(path))), order.seed)
    except AgentError as error:
        result = _failed(f"{in_words(error, path)}.")
    except InputError as error:
        result = _failed(f"It could not be read: {str(error).removeprefix(f'{path}: ')}.")
    report.write_bytes(msgspec.json.encode(result._replace(feedback=tuple(map(readable, result.feedback)))))
    os._exit(0)  # whatever threads it has left running
