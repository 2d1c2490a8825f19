"""`save` keeps to the commands' rule for outputs."""

from collections.abc import Callable, Iterable
from pathlib import Path

from game.api.python.arguments import File, path_in, refusal
from game.files.outputs import Kind, Output, check_outputs


def save(
    path: File, kind: Kind, make: Callable[[str], bytes], force: bool, inputs: Iterable[Path] = ()
) -> None:
    """`make` is given the file's suffix."""
    if not isinstance(force, bool):
        raise refusal("force", "True or False", force)
    output = Output(path_in("path", path), kind, force)
    check_outputs([output], inputs)
    output.write(make(output.path.suffix.lower()))
