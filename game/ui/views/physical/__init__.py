"""Views of the worlds that pymunk moves: a shared base, and one file for each."""
