"""`qarcade levels`: list the built-in levels, the puzzles and the user's own."""

from argparse import ArgumentParser, Namespace
from itertools import groupby
from operator import itemgetter

from agents.support.errors import InputError
from game.cli.options import notice


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> None:
    from game.cli.digits import printable
    from game.cli.report import print_json
    from game.files.campaign import built_in_puzzle, chapters, puzzle_names
    from game.files.levels import built_in, built_in_names, open_file, own_name, own_paths
    from game.files.storage import readable

    found = [(name, built_in(name)) for name in built_in_names()]
    for path in own_paths():
        try:
            found.append((own_name(path), open_file(path)))
        except InputError as error:
            notice(str(error))
    levels = [
        {
            "name": name,
            "title": opened.title,
            "world": opened.level.world,
            "summary": opened.level.summary,
            "path": readable(str(opened.path)) if opened.path else None,
        }
        for name, opened in found
    ]
    puzzles = [
        {"name": name, "title": level.title, "chapter": chapter.title, "goal": level.puzzle.goal}
        for chapter in chapters()
        for name in chapter.puzzles
        if (level := built_in_puzzle(name)).puzzle
    ]
    if args.json:
        print_json({"levels": levels, "puzzles": puzzles})
        return
    width = max(map(len, [*dict(found), *puzzle_names()]))
    for heading, own in (("Built in", False), ("Your own", True)):
        if listed := [(name, opened) for name, opened in found if bool(opened.path) == own]:
            print(heading)
            for name, opened in listed:
                print(printable(f"  {name:{width}}  {opened.level.summary or opened.title}"))
    for title, chapter in groupby(puzzles, itemgetter("chapter")):
        print(f"Puzzles: {title}")
        for puzzle in chapter:
            print(f"  {puzzle['name']:{width}}  {puzzle['goal']}")
