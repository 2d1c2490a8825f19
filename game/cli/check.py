"""`qarcade check`: mark homework, or answers to a puzzle, without a window."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from game.api.limits import JOBS, MEGABYTES, SECONDS, SEED
from game.cli.options import add_force, notice, whole

_SOME_FAILED = 3


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("task", metavar="TASK", help="an exercise, or a puzzle's name or file")
    add("paths", metavar="PATH", nargs="+", type=Path, help="a file, or a folder of them")
    add("--json", action="store_true", help="print one JSON object")
    add("--csv", metavar="FILE", type=Path, help="write the marks as a table")
    add("--seed", type=whole(*SEED), metavar="S", help="of an exercise's probes; default a new one")
    add("--seconds", type=whole(*SECONDS), metavar="N", help="that a solution may compute for; default 10")
    add("--megabytes", type=whole(*MEGABYTES), metavar="N", help="that it may use; default 1000")
    add("--jobs", type=whole(*JOBS), metavar="N", help="cores to use; default all")
    add_force(parser)
    parser.epilog = (
        "The status is 0 if all passed, 3 if any did not, and 2 for bad usage. "
        "This is no sandbox: each solution to an exercise runs with all your rights."
    )


def run(args: Namespace) -> int:
    from game.api.marking import left_out, lines_of, mark_all, seed_or_new, submissions, task_named
    from game.cli.delivery import Delivery
    from game.cli.digits import printable
    from game.cli.progress import progress_bar
    from game.cli.report import print_json
    from game.files.gradebook import MARKS, marks_csv
    from game.files.isolation import Limits
    from game.files.storage import same_file

    seed = seed_or_new(args.seed)
    limits = Limits(**{name: given for name in Limits._fields if (given := getattr(args, name))})
    task = task_named(args.task, seed, limits)
    files, others = submissions(task, args.paths)
    with Delivery(args, {MARKS: args.csv}, [*files, *filter(None, [task.source])]) as delivery:
        if others := [path for path in others if not (args.csv and same_file(path, args.csv))]:
            notice(printable(left_out(task, others)))
        if task.runs_code and len(files) > 1:
            notice(f"Running {len(files):,} files, each with all your rights: this is no sandbox.")
        with progress_bar("Marking") as report:
            marks = mark_all(task, files, args.jobs or os.cpu_count() or 1, report)
        delivery.write(MARKS, lambda: marks_csv(marks))
        if args.json:
            print_json(
                {"task": printable(args.task), "seed": seed if task.runs_code else None, "results": marks}
            )
        else:
            print(*map(printable, lines_of(marks)), sep="\n")
            passed = f"{sum(each.passed for each in marks):,} of {len(marks):,} passed"
            print(passed + f" (--seed {seed} repeats these probes)" * task.runs_code)
    return 0 if all(each.passed for each in marks) else _SOME_FAILED
