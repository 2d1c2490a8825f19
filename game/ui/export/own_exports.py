"""Exports from the game, which go in the user's own folder and replace nothing."""

from dataclasses import replace
from pathlib import Path

from game.files.storage import blaming, folder, move_new, scratch_for
from game.play.jobs import OnProgress
from game.ui.export.order import Order
from game.ui.export.process import export_apart


def export_own(order: Order, title: str, report: OnProgress) -> Path:
    """Only the suffix of the order's target counts. It waits, so call it from a Job.

    The file is named last, so that two exports at once cannot choose the same name.
    """
    exports = folder("exports")
    with blaming(exports, "written"), scratch_for(exports / f"export{order.suffix}") as made:
        export_apart(replace(order, target=made), report)
        return move_new(made, exports, title, order.suffix)
