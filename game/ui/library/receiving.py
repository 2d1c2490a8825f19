"""Opening a puzzle or an answer that came as a file or through the clipboard."""

from collections.abc import Callable

from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.levels import Opened
from game.files.own_puzzles import keep_puzzle, note_received, own_puzzles
from game.play.puzzles.making import rules_of
from game.play.puzzles.receiving import received
from game.ui.dialogs.basic import Message
from game.ui.keys import Key
from game.ui.library.navigator import Navigator
from game.ui.shell import Shell


def receive(shell: Shell, go: Navigator, sent: Opened) -> Callable[[], object]:
    """Reads and writes files, so call it from a Job. What it returns shows the result."""
    ours = [*(Opened(built_in_puzzle(name), name) for name in puzzle_names()), *own_puzzles()]
    found = received(sent.level, [opened.level for opened in ours])
    if found.known is None:
        titled = sent.level.title or (sent.name if sent.path else "")
        puzzle = keep_puzzle(found.attempt.puzzle.replace(title=titled))
        found = received(sent.level, [puzzle.level])
        note_received(rules_of(found.attempt.puzzle))
        news = f"{puzzle.title} is now among your levels."
    else:
        puzzle, news = ours[found.known], ""
    if found.faults:
        text = " ".join([f"It is an answer to {puzzle.title}.", *found.faults])
        return lambda: shell.open(Message(shell, "That answer breaks the rules", text))
    if found.is_answer:
        news = f"This is the answer that you opened. {Key.UNDO.cap} brings back your own. {news}"

    def show() -> None:
        go.puzzle(puzzle, answer=found.attempt if found.is_answer else None)
        shell.say(news.strip(), here=True)

    return show
