"""Exports from the game, which go in the user's own folder and replace nothing."""

import tempfile
from dataclasses import replace
from pathlib import Path

from game.files.storage import blaming, folder, move_new
from game.play.jobs import OnProgress
from game.ui.export.order import Order
from game.ui.export.process import export_apart


def export_own(order: Order, title: str, report: OnProgress) -> Path:
    """Only the suffix of the order's target counts. It waits, so call it from a Job.

    The file is named last, so that two exports at once cannot choose the same name.
    """
    exports = folder("exports")
    with blaming(exports, "written"):
        exports.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=exports) as scratch:
            made = Path(scratch) / f"export{order.suffix}"
            export_apart(replace(order, target=made), report)
            return move_new(made, exports, title, order.suffix)
