import io
import subprocess
import sys
import time

import pygame
import pytest

from game.files.levels import Opened
from game.files.own_agent import AgentError, load_method, reload
from game.play.jobs import Job
from game.play.matches.blind import BlindDuel, blind_learner
from game.ui.stalls import answering_during_stalls
from tests.method_tools import NOISY, run_of
from tests.real_window import MAIN

AGENT = """import time
{top}
class Agent:
    def __init__(self, q, settings):
        {init}
    def act(self, state):
        {act}
        return 0
    def learn(self, *facts):
        {learn}
"""
LINES = {"top": 2, "init": 5, "act": 7, "learn": 10}
SPIN = "while True: pass"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("game.play.student.watchdog.PATIENCE", 0.04)
    monkeypatch.setattr("game.play.student.watchdog._TICK", 0.01)


@pytest.fixture
def write(tmp_path):
    def write(**parts):
        (tmp_path / "mine.py").write_text(AGENT.format(**dict.fromkeys(LINES, "pass") | parts))
        return tmp_path / "mine.py"

    return write


def train(path, steps=1):
    run = run_of(NOISY, method=load_method(path))
    run.advance(steps)
    return run


@pytest.mark.parametrize("place", LINES)
@pytest.mark.parametrize("loop", [SPIN, "while True: time.sleep(0.001)"])
def test_an_endless_loop_is_stopped_at_its_line_in_any_thread(write, place, loop):
    path = write(**{place: loop})
    for attempt in (lambda: train(path), lambda: Job(lambda job: train(path)).result()):
        with pytest.raises(AgentError, match=f"mine.py: line {LINES[place]}: EndlessLoop"):
            attempt()


def test_a_bare_except_does_not_keep_a_loop_going(write):
    with pytest.raises(AgentError, match=r"line [2-4]: EndlessLoop"):
        train(write(top="while True:\n try: time.sleep(0.001)\n except: pass"))


def test_a_loop_in_an_imported_neighbour_names_that_file(write, tmp_path):
    (tmp_path / "helper.py").write_text(f"x = 1\n{SPIN}")
    with pytest.raises(AgentError, match=r"helper\.py: line 2: EndlessLoop"):
        train(write(top="import helper"))


@pytest.mark.parametrize("place", ["top", "init"])
def test_an_endless_reload_keeps_the_earlier_code(write, place):
    run = train(write())
    write(**{place: SPIN})
    with pytest.raises(AgentError, match=f"line {LINES[place]}: EndlessLoop"):
        reload(run)
    run.advance(5)
    assert run.steps == 6


def test_many_short_calls_do_not_add_up(write):
    assert train(write(act="time.sleep(0.002)"), 200).steps == 200


def test_a_file_can_ask_for_more_time(write):
    assert train(write(top="QARCADE_SECONDS = 60", act="time.sleep(0.5)")).steps == 1


def test_a_slow_import_is_not_a_loop(write, tmp_path, monkeypatch):
    (site := tmp_path / "site").mkdir()
    (site / "heavy_library.py").write_text("import time\nfor _ in range(50): time.sleep(0.01)")
    monkeypatch.syspath_prepend(site)
    assert train(write(top="import heavy_library")).steps == 1


def test_waiting_in_a_debugger_is_not_a_loop(write, monkeypatch):
    class Thoughtful(io.StringIO):
        def readline(self):
            time.sleep(0.5)
            return "continue\n"

    monkeypatch.setattr(sys, "stdin", Thoughtful())
    stop = "bdb = pdb.Pdb(stdout=sys.stderr, nosigint=True, readrc=False); bdb.set_trace()"
    assert train(write(top="import pdb, sys", act=stop)).steps == 1


def test_a_worker_of_compare_is_stopped_too(write):
    path = write(top="QARCADE_SECONDS = 0.1", learn=SPIN)
    command = [sys.executable, MAIN, "compare", "cliff", "--agents", path, "--seeds", "2", "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 2 and "mine.py: line 10: EndlessLoop" in done.stderr


def test_in_the_window_a_restart_that_never_ends_is_a_message_and_keeps_the_agent(player, write, tmp_path):
    path = write(top="import os", init=f"while os.path.exists({str(tmp_path / 'stuck')!r}): pass")
    run = train(path, 5)
    live = player.app.go.level(Opened(run.level, "test"), run).live
    (tmp_path / "stuck").touch()
    player.press("r")
    assert "line 5: EndlessLoop" in player.scene.text and live.run is run


@pytest.mark.parametrize("closing", [False, True])
def test_in_the_window_escape_or_closing_stops_a_long_call_at_once(player, write, closing):
    event = "QUIT" if closing else "KEYDOWN, key=pygame.K_ESCAPE, scancode=pygame.KSCAN_ESCAPE"
    post = f"pygame.event.post(pygame.Event(pygame.{event}))"
    path = write(top="import pygame; QARCADE_SECONDS = 60", act=f"{post}; sum(1 for _ in iter(int, 1))")
    with answering_during_stalls(player.app), pytest.raises(AgentError, match="line 7: EndlessLoop"):
        train(path)
    assert pygame.event.peek(pygame.QUIT) == closing and not pygame.event.peek(pygame.KEYDOWN)
    pygame.event.clear()


def test_an_endless_agent_forfeits_a_round_of_a_blind_duel(write):
    level = train(write()).level
    duel = BlindDuel(level, 0, "Mine", blind_learner(level, level.agent, 0, load_method(write(act=SPIN))))
    duel.next_round()
    for _ in range(duel.world.episode_limit + 10):
        duel.update(1.0)
        duel.steer(1, 0)
    assert "line 7: EndlessLoop" in str(duel.snapshot(()))


_THREADS_COME_AND_GO = """import gc, threading, time
from game.play.student.watchdog import _calls
class Garbage:
    def __init__(self): self.cycle = self
    def __del__(self): time.sleep(0.0005)  # which lets other threads run
def deep(more): deep(more - 1) if more else time.sleep(0)
def churn():
    while True:
        (thread := threading.Thread(target=deep, args=(300,))).start()
        thread.join()
for _ in range(3): threading.Thread(target=churn, daemon=True).start()
gc.set_threshold(20)
for _ in range(1500): Garbage(), _calls(), time.sleep(0)
print("alive")
"""


def test_looking_at_threads_that_end_meanwhile_does_not_crash_python():
    command = [sys.executable, "-c", _THREADS_COME_AND_GO]
    assert (
        subprocess.run(command, cwd=MAIN.parent, capture_output=True, timeout=120).stdout.strip() == b"alive"
    )
