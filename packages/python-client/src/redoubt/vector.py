"""A batch as a Gymnasium vector environment."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .batch import Batch, Scenario, Seed
from .protocol import RedoubtError
from .spaces import action_space, box_space

try:
    from gymnasium.vector import AutoresetMode
except ImportError:
    raise ImportError("a vector environment needs Gymnasium 1.1 or later; upgrade it") from None

Array = NDArray[Any]


class VectorEnv(gymnasium.vector.VectorEnv[Array, ArrayLike, Array]):
    """`num_envs` rows in one simulator. An episode takes a row for each agent, in their order.

    So one network can learn to play a whole team. What it returns is a copy, and yours to keep.
    """

    def __init__(
        self,
        num_envs: int,
        scenario: Scenario | None = None,
        red: str | None = None,
        wrappers: str | Sequence[str] = (),
        seed: Seed | None = None,
        max_steps: int | None = None,
        *,
        defender: str | None = None,
        reward: Literal["team", "own"] = "team",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **seats: Any,
    ) -> None:
        """`seats` are the `side`, `blue`, `agent`, `teammates` and `trust` of a `Batch`."""
        if reward not in ("team", "own"):
            raise ValueError(f'reward must be "team" or "own", not {reward!r}')
        self.metadata = {"autoreset_mode": AutoresetMode(autoreset_mode), "render_modes": []}
        game = (scenario, red or defender, wrappers, seed, max_steps)
        with Batch(1, *game, **seats) as one:
            specs = list(one.agent_specs.values())
        if len({(spec.observations(1)[1][-1], spec.sizes[0]) for spec in specs}) > 1:
            raise RedoubtError('the agents\' spaces differ; add the wrapper "aligned-padding"')
        if num_envs % len(specs) != 0:
            raise RedoubtError(
                f"an episode takes {len(specs)} rows, one for each agent,"
                f" so num_envs must be a multiple of that, not {num_envs}"
            )
        self.batch = Batch(num_envs // len(specs), *game, **seats)
        self.num_envs = num_envs
        self.single_observation_space = box_space(*(s.declared["observation"] for s in specs))
        self.single_action_space = action_space(specs[0])
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._reward = reward
        self._ended = np.zeros(self.batch.size, bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Starts the seed's next episodes, or only those in `options["reset_mask"]`."""
        if isinstance(seed, Sequence):
            raise TypeError("give one seed, of which each row then plays another episode")
        super().reset(seed=seed)
        wanted = (options or {}).get("reset_mask", np.ones(self.num_envs, bool))
        slots = np.flatnonzero(wanted.reshape(self.batch.size, -1).any(axis=1))
        self.batch.reset(seed, slots)
        self._ended[slots] = False
        return self._rows(self.batch.observations), self._infos()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        batch, mode = self.batch, self.metadata["autoreset_mode"]
        actions = np.asarray(actions)
        if actions.shape != self.action_space.shape:
            shape = self.action_space.shape
            raise ValueError(f"the actions must have the shape {shape}, not {actions.shape}")
        team = len(batch.agents)
        batch.step({agent: actions[seat::team] for seat, agent in enumerate(batch.agents)})
        if mode == AutoresetMode.NEXT_STEP and self._ended.any():
            batch.reset(slots=np.flatnonzero(self._ended))
        is_own = self._reward == "own"
        rewards = self._rows(batch.own_rewards) if is_own else batch.rewards.repeat(team)
        flags = batch.terminated.repeat(team), batch.truncated.repeat(team)

        self._ended = batch.terminated | batch.truncated
        last: dict[str, Any] = {}
        if self._ended.any():
            ended = self._ended.repeat(team)
            figures = {name: column.repeat(team) for name, column in batch.figures().items()}
            last = _marked({"figures": _marked(figures, ended)}, ended)
            if mode == AutoresetMode.SAME_STEP:
                final = np.full(self.num_envs, None)
                observations = self._rows(batch.observations)
                for row in np.flatnonzero(ended):
                    final[row] = observations[row]
                last = _marked({"final_obs": final, "final_info": last}, ended)
                batch.reset(slots=np.flatnonzero(self._ended))
        return self._rows(batch.observations), rewards, *flags, {**self._infos(), **last}

    def action_masks(self) -> NDArray[np.bool_]:
        """For each row, the choices that are open now, as `Env.action_masks` has them."""
        batch = self.batch
        specs = batch.agent_specs
        return self._rows({a: specs[a].choices(batch.masks[a], batch.idle[a]) for a in specs})

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "batch"):
            self.batch.close()

    def __enter__(self) -> "VectorEnv":
        return self

    def __exit__(self, *_: object) -> Any:
        self.close()

    def _rows(self, by_agent: Mapping[str, Array]) -> Array:
        rows = np.stack(list(by_agent.values()), axis=1)
        return rows.reshape(self.num_envs, *rows.shape[2:])

    def _infos(self) -> dict[str, Any]:
        return _marked({"idle": self._rows(self.batch.idle)}, np.ones(self.num_envs, bool))


def _marked(infos: dict[str, Any], rows: Array) -> dict[str, Any]:
    """Gymnasium's form, in which `_key` tells the rows that have `key`."""
    return {**infos, **{f"_{key}": rows.copy() for key in infos}}
