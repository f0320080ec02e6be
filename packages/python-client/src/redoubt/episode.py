"""What the environments that play one episode at a time have in common."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .batch import Batch, Seed, Snapshot
from .replay import Replay

RENDER_MODES = ["ansi", "human"]
_Self = TypeVar("_Self", bound="OneEpisode")


class OneEpisode:
    render_mode: str | None

    def _open(self, render_mode: str | None, *args: Any, **options: Any) -> Batch:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode must be one of {RENDER_MODES}, not {render_mode!r}")
        self.render_mode = render_mode
        self._rendered: list[str] = []
        self._batch = Batch(1, *args, record=render_mode is not None, **options)
        return self._batch

    @property
    def episode_seed(self) -> Seed:
        """Where its episodes come from. With none given, it was drawn at random."""
        return self._batch.seed

    def save(self) -> Snapshot:
        return self._batch.save()

    def state(self) -> NDArray[np.float32]:
        """The true state. No scored agent can see it."""
        return np.asarray(self._batch.state()[0])

    def figures(self) -> dict[str, float]:
        """The episode's figures so far: its score, the score's parts, and counts of events."""
        return {name: values.item() for name, values in self._batch.figures().items()}

    def details(self) -> dict[str, Any]:
        """What the arena can tell beside its figures. No scored agent can see it."""
        return self._batch.details()[0]

    def render(self) -> Any:
        """What has happened since the last call: as text for "ansi", and printed for "human"."""
        if self.render_mode is None:
            return None
        known, self._rendered = set(self._rendered), self._batch.story()
        news = "".join(f"{line}\n" for line in self._rendered if line not in known)
        if self.render_mode == "ansi":
            return news
        print(news, end="")
        return None

    def replay(self) -> Replay:
        """The episode so far, in the viewer. It needs a `render_mode`."""
        return self._batch.replay()

    def close(self) -> None:
        self._batch.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> Any:
        self.close()

    def _reset(self, seed: Seed | None, options: Any) -> None:
        self._batch.reset(seed, episode=(options or {}).get("episode"))
        self._rendered = []
