"""Demos as videos and tables. None of it needs a window."""
