"""Runs commands, in this process or in one of their own."""

import json
import subprocess
import sys

from game.cli import main
from tests.real_window import MAIN


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def answer(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return strict_json(capsys.readouterr().out)


def refusal(capsys, *words):
    """The one line of a command that is given bad input."""
    assert main(list(map(str, words))) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert len(err.splitlines()) == 1
    return err


def start(*words, **options):
    command = [sys.executable, MAIN, *map(str, words)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )
