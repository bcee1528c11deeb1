"""Arrows and names. Both are sized in points, so they are placed when the figure is drawn."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

NAME_SIZE = 10
"""In points: the least that a phone shows legibly in a figure 6 inches wide."""
HEAD_COLOR = "#5A6169"
MOST_TIES_AVOIDED = 500
COMPASS = np.exp(2j * np.pi * np.arange(16) / 16)


class NodeArtist(Artist):
    """Something drawn around nodes at `xy`, whose `radii` are in points."""

    def __init__(self, xy: np.ndarray, radii: np.ndarray, ties: np.ndarray) -> None:
        super().__init__()
        self.xy, self.radii, self.ties = xy, radii, ties
        self.set_in_layout(False)

    def on_page(self, renderer: RendererBase) -> tuple[np.ndarray, np.ndarray, float]:
        """The nodes' centres and radii in pixels, and the pixels in a point."""
        point = np.asarray(renderer.points_to_pixels(1.0)).item()
        return self.get_transform().transform(self.xy), self.radii * point, point

    def short_of_receivers(self, renderer: RendererBase, gap: float) -> np.ndarray:
        """The spot on each tie, in pixels, that is `gap` points from its receiver's rim."""
        centres, radii, point = self.on_page(renderer)
        senders, receivers = self.ties.T
        spans = centres[receivers] - centres[senders]
        along = spans / np.maximum(np.linalg.norm(spans, axis=1, keepdims=True), 1e-9)
        return centres[receivers] - along * (radii[receivers, None] + gap * point)


class Arrowheads(NodeArtist):
    """A head for each tie, touching the rim of its receiver."""

    def __init__(self, xy: np.ndarray, radii: np.ndarray, ties: np.ndarray, length: float) -> None:
        super().__init__(xy, radii, ties)
        self.length = length

    def triangles(self, renderer: RendererBase) -> np.ndarray:
        """The tip and the two barbs of each head, in pixels."""
        tips = self.short_of_receivers(renderer, 0.5)
        bases = self.short_of_receivers(renderer, 0.5 + self.length)
        side = 0.3 * (tips - bases)[:, ::-1] * (1, -1)
        return np.stack([tips, bases + side, bases - side], axis=1)

    def draw(self, renderer: RendererBase) -> None:
        heads = PolyCollection(list(self.triangles(renderer)), facecolors=HEAD_COLOR, linewidths=0)
        heads.set(figure=self.figure, transform=IdentityTransform())
        heads.draw(renderer)


class Names(NodeArtist):
    """Each name beside its node, on the side where it hides least."""

    def __init__(
        self, xy: np.ndarray, radii: np.ndarray, ties: np.ndarray, names: dict[int, str]
    ) -> None:
        super().__init__(xy, radii, ties[:MOST_TIES_AVOIDED])
        halo = [withStroke(linewidth=2.5, foreground="white")]
        self.texts = {
            node: Text(text=name, size=NAME_SIZE, ha="center", va="center", path_effects=halo)
            for node, name in names.items()
        }

    def get_children(self) -> list[Artist]:
        return list(self.texts.values())

    def draw(self, renderer: RendererBase) -> None:
        centres, radii, point = self.on_page(renderer)
        for text in self.texts.values():
            text.set(figure=self.figure, transform=IdentityTransform())
        extents = [text.get_window_extent(renderer).size for text in self.texts.values()]
        halves = np.array(extents) / 2 + np.array([1.5, 0.3]) * point
        named = list(self.texts)
        spots = _spots(centres[named], radii[named] + point, halves)

        # What a spot costs whatever the other names do: the nodes and ties it hides, and spill.
        spans = halves[:, None, None]
        hidden = _overlap(spots[:, :, None], spans, centres, radii[:, None] + 2 * point).sum(2)
        senders, receivers = self.ties.T
        lines = np.linspace(centres[senders], centres[receivers], 20).reshape(-1, 2)
        # The end of a tie counts for more than its middle, since that is where its head is.
        heads = self.short_of_receivers(renderer, 4)
        marks = np.concatenate([lines, heads])
        weights = np.repeat([point, 2.5 * point], [len(lines), len(heads)])[:, None]
        crossed = [
            _overlap(own[:, None], half, marks, weights).sum(1)
            for own, half in zip(spots, halves, strict=True)
        ]
        frame = self.axes.bbox.get_points()  # type: ignore[union-attr]
        inside = _overlap(spots, halves[:, None], frame.mean(0), np.ptp(frame, axis=0) / 2)
        cost = 3 * hidden + 0.6 * np.array(crossed) - 3 * inside

        for text, spot in zip(self.texts.values(), _choose(spots, halves, cost), strict=True):
            text.set_position(spot)
            text.draw(renderer)


def _spots(centres: np.ndarray, radii: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """(name, direction, 2): the centres of boxes that just touch each node."""
    directions = np.column_stack([COMPASS.real, COMPASS.imag])
    to_corner = np.clip(directions * 1.5, -1, 1)
    return centres[:, None] + radii[:, None, None] * directions + halves[:, None] * to_corner


def _choose(spots: np.ndarray, halves: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """Let each name in turn move to its cheapest spot, given where the others stand."""
    chosen = spots[np.arange(len(spots)), cost.argmin(1)]
    for _ in range(4):
        for name, own in enumerate(spots):
            clashes = _overlap(own[:, None], halves[name], chosen, halves)
            clashes[:, name] = 0
            chosen[name] = own[(cost[name] + 20 * clashes.sum(1)).argmin()]
    return chosen


def _overlap(
    a: np.ndarray, half_a: np.ndarray, b: np.ndarray, half_b: np.ndarray | float
) -> np.ndarray:
    """The area shared by boxes, each given by its centre and half its width and height."""
    sides = np.minimum(a + half_a, b + half_b) - np.maximum(a - half_a, b - half_b)
    return np.clip(sides, 0, None).prod(-1)
