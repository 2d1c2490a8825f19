"""Qarcade's public names. An install puts `agents`, `assets` and `game` inside this package."""
