"""Finds the agent among the things that a student's file defines."""

from collections.abc import Mapping
from typing import Any

from game.play.student.guard import AgentError


def agent_in(names: Mapping[str, Any], file: str, methods: tuple[str, ...] = ("act", "learn")) -> type:
    found = {
        name: kind
        for name, kind in names.items()
        if isinstance(kind, type) and all(callable(getattr(kind, method, None)) for method in methods)
    }
    # A base class that the file imports is not a second agent.
    module = names.get("__name__")
    found = {
        name: kind for name, kind in found.items() if name == "Agent" or kind.__module__ == module
    } or found
    if "Agent" in found or len(found) == 1:
        return found.get("Agent") or next(iter(found.values()))
    if found:
        raise AgentError(file, None, f"has several agents ({', '.join(found)}); call the one to run Agent")
    raise AgentError(
        file, None, f"needs a class with {' and '.join(methods)} method{'s' * (len(methods) > 1)}"
    )
