"""A moment of live learning, kept so that it can be shown again."""
