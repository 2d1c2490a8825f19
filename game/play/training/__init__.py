"""A run, its checkpoints and its learning curve."""
