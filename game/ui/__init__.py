"""The window: theme, widgets, keys, scenes, and a view for each world."""
