"""The open levels, and opening, saving and recording from inside the game."""
