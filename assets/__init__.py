"""Levels, icons and demos: data only."""
