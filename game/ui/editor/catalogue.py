"""The worlds that have more to edit than their numbers."""

from game.ui.editor.editor import Editor
from game.ui.editor.maze_editor import MazeEditor
from game.ui.scenes.desk_screen import DeskScreen

EDITORS: dict[str, type[Editor]] = {"maze": MazeEditor}


def editor_for(screen: DeskScreen) -> Editor:
    return EDITORS.get(screen.live.level.world, Editor)(screen)
