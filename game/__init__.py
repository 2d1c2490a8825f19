"""The game: worlds, play, files, window and commands."""
