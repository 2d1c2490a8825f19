"""Shows users the folder that holds their files, which every system hides."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from agents.support.errors import InputError
from game.files.storage import blaming, folder


def own_folder() -> Path:
    return folder("levels").parent


def open_own_folder() -> None:
    """In the system's file manager."""
    with blaming(path := own_folder(), "opened"):
        if not path.is_dir():
            raise InputError("is not a folder")
        _launch(path)


def _launch(path: Path) -> None:
    if sys.platform == "win32":
        os.startfile(path, "explore")
    else:
        program, quiet = "open" if sys.platform == "darwin" else "xdg-open", subprocess.DEVNULL
        # Some file managers return only when they are closed.
        with suppress(subprocess.TimeoutExpired):
            try:
                opener = subprocess.Popen(
                    [program, str(path)], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
                )
            except FileNotFoundError:
                raise InputError(f"cannot be opened, because {program} is not installed") from None
            if opener.wait(2):
                raise InputError(f"cannot be opened: {program} found no file manager")
