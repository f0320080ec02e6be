"""How the stand-in says what it cannot do."""

from typing import TYPE_CHECKING, Any, ClassVar, NoReturn


class Unsupported(NotImplementedError):
    """Something that CybORG does, and the stand-in cannot."""


def lacking(what: str, advice: str = "") -> str:
    return f"Redoubt's stand-in for CybORG does not support {what}{advice and '; ' + advice}"


def refuse(what: str, advice: str = "") -> NoReturn:
    raise Unsupported(lacking(what, advice))


class Partial:
    """A class with only some of the original's attributes."""

    #: The others. They raise no AttributeError, which `getattr` with a default would hide.
    _lacks: ClassVar[str] = ""

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            kind = type(self).__name__
            if name in self._lacks.split():
                refuse(f"{kind}.{name}")
            raise AttributeError(f"{kind!r} object has no attribute {name!r}")


class BlueOnly(dict[str, Any]):
    """By agent, where the original also has red's and green's entries."""

    def __missing__(self, agent: str) -> NoReturn:
        check_is_not_scripted(agent)
        raise KeyError(agent)


def check_is_not_scripted(agent: object) -> None:
    if isinstance(agent, str) and agent.startswith(("red_agent", "green_agent")):
        refuse(f"observing or playing {agent}", "red and green play inside the simulator")


def placeholder(name: str) -> type:
    """A class that can be imported and tested for, but not used."""
    return type(name, (), {"__init__": lambda *_, **__: refuse(name)})
