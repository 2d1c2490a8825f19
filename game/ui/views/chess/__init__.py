"""How the chess endgame is drawn and played."""
