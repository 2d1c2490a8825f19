"""An agent as Python callers give one: a name, a file or a class."""

from agents.agent import Method
from agents.support.errors import InputError
from game.api.python.arguments import File, text
from game.files.own_agent import method_of_class

AgentKind = File | type


def method_in(agent: object) -> str | Method:
    if isinstance(agent, type):
        return method_of_class(agent)
    refuse_instance(agent)
    return text("agent", agent, "a method's name, a .py file or a class")


def refuse_instance(agent: object) -> None:
    if hasattr(type(agent), "learn"):
        raise InputError(f"give the class {type(agent).__name__} itself; Qarcade makes its instances")
