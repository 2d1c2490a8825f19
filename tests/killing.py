"""Kills each kind of write after each of its calls to the disk in turn: `python -m tests.killing FOLDER`."""

import os
import shutil
import signal
import sys
import threading
from itertools import count
from pathlib import Path

from game.files import library, storage
from game.files.gradebook import MARKS, Mark, marks_csv
from game.files.levels import Opened, built_in
from game.files.outputs import Output
from game.files.own_puzzles import write_to_send
from game.files.progress import Progress, save_progress
from game.files.recovery import Keeper
from game.files.slides import read_slide, save_own_slide
from game.ui.export import own_exports
from game.ui.export.order import Order

_CHANGES = {"open", "write", "replace", "rename", "link", "unlink"}
_MDP = built_in("recycling-robot").level
_SLIDE = read_slide(Path(__file__).parent / "fixtures" / "slides" / "planner.slide")


def _draft(version):
    keeper = Keeper()
    keeper.file = keeper.file.with_stem("one")
    keeper.keep(Opened(_MDP, str(version)))
    keeper.close()


def _clip(version):
    own_exports.export_apart = lambda order, report: storage.write_bytes(order.target, b"film %d" % version)
    own_exports.export_own(Order(Path(), Path("clip.gif")), "clip", print)


def _marks(version):
    """A command's figures and tables take the same way."""
    Output(storage.folder("exports") / "marks.csv", MARKS).deliver(
        marks_csv([Mark("a.py", True, version, ())])
    )


def _level(version):
    library.save(Opened(_MDP.replace(title=str(version)), "robot", storage.folder("levels") / "robot.toml"))


_WRITES = {
    "progress": lambda version: save_progress("crumbs", Progress(1, version, (f"medal {version}",))),
    "puzzle or answer": lambda version: write_to_send(_MDP.replace(title=str(version)), "sent"),
    "slide": lambda version: save_own_slide("slide", _SLIDE),
    "level": _level,
    "draft": _draft,
    "clip": _clip,
    "marks": _marks,
}


def _files(home):
    """Those that a user sees."""
    paths = (path.relative_to(home) for path in home.rglob("*") if path.is_file())
    return {
        path: (home / path).read_bytes()
        for path in paths
        if "/." not in f"/{path}" and path.suffix != ".lock"
    }


def _killed(write, after):
    """Whether it made that many calls."""
    if not (child := os.fork()):
        calls = count(1)

        def watch(frame, event, function):
            if event == "c_return" and function.__name__ in _CHANGES and next(calls) == after:
                os.kill(os.getpid(), signal.SIGKILL)

        threading.setprofile(watch)
        sys.setprofile(watch)
        try:
            write(1)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def main(home):
    os.environ["QARCADE_HOME"] = str(home)
    os.fsync = lambda _: None  # it is slow, and matters only if the power fails
    for name, write in _WRITES.items():
        write(0)
        old = _files(home)
        write(1)
        new = _files(home)
        for after in count(1):
            shutil.rmtree(home)
            write(0)
            if not _killed(write, after):
                break
            left = _files(home)
            assert old.keys() <= left.keys(), (name, after)
            assert all(data in (old.get(path), new.get(path)) for path, data in left.items()), (name, after)
            for path in home.rglob("*"):
                os.utime(path, (1e9, 1e9))  # long ago
            write(2)
            assert not list(home.rglob(".*")), (name, after)
        assert after > 3 and _files(home) == new != old, name
        print(f"{name}: whole after each of {after - 1} kills")
        shutil.rmtree(home)


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "home")
