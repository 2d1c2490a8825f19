"""The editor: one panel for every world, and the maze's drawing tools."""
