"""Plays a challenge submission for the runner, which has the simulator and keeps the score."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, NoReturn

from ..agent import seed_libraries, serve
from ..protocol import Channel, Frame
from . import agents, randomness
from .env import CybORG
from .errors import refuse
from .link import Tick
from .scenario import EnterpriseScenarioGenerator

#: The challenge's script asks for one action more than it scores, and stops a step before the last.
_UNSCORED_STEPS = 2


class RunnerLink:
    """The runner's episodes, of which this process has only the defenders' reports."""

    is_scored = True

    def __init__(self, channel: Channel, hello: dict[str, Any]) -> None:
        self._channel = channel
        self.agents: list[dict[str, Any]] = hello["agents"]
        self._has_stepped = self.has_ended = False

    def await_episode(self) -> int:
        """Returns a seed for the submission's own use."""
        _, begin = self._channel.receive()
        self._has_stepped = self.has_ended = False
        return int.from_bytes(begin[4:8], "little")

    def begin(self) -> None:
        self._channel.send(Frame.READY)
        self._first = self._receive()

    def start(self) -> Tick:
        if self._has_stepped and not self.has_ended:
            refuse("a reset within an episode while it is scored")
        return self._first

    def step(self, actions: bytes) -> Tick:
        self._has_stepped = True
        if not self.has_ended:
            self._channel.send(Frame.ACTIONS, actions)
        if self._is_live:
            return self._receive()
        # The step that ends the challenge's loop. Nothing that it returns is scored.
        self.has_ended = True
        return Tick(self._last.cells, [{"events": [], "reward": 0}] * len(self.agents))

    def seed(self, seed: int) -> NoReturn:
        refuse("choosing the seed while it is scored")

    def truth(self, asker: str) -> NoReturn:
        refuse(f"{asker} while it is scored", "no defender can see that")

    def close(self) -> None:
        pass

    def __reduce__(self) -> NoReturn:
        refuse("copying the environment while it is scored")

    def _receive(self) -> Tick:
        (_, reports), (_, observe) = self._channel.receive(), self._channel.receive()
        self._is_live = observe[-1] == 1
        self._last = Tick.of(observe, reports)
        return self._last


def load_submission() -> Any:
    """The challenge imports a folder's file as a module, and a zip's as part of a package."""
    folder = Path.cwd()
    spec = spec_from_file_location(
        "submission", folder / "submission.py", submodule_search_locations=[str(folder)]
    )
    assert spec and spec.loader
    module = sys.modules["submission"] = sys.modules["submission.submission"] = module_from_spec(
        spec
    )
    spec.loader.exec_module(module)
    if not hasattr(module, "Submission"):
        raise ImportError("submission.py defines no class Submission")
    return module.Submission


def play_episode(submission: Any, wrapped: Any, link: RunnerLink) -> None:
    observations, _ = wrapped.reset()
    if not submission.AGENTS.keys() & set(wrapped.agents):
        raise ValueError(f"no key of Submission.AGENTS is one of the agents {wrapped.agents}")
    while not link.has_ended:
        actions = {
            name: agent.get_action(observations[name], wrapped.action_space(name))
            for name, agent in submission.AGENTS.items()
            if name in wrapped.agents
        }
        observations, *_ = wrapped.step(actions)


def play(channel: Channel, hello: dict[str, Any]) -> None:
    link = RunnerLink(channel, hello)
    seed = link.await_episode()
    randomness.make_repeatable(seed)
    seed_libraries(seed)
    submission = load_submission()
    # Again, for the libraries that it has imported.
    seed_libraries(seed)
    link.begin()
    generator = EnterpriseScenarioGenerator(
        agents.SleepAgent,
        agents.FiniteStateRedAgent,
        agents.EnterpriseGreenAgent,
        hello["maxSteps"] + _UNSCORED_STEPS,
    )
    wrapped = submission.wrap(CybORG(generator, link=link))
    while True:
        play_episode(submission, wrapped, link)
        link.await_episode()
        link.begin()


if __name__ == "__main__":
    serve(play)
