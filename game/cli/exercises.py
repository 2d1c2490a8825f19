"""`qarcade exercises`: list the homework that `check` can mark."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> None:
    from game.cli.report import print_json
    from game.play.exercises.catalogue import EXERCISES

    if args.json:
        print_json({"exercises": [{"name": each.name, "summary": each.about} for each in EXERCISES.values()]})
        return
    for exercise in EXERCISES.values():
        print(f"{exercise.name:{max(map(len, EXERCISES))}}  {exercise.about}")
    print("\nBegin one:  qarcade template mine.py --exercise NAME\nMark it:    qarcade check NAME mine.py")
