"""Where the user's files are."""

from pygame import FRect

from game.files.kept_agents import BUDGET
from game.files.own_folder import open_own_folder, own_folder
from game.files.storage import readable
from game.ui.dialogs.basic import Message
from game.ui.layout import take_bottom, take_right
from game.ui.shell import Shell
from game.ui.theme import BUTTON_HEIGHT
from game.ui.widgets.buttons import button

_OPEN = "Open the folder"


class YourFiles(Message):
    width = 680

    def __init__(self, shell: Shell) -> None:
        text = (
            f"Your levels, agents, demos, slides and pictures are in\n\n{readable(str(own_folder()))}\n\n"
            f"Each level's agent is kept there as it learns, in at most {BUDGET / 10**9:g} GB altogether."
        )
        super().__init__(shell, "Your files", text)
        self.gui.focus = _OPEN

    def body(self, rect: FRect) -> None:
        row = take_bottom(rect, BUTTON_HEIGHT, 14)
        button(self.gui, take_right(row, 160, 8), _OPEN, lambda: self.finish(self._open), primary=True)
        button(self.gui, take_right(row, 100), "Close", self.close)
        self.gui.canvas.paragraph(self.text, rect)

    def _open(self) -> None:
        self.shell.errand(open_own_folder, lambda _: None)
