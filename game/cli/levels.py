"""`qarcade levels`: list the built-in levels and the user's own."""

from argparse import ArgumentParser, Namespace

from agents.support.errors import InputError
from game.cli.options import notice


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> None:
    from game.cli.report import print_json, printable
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
    if args.json:
        print_json({"levels": levels})
        return
    width = max(len(name) for name, _ in found)
    for heading, own in (("Built in", False), ("Your own", True)):
        if listed := [(name, opened) for name, opened in found if bool(opened.path) == own]:
            print(heading)
            for name, opened in listed:
                print(printable(f"  {name:{width}}  {opened.level.summary or opened.title}"))
