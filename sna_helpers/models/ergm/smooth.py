"""An ERGM's log-likelihood, estimated by fitting a curve to its simulated slopes."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from .runs import Runs, inclusion

MAX_MISFIT = 0.25
MAX_KINDS = 300

# In the units of `SmoothSurface`, in which the posterior's standard deviations are about 1.
SHARP = 2.5
WILD = 2.5


class SmoothSurface:
    """A quadratic with bends, fitted to the likelihood's slope at each anchor.

    That slope is the observed statistics less their expectation, which a run estimates without
    bias. A bend has the shape of the log-likelihood of one kind of tie, so the surface can level
    off as it must beside an empty cell. The cost grows gently with the number of coefficients.
    """

    method = "fitted to the slopes of simulations"
    schedule = ((1, 24), (1, 24), (2, 24), (4, 24), (8, 24), (8, 24))
    reach = 1.0

    def __init__(
        self, rounds: list[Runs], changes: np.ndarray, offsets: np.ndarray, trials: np.ndarray
    ) -> None:
        """A kind of tie has log-odds ``changes @ point + offsets``, and `trials` pairs."""
        rounds = rounds[1:][-3:] or rounds  # Early anchors may lie far from the posterior.
        anchors = np.concatenate([runs.anchors for runs in rounds])
        halves = np.concatenate([_halves(runs.held) - _halves(runs.free) for runs in rounds])

        # The fit is in coordinates in which the anchors form a unit ball, turned so that the
        # slopes' errors are uncorrelated. Those are largest where the networks change slowly.
        self.centre = anchors.mean(axis=0)
        root = np.linalg.qr(anchors - self.centre, mode="r").T / np.sqrt(len(anchors))
        luck = ((halves[:, 0] - halves[:, 1]) @ root / 2).clip(-WILD, WILD)
        noise, turn = np.linalg.eigh(luck.T @ luck / len(luck))
        self.trust, root = 1 / (noise + MAX_MISFIT / 5), root @ turn
        self.whiten = np.linalg.inv(root).T
        places, halves = (anchors - self.centre) @ self.whiten, halves @ root
        axes = root / np.linalg.norm(root, axis=1, keepdims=True)

        # A run that fell over a cliff, as when a small group becomes a clique, would warp the
        # whole curve. So it counts for less, and is offered a bend of its own.
        slopes = halves.mean(axis=1)
        wildness = np.linalg.norm(slopes + places, axis=1)
        wildness /= 2 * np.median(wildness)
        weights, fell = 1 / np.maximum(1, wildness), wildness > 1.5
        kinds = _Bends(changes @ root, changes @ self.centre + offsets, trials)
        self.bends = _offer_bends(kinds, axes, places[fell], -(slopes + places)[fell])
        self._tame_bends(places, slopes, weights, prior_precision=root.T @ root)
        self.fits = [self._fit(places, slopes, weights * used) for used in inclusion(len(slopes)).T]

        # The two halves of a run share the curve's error but not their luck, so the mean of
        # their product is its square. To second order, that is also the posterior covariance
        # that the curve has smoothed away, so it is given back, except where the prior sets it.
        errors = halves - self._evaluate(places, self.fits[0])[1][:, None]
        errors /= np.maximum(1, np.abs(errors @ axes.T).max(axis=2, keepdims=True) / WILD)
        errors -= errors @ root.T @ root
        lost = errors[:, 0].T @ errors[:, 1] / len(errors)
        self.misfit = (axes @ lost * axes).sum(axis=1).max()
        for _, curvature, _ in self.fits:
            curvature += (lost + lost.T) / 2 / max(1, self.misfit / MAX_MISFIT)

    def _tame_bends(
        self,
        places: np.ndarray,
        slopes: np.ndarray,
        weights: np.ndarray,
        prior_precision: np.ndarray,
    ) -> None:
        """Drop and shrink bends until the fit raises no false peak just beyond the anchors."""
        for _ in range(20):
            _, curvature, heights = self._fit(places, slopes, weights)
            wrong = (heights < 0) & (np.linalg.norm(self.bends.directions, axis=1) > SHARP)
            if wrong.any():
                self.bends = self.bends.subset(~wrong)
            elif np.linalg.eigvalsh(curvature - prior_precision).max() > 0:
                self.bends = self.bends._replace(spreads=self.bends.spreads / 2)
            else:
                break

    def _fit(self, places: np.ndarray, slopes: np.ndarray, weights: np.ndarray) -> "_Curve":
        """Least squares for the bends once a quadratic has done what it can, then for that."""
        directions, offsets, spreads = self.bends
        scale = np.sqrt(weights)[:, None]
        basis, triangle = np.linalg.qr(scale * np.column_stack([np.ones(len(places)), places]))
        turns, targets = -scale * expit(places @ directions.T + offsets), scale * slopes
        curved, trusted = (turns - basis @ (basis.T @ turns)) * spreads, directions * self.trust
        heights = spreads * np.linalg.solve(
            (curved.T @ curved) * (trusted @ directions.T) + np.eye(len(spreads)),
            (curved * (targets @ trusted.T)).sum(axis=0),
        )
        line = np.linalg.solve(triangle, basis.T @ (targets - (turns * heights) @ directions))
        # Each cross-derivative has been estimated twice, once from each of its two slopes.
        twice = line[1:] * self.trust
        return line[0], (twice + twice.T) / (self.trust + self.trust[:, None]), heights

    def _evaluate(self, places: np.ndarray, fit: "_Curve") -> tuple[np.ndarray, np.ndarray]:
        (slope, curvature, heights), (directions, offsets, _) = fit, self.bends
        log_odds, tilt = places @ directions.T + offsets, places @ curvature
        value = (places * (slope + tilt / 2)).sum(axis=1) - np.logaddexp(0, log_odds) @ heights
        return value, slope + tilt - (expit(log_odds) * heights) @ directions

    def __call__(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = (points - self.centre) @ self.whiten
        value, gradient = self._evaluate(places, self.fits[0])
        # Far beyond the anchors the curve means nothing, so a wall keeps the chains in.
        radius = np.linalg.norm(places, axis=1, keepdims=True)
        beyond = np.maximum(radius - np.sqrt(places.shape[1]) - 4, 0)
        gradient -= 3 * beyond**2 * places / radius
        return value - beyond[:, 0] ** 3, gradient @ self.whiten.T

    def left_out(self, points: np.ndarray) -> np.ndarray:
        """(point, group): the change in the log-likelihood when a group of runs is left out."""
        places = (points - self.centre) @ self.whiten
        values = np.column_stack([self._evaluate(places, fit)[0] for fit in self.fits])
        return values[:, 1:] - values[:, :1]

    def is_accurate(self, points: np.ndarray) -> bool:
        """Whether the curve misses only a small share of each coefficient's variance."""
        return bool(self.misfit <= MAX_MISFIT)


type _Curve = tuple[np.ndarray, np.ndarray, np.ndarray]


class _Bends(NamedTuple):
    """Each subtracts its height times log(1 + exp(direction . place + offset))."""

    directions: np.ndarray
    offsets: np.ndarray
    spreads: np.ndarray
    """How far from 0 each height may plausibly be."""

    def subset(self, kept: np.ndarray) -> "_Bends":
        return _Bends(*(field[kept] for field in self))


def _offer_bends(kinds: _Bends, axes: np.ndarray, brinks: np.ndarray, falls: np.ndarray) -> _Bends:
    """The pseudo-likelihood's least quadratic terms, and others that dependence calls for.

    Ties that depend on each other come and go together, so each kind is offered again, rarer
    and twice as strong. Bends along the axes let every coefficient have a skew of its own.
    A cliff runs across the way that the statistics fell, just short of where they did.
    """
    changes, offsets, trials = kinds
    skew = trials * expit(offsets) * expit(-offsets) * np.linalg.norm(changes, axis=1) ** 3
    single = kinds.subset(np.argsort(-skew)[:MAX_KINDS])
    changes, offsets, trials = single
    ones = np.ones(len(axes))
    offers = [single, _Bends(2 * changes, offsets - 2, trials)]
    offers += [_Bends(1.5 * sign * axes, -1.5 * ones, ones / 2) for sign in (1, -1)]
    offers += [_Bends(falls, 2 - (brinks * falls).sum(axis=1), np.ones(len(falls)))]
    return _Bends(*map(np.concatenate, zip(*offers, strict=True)))


def _halves(statistics: np.ndarray) -> np.ndarray:
    """(run, half, statistic): the means of the first and second halves of each run."""
    return np.stack([half.mean(axis=1) for half in np.array_split(statistics, 2, axis=1)], axis=1)
