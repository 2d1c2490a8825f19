"""Keeps compiled kernels on disk. A cache that is damaged, full or read-only costs only time."""

import hashlib
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import platformdirs

_IMPORT = re.compile(rb"^from ([\w.]+) import", re.MULTILINE)
_OURS = re.compile(
    re.escape(__name__.partition("agents.")[0]) + r"(agents|game)\."
)  # installed, under `qarcade`
_SEAL = "checksum"
_OUR_FOLDER = re.compile(r"\w+-[0-9a-f]{16}")
_KEPT_FOR = 30 * 24 * 3600  # seconds since a folder was last used


def compiled(new_dispatcher: Callable[[], Any], signature: tuple[Any, ...], folder: Path) -> Any:
    """A numba dispatcher, compiled or loaded."""
    import numba

    dispatcher = new_dispatcher()
    try:
        if not is_sealed(folder):
            shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True, exist_ok=True)
        shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = shared
        dispatcher.compile(signature)
        if is_sealed(folder):
            with suppress(OSError):  # a read-only cache still serves
                os.utime(folder)
        else:
            (folder / _SEAL).write_bytes(_checksum(folder))
            _prune(folder.parent)
    except numba.core.errors.NumbaError:
        raise
    except Exception:  # a bad cache fails in many ways
        shutil.rmtree(folder, ignore_errors=True)
        dispatcher = new_dispatcher()
        dispatcher.compile(signature)
    return dispatcher


def _prune(root: Path) -> None:
    """Delete what an upgrade has left behind.

    Age decides, because another version may be installed too. A copy that is running has its code in
    memory, and one that finds a folder half gone compiles again. The root may hold others' files.
    """
    for folder in root.iterdir():
        with suppress(OSError):
            if _OUR_FOLDER.fullmatch(folder.name) and time.time() - folder.stat().st_mtime > _KEPT_FOR:
                held = [path for path in folder.rglob("*") if path.is_file()]
                if folder / _SEAL in held and all(p.name == _SEAL or p.match("*.nb[ci]") for p in held):
                    shutil.rmtree(folder)


def is_sealed(folder: Path) -> bool:
    """numba would run machine code that a power cut has damaged, and crash at every start."""
    try:
        return (folder / _SEAL).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.rglob("*.nb[ci]")))).digest()


def folder_for(kernel: str, kind: object, modules: Iterable[str]) -> Path:
    """A folder for this kind of arguments alone, named by every source that `modules` may reach.

    numba does not notice a changed callee in another file, and two processes that add different
    signatures to one folder can overwrite each other's code. The name also changes with whatever else
    would make numba compile again, so that a sealed folder is known to be quick to load.
    """
    sources: dict[str, bytes] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in sources and (path := getattr(sys.modules.get(name), "__file__", None)):
            sources[name] = Path(path).read_bytes()
            waiting += filter(_OURS.match, map(bytes.decode, _IMPORT.findall(sources[name])))
    numba = find_spec("numba")
    installed = numba and numba.origin and Path(numba.origin).stat().st_mtime
    named = repr((sorted(sources.items()), kind, installed, sys.version, __file__))
    digest = hashlib.sha256(named.encode()).hexdigest()[:16]
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("qarcade", appauthor=False)
    return Path(root) / f"{kernel}-{digest}"
