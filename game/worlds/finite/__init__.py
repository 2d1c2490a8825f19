"""Worlds that are finite MDPs."""
