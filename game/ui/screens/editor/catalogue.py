"""The worlds that have more to edit than their numbers."""

from game.ui.screens.editor.editor import Editor
from game.ui.screens.editor.maze_editor import MazeEditor
from game.ui.screens.editor.mdp_editor import MdpEditor
from game.ui.screens.level_screen import LevelScreen

EDITORS: dict[str, type[Editor]] = {"maze": MazeEditor, "mdp": MdpEditor}


def editor_for(screen: LevelScreen) -> Editor:
    return EDITORS.get(screen.live.level.world, Editor)(screen)
