"""Qarcade's public names. An install puts `agents`, `assets` and `game` inside this package."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qarcade._public import *  # noqa: F403
else:
    # On first use, since every command passes through here, and `--help` should not wait for numpy.
    def __getattr__(name):
        if name == "__all__" or not name.startswith("_"):
            public = import_module("qarcade._public")
            if name in ("__all__", *public.__all__):
                return getattr(public, name)
        raise AttributeError(f"module 'qarcade' has no attribute {name!r}")

    def __dir__():
        return __getattr__("__all__")
