"""The user's settings for the game itself."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import tomli_w

from agents.support.declare import Declaration, changed, checked, number
from agents.support.errors import InputError
from game.files.decoding import decoded
from game.files.locks import locked
from game.files.storage import blaming, folder, read_bytes, trash, write_bytes


class Preferences(Declaration, frozen=True, kw_only=True):
    format: Literal[1] = 1
    theme: Literal["dark", "light"] = "dark"
    ui_scale: Annotated[float, number("Interface size", "size of text and controls", 0.7, 1.25, 0.05)] = 1.0
    sound: bool = True
    map_keys: dict[str, str] = msgspec.field(default_factory=dict)  # corrected legends, by the map's digest


def _path() -> Path:
    return folder("settings") / "settings.toml"


def load_preferences() -> tuple[Preferences, str | None]:
    """The defaults, and the reason, if the file cannot be used."""
    try:
        return _read(), None
    except InputError as error:
        return Preferences(), f"{error}. Using the default settings."


def save_preferences(**values: object) -> None:
    """Only these, so that what another copy of the game has changed since stays."""
    with locked("settings"):
        try:
            earlier = _read()
        except InputError:
            trash(_path())  # it may be a newer version's, or a typing slip away from right
            earlier = Preferences()
        write_bytes(_path(), tomli_w.dumps(msgspec.to_builtins(changed(earlier, **values))).encode())


def _read() -> Preferences:
    with blaming(_path()):
        if not _path().exists():
            return Preferences()
        text = decoded(read_bytes(_path(), 2**20))
        try:
            data = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"is not valid TOML: {error}") from None
        return checked(data, Preferences)
