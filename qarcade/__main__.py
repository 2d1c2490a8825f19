"""The `qarcade` command, also as `python -m qarcade`."""

from game.cli import main

__all__ = ["main"]

if __name__ == "__main__":
    raise SystemExit(main())
