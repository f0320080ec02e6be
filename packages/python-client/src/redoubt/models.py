"""Trained networks as batched agents."""

import copy
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .protocol import AgentSpec

Array = NDArray[Any]
#: A batched agent's `act(observations, masks, live)`.
Act = Callable[[Array, Array, Array], Any]


@dataclass(frozen=True)
class Model:
    """A function from rows of observations to rows of logits, one for each choice."""

    logits: Callable[[Array], Array]
    is_deterministic: bool

    def start(self, spec: AgentSpec, count: int, rng: np.random.Generator) -> Act:
        """Plays `count` episodes, and asks the network only about those in which it is idle."""
        timing = spec.declared["action"].get("timing")
        durations = np.array(timing["durations"]) if timing else None
        ticks_left = np.zeros(count, int)

        def act(observations: Array, masks: Array, live: Array) -> Array:
            actions = np.full(spec.actions(count)[1], timing["wait"] if timing else 0)
            idle = np.flatnonzero((ticks_left == 0) & live)
            if len(idle):
                actions[idle] = self._choose(spec, observations[idle], masks[idle], rng)
            if durations is not None:
                ticks_left[idle] = durations[actions[idle]]
                ticks_left[:] -= 1
            return actions

        return act

    def _choose(
        self, spec: AgentSpec, observations: Array, masks: Array, rng: np.random.Generator
    ) -> Array:
        logits, choices = self.logits(observations.astype(np.float32)), spec.choices(masks)
        if logits.shape != choices.shape:
            raise ValueError(
                f"the model must give {choices.shape[1]} logits a row for {spec.name}, not the"
                f" shape {logits.shape}; use the scenario and the wrappers that it was trained on"
            )
        if np.isnan(logits).any():
            raise ValueError("the model's output is NaN")
        logits = np.where(choices, logits, np.float32(-1e30))
        parts = [self._pick(logits[:, part], rng) for part in spec.choice_slices]
        return parts[0] if spec.is_discrete else np.stack(parts, axis=1)

    def _pick(self, logits: Array, rng: np.random.Generator) -> Array:
        if self.is_deterministic:
            return np.asarray(logits.argmax(axis=1))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True)).cumsum(axis=1, dtype=np.float64)
        return np.asarray((odds > rng.random((len(odds), 1)) * odds[:, -1:]).argmax(axis=1))


def _relu(values: Array) -> Array:
    return np.asarray(np.maximum(values, 0))


def _flatten(values: Array) -> Array:
    return values.reshape(len(values), -1)


@dataclass(frozen=True)
class _Linear:
    weights: Array
    bias: Array | float

    def __call__(self, values: Array) -> Array:
        if values.shape[-1] != len(self.weights):
            raise ValueError(
                f"the model takes {len(self.weights)} numbers, not {values.shape[-1]};"
                " use the scenario and the wrappers that it was trained on"
            )
        return np.asarray(values @ self.weights + self.bias)


@dataclass(frozen=True)
class _Standardised:
    mean: Array
    deviation: Array
    limit: float

    def __call__(self, values: Array) -> Array:
        scaled = np.clip((values - self.mean) / self.deviation, -self.limit, self.limit)
        return np.asarray(scaled, np.float32)


@dataclass(frozen=True)
class _Layers:
    layers: list[Callable[[Array], Array]]

    def __call__(self, values: Array) -> Array:
        for layer in self.layers:
            values = layer(values)
        return values


@dataclass(frozen=True)
class _Torch:
    module: Any

    def __call__(self, observations: Array) -> Array:
        import torch

        with torch.inference_mode():
            return np.asarray(self.module(torch.from_numpy(observations)))


def model_of(agent: Any, is_deterministic: bool) -> Model | None:
    """For a torch module or a Stable-Baselines3 model, and otherwise None."""
    torch = sys.modules.get("torch")
    policy = getattr(agent, "policy", agent) if hasattr(agent, "learn") else agent
    if torch is None or not isinstance(policy, torch.nn.Module):
        return None
    module = _actor_of(policy, torch.nn) if hasattr(policy, "obs_to_tensor") else policy
    module = copy.deepcopy(module).cpu().float().eval()
    # With only numpy's layers, it starts in a tenth of the time that importing torch takes.
    layers = _layers_of(module, torch.nn) or [_Torch(module)]
    return Model(_Layers([*_scaling_of(agent), *layers]), is_deterministic)


def _scaling_of(agent: Any) -> list[_Standardised]:
    """What a Stable-Baselines3 model's `VecNormalize` does to the observations, if it has one."""
    env = agent.get_vec_normalize_env() if hasattr(agent, "get_vec_normalize_env") else None
    if env is None or not env.norm_obs:
        return []
    deviation = np.sqrt(env.obs_rms.var + env.epsilon)
    return [_Standardised(env.obs_rms.mean.copy(), deviation, env.clip_obs)]


def _actor_of(policy: Any, nn: Any) -> Any:
    """The part of a Stable-Baselines3 policy that gives the logits."""
    if (
        not hasattr(policy, "action_net")
        or hasattr(policy, "lstm_actor")
        or type(policy.observation_space).__name__ != "Box"
    ):
        raise TypeError(
            "a Stable-Baselines3 model must be an actor-critic with no memory, on a Box;"
            " for any other, give a function that calls its predict"
        )
    features = policy.pi_features_extractor
    if type(features).__name__ == "FlattenExtractor":
        features = nn.Flatten()
    return nn.Sequential(features, policy.mlp_extractor.policy_net, policy.action_net)


def _layers_of(module: Any, nn: Any) -> list[Any] | None:
    """The module in numpy, if it is a plain perceptron."""
    kind = type(module)
    if module._forward_hooks or module._forward_pre_hooks:
        return None
    if kind is nn.Sequential:
        parts = [_layers_of(child, nn) for child in module]
        return None if None in parts else [layer for part in parts for layer in part or ()]
    if kind is nn.Linear:
        bias = 0.0 if module.bias is None else module.bias.detach().numpy()
        return [_Linear(module.weight.detach().numpy().T.copy(), bias)]
    if kind is nn.Flatten and (module.start_dim, module.end_dim) == (1, -1):
        return [_flatten]
    layer = {nn.Tanh: np.tanh, nn.ReLU: _relu}.get(kind)
    return None if layer is None else [layer]
