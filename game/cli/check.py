"""`qarcade check`: mark answers without a window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.cli.options import add_force, notice

_SOME_FAILED = 3
_MOST_NAMED = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="PUZZLE", help="a puzzle's name or file")
    parser.add_argument("paths", metavar="ANSWER", nargs="+", type=Path, help="a file, or a folder of them")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--csv", metavar="FILE", type=Path, help="write the marks as a table")
    add_force(parser)
    parser.epilog = "The status is 0 if all passed, 3 if any did not, and 2 for bad usage."


def run(args: Namespace) -> int:
    from game.api.marking import mark, submissions, task_named
    from game.cli.delivery import Delivery
    from game.cli.report import print_json, printable
    from game.files.gradebook import MARKS, marks_csv
    from game.files.storage import same_file

    task = task_named(args.task)
    files, others = submissions(task, args.paths)
    with Delivery(args, {MARKS: args.csv}, [*files, *filter(None, [task.source])]) as delivery:
        if others := [path for path in others if not (args.csv and same_file(path, args.csv))]:
            named = ", ".join(map(str, others[:_MOST_NAMED])) + ", …" * (len(others) > _MOST_NAMED)
            notice(printable(f"Not marked, for want of {task.suffix} in the name ({len(others):,}): {named}"))
        marks = [mark(task, path) for path in files]
        delivery.write(MARKS, lambda: marks_csv(marks))
        if args.json:
            print_json({"task": printable(args.task), "results": marks})
        else:
            for each in marks:
                medals = "".join(f" On par in {medal}." for medal in each.medals[1:])
                verdict = "passed" if each.passed else "FAILED"
                print(printable(f"{verdict}  {each.file}: {' '.join(each.feedback)}{medals}"))
            print(f"{sum(each.passed for each in marks):,} of {len(marks):,} passed")
    return 0 if all(each.passed for each in marks) else _SOME_FAILED
