"""Puzzles: what a player may change, and the verdict on what they did."""
