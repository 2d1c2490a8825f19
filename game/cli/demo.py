"""`qarcade demo`: play a demo, or export it without a window."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from agents.support.errors import InputError
from game.cli.options import notice
from game.cli.progress import progress_bar


def add_arguments(parser: ArgumentParser) -> None:
    about = "a demo file, one of your own by name, last-match, or a bundled one such as maze-learning"
    parser.add_argument("demo", metavar="FILE|NAME", help=about)
    parser.add_argument("--export", type=Path, metavar="OUT", help="write a .mp4, .gif or .csv file")
    parser.add_argument("--size", type=_size, metavar="WxH", help="default: 1280x720, or 960x540 for a GIF")
    parser.add_argument("--start", type=_seconds, metavar="S", help="in seconds; default 0")
    parser.add_argument("--end", type=_seconds, metavar="S", help="in seconds; default: the demo's end")
    parser.add_argument("--clip", action="store_true", help="the board alone, captioned, in at most 15 s")
    parser.add_argument("--caption", metavar="TEXT", help="for a clip, which it implies; default: the title")
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,6})[x×](\d{1,6})", text.lower())):
        raise ArgumentTypeError(f"must be a width and a height, such as 1280x720, not {text}")
    return int(match[1]), int(match[2])


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+", text):
        raise ArgumentTypeError(f"must be a number of seconds, such as 2.5, not {text}")
    return float(text)


def run(args: Namespace) -> None:
    from game.files.demos.collection import find_demo

    path = find_demo(args.demo)
    if args.export:
        _export(path, args)
    elif args.size or args.force or _clip(args) or args.start is not None or args.end is not None:
        raise InputError("--size, --start, --end, --clip, --caption and --force need --export OUT")
    else:
        from agents.support.jit import compiling_in_background
        from game.api.window import showing_demo
        from game.cli.play import play_showing

        with compiling_in_background():
            play_showing(showing_demo(path))


def _clip(args: Namespace) -> tuple[str, str] | None:
    return (" ".join((args.caption or "").split()), "") if args.clip or args.caption is not None else None


def _export(path: Path, args: Namespace) -> None:
    from game.ui.export.order import LONGEST_CAPTION, Order, export

    end = math.inf if args.end is None else args.end
    order = Order(path, args.export, args.size, args.start or 0.0, end, force=args.force, clip=_clip(args))
    if len(args.caption or "") > LONGEST_CAPTION:
        raise InputError(f"--caption has {len(args.caption)} characters; the limit is {LONGEST_CAPTION}")
    with progress_bar("Exporting") as show:
        demo = export(order, show)
    if demo.cut:
        notice(f"{path}: is cut off after {demo.duration:.1f} s")
    notice(f"Saved {args.export}")
