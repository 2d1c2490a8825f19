"""People against agents. These rules know nothing of how a world is drawn."""
