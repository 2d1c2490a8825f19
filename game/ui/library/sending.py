"""Sending a puzzle or an answer, as text on the clipboard or as a file."""

from functools import partial

from game.files.level_text import level_text
from game.files.own_puzzles import keep_puzzle, write_to_send
from game.ui import clipboard
from game.ui.dialogs.basic import Choose, Option
from game.ui.keys import Key
from game.ui.shell import Shell
from game.worlds.level import Level


def copy_text(shell: Shell, level: Level, news: str, keep: bool = False) -> None:
    """With `keep`, it joins the own levels as it was sent, so that answers can be judged against it."""

    def prepare() -> str:
        return level_text(keep_puzzle(level).level if keep else level, narrow=True)

    def put(text: str) -> None:
        clipboard.copy(text)
        shell.say(news)

    shell.errand(prepare, put)


def copy_level(shell: Shell, level: Level) -> None:
    """A puzzle is shared only from where it can be seen to be solved."""
    news = "Copied the level alone, without its puzzle" if level.puzzle else "Copied the level as text"
    copy_text(shell, level.replace(puzzle=None, answer=None), news)


def save_file(shell: Shell, level: Level, name: str, keep: bool = False) -> None:
    def write() -> str:
        return f"Saved {write_to_send(keep_puzzle(level).level if keep else level, name)}"

    shell.errand(write, shell.say)


def ways_to_send(shell: Shell, level: Level, what: str, name: str, keep: bool = False) -> list[Option]:
    news = f"Copied {what}. {Key.PASTE.cap} in any Qarcade opens it."
    copy, save = partial(copy_text, shell, level, news, keep), partial(save_file, shell, level, name, keep)
    return [
        Option(f"Copy {what}", copy, "As text, to paste in a chat or a mail."),
        Option(f"Save {what} as a file", save, "In your exports folder. Dropping it on the game opens it."),
    ]


def offer_to_send(shell: Shell, puzzle: Level) -> None:
    options = ways_to_send(shell, puzzle, "the puzzle", puzzle.title, keep=True)
    shell.open(Choose(shell, "Share it, without your answer", options))
