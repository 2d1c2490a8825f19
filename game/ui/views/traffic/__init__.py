"""How the junction is drawn."""
