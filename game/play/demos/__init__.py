"""Choosing what a demo keeps, playing it back, and finding the moves in it."""
