"""The slider for the speed of learning."""

import math

from pygame import FRect

from agents.support.declare import Knob
from game.play.session.live import Live
from game.ui.gui import Gui
from game.ui.numbers import count
from game.ui.widgets.slider import slider


def speed_text(live: Live) -> str:
    pacer, speed = live.pacer, live.rate
    unit = "sweeps/s" if live.planning else "steps/s"
    flat_out = speed > 1000 and not live.planning and not pacer.paused and live.ready
    if speed == math.inf:
        return f"Full · {count(live.steps_a_second, 1e3)} {unit}" if flat_out else "Full"
    reached = live.steps_a_second / live.run.world.shape.lanes
    if flat_out and pacer.real_time < reached < speed / 2:
        speed = reached  # the machine cannot keep up with what was asked
    if live.run.world.real_time and speed >= pacer.real_time:
        text = "real time" if speed == pacer.real_time else f"{speed / pacer.real_time:,.0f}× real time"
    else:
        text = f"{count(speed, 1e3)} {unit.replace('s/', '/') if round(speed) == 1 else unit}"
    return f"Auto · {text}" if pacer.chosen is None else text


def speed_slider(gui: Gui, rect: FRect, live: Live) -> None:
    top = len(live.pacer.ladder) - 1
    about = "from one step a second to as fast as the frame allows"
    knob = Knob("speed", "Speed", about, 0, top, 1, (0, top))
    slider(gui, rect, knob, live.rung, lambda rung: live.pacer.choose(int(rung)), text=speed_text(live))
