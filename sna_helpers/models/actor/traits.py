"""The unobserved traits that a formula gives each actor, and their priors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import xarray as xr

from ...formula.specification import Specification
from ...network import Network

EFFECT_SCALE = 1.5
POSITION_SCALE = 2.5
CORRELATION_SHAPE = 2.0
"""(1 + correlation) / 2 is Beta with both shapes equal to this, which leans gently towards 0."""

ENDS = {"sender": (1.0, 0.0), "receiver": (0.0, 1.0), "sociality": (1.0, 1.0)}
"""How much of an effect counts when its actor sends a tie, and when the actor receives one."""


@dataclass(frozen=True)
class Traits:
    """Each trait is normal around 0, with a standard deviation that is itself half-normal."""

    effects: tuple[str, ...]
    """Keys of `ENDS`. If there are two, they are correlated."""
    dimensions: int
    """Of the positions; 0 if there are none."""

    @classmethod
    def of(cls, specification: Specification) -> Self:
        """The traits that a formula asks for."""
        terms = {effect.name: effect.dimensions for effect in specification.actor_effects}
        effects = tuple(name for name in ENDS if f"r{name}" in terms)
        if "sociality" in effects and len(effects) > 1:
            raise ValueError(
                "rsociality is a sender effect and a receiver effect that are equal, so it "
                f"cannot be told apart from r{effects[0]}. Use rsociality alone, or "
                "rsender + rreceiver, whose correlation is estimated."
            )
        # Correlated effects mix well if the one about which the ties say more comes first.
        ties = specification.network.ties
        if ties.sum(axis=0).var() > ties.sum(axis=1).var():
            effects = effects[::-1]
        return cls(effects, terms.get("euclidean", 0))

    @property
    def correlated(self) -> bool:
        """Whether there is a correlation between effects to estimate."""
        return len(self.effects) == 2

    @property
    def scales(self) -> dict[str, float]:
        """The scale of the half-normal prior of each standard deviation."""
        scales = {f"{effect}_sd": EFFECT_SCALE for effect in self.effects}
        return scales | ({"position_sd": POSITION_SCALE} if self.dimensions else {})

    @property
    def parameters(self) -> list[str]:
        """The single numbers that describe the traits."""
        return [*self.scales, *(["effect_correlation"] if self.correlated else [])]

    @property
    def sd_of_row(self) -> np.ndarray:
        """Which standard deviation governs each effect, and then each axis of the positions."""
        count = len(self.effects)
        return np.minimum(np.arange(count + self.dimensions), count)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a summary should say of these priors."""
        scales = ", ".join(f"{name} {scale:g}" for name, scale in sorted(self.scales.items()))
        return (f"Half-normal priors, with scales: {scales}.",) if scales else ()

    def draw(self, draws: int, nodes: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        """Prior draws of the `parameters`, and of the traits as (draw, row, node)."""
        sds = np.abs(rng.normal(0, list(self.scales.values()), (draws, len(self.scales))))
        standard = rng.standard_normal((draws, len(self.sd_of_row), nodes))
        parameters = sds
        if self.correlated:
            r = 2 * rng.beta(CORRELATION_SHAPE, CORRELATION_SHAPE, (draws, 1)) - 1
            standard[:, 1] = r * standard[:, 0] + np.sqrt(1 - r**2) * standard[:, 1]
            parameters = np.hstack([sds, r])
        return parameters, standard * sds[:, self.sd_of_row, None]

    def label(self, network: Network, parameters: np.ndarray, values: np.ndarray) -> xr.Dataset:
        """Name the draws of the `parameters` and the traits, which begin with (chain, draw)."""
        sample, draws = ("chain", "draw"), xr.Dataset()
        for at, name in enumerate(self.parameters):
            draws[name] = sample, parameters[..., at]
        for row, effect in enumerate(self.effects):
            draws[f"{effect}_effect"] = (*sample, "node"), values[:, :, row]
        if self.dimensions:
            positions = values[:, :, len(self.effects) :].swapaxes(2, 3)
            draws["position"] = (*sample, "node", "axis"), positions
            draws.coords["axis"] = range(self.dimensions)
        return draws.assign_coords(node=network.labels) if self.scales else draws
