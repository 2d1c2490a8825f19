"""The window: theme, widgets, keys, scenes, and a view for each world."""

from game.files.pygame_ce import require_pygame_ce

require_pygame_ce()  # here, so that it comes before any import of a name that plain pygame lacks
