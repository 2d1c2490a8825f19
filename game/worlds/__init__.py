"""Rules and physics."""
