"""Opening a puzzle or an answer that came as a file or through the clipboard."""

from collections.abc import Callable

from game.files import library
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.levels import Opened
from game.files.own_puzzles import keep_puzzle, kept_from, note_origin, note_received, own_puzzles
from game.files.storage import blaming
from game.play.puzzles.making import rules_of
from game.play.puzzles.receiving import received
from game.play.puzzles.table import table_of
from game.ui.dialogs.basic import Message
from game.ui.keys import Key
from game.ui.library.navigator import Navigator
from game.ui.shell import Shell


def _earlier_version(sent: Opened, own: list[Opened]) -> Opened | None:
    """Our copy of what the same file held before, unless we have edited it or the file is another puzzle."""
    level = sent.level
    if not sent.path or level.answer or not (before := kept_from(sent.path)) or before == level:
        return None
    alike = before.title == (level.title or sent.name) or table_of(before).goal == table_of(level).goal
    return next((opened for opened in own if alike and opened.level == before), None)


def receive(shell: Shell, go: Navigator, sent: Opened) -> Callable[[], object]:
    """Reads and writes files, so call it from a Job. What it returns shows the result."""
    earlier = _earlier_version(sent, own := own_puzzles())
    ours = [Opened(built_in_puzzle(name), name) for name in puzzle_names()]
    ours += [opened for opened in own if opened is not earlier]
    with blaming(sent.path or sent.name):
        found = received(sent.level, [opened.level for opened in ours])
    if found.known is None:
        titled = sent.level.title or (sent.name if sent.path else "")
        new = found.attempt.puzzle.replace(title=titled)
        news = "is now among your levels."
        if earlier and earlier.path and earlier.level != new:
            library.delete(earlier.path)
            news = "replaces its earlier version, which is under Deleted."
        puzzle = keep_puzzle(new)
        if sent.path:
            note_origin(sent.path, puzzle.level)
        found = received(sent.level, [puzzle.level])
        note_received(rules_of(found.attempt.puzzle))
        news = f"{puzzle.title} {news}"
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
