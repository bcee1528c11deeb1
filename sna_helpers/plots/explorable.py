"""A figure with one slider: live under a kernel, and drawn in advance for a web page."""

import os
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from html import escape
from io import BytesIO
from numbers import Real
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

from ..errors import unknown

MAX_FRAMES = 12
STATIC = "SNA_STATIC_FIGURES"
"""The environment variable that the book's build sets, since its pages have no kernel."""

SHOW_FRAME = (
    "const box = this.closest('.explorable'), frames = box.querySelectorAll('img');"
    "frames.forEach((frame, index) => frame.hidden = index != this.value);"
    "box.querySelector('output').value = this.ariaValueText = frames[this.value].dataset.value"
)


@dataclass(frozen=True)
class Frame:
    """The picture for one value of the control."""

    value: str
    alt: str
    png: str
    width: int

    def html(self, hidden: bool = False) -> str:
        return (
            f'<img src="data:image/png;base64,{self.png}" alt="{escape(self.alt)}" '
            f'data-value="{escape(self.value)}" width="{self.width}" style="max-width: 100%"'
            f"{' hidden' * hidden}>"
        )


@dataclass(frozen=True, repr=False)
class Flipbook:
    """Every frame behind a plain range input. Where HTML cannot go, the first frame shown."""

    control: str
    frames: list[Frame]
    start: int

    def __repr__(self) -> str:
        return self.frames[self.start].alt

    def _repr_png_(self) -> tuple[str, dict[str, int]]:
        return self.frames[self.start].png, {"width": self.frames[self.start].width}

    def _repr_html_(self) -> str:
        value = escape(self.frames[self.start].value)
        images = "".join(frame.html(i != self.start) for i, frame in enumerate(self.frames))
        return (
            f'<div class="explorable"><label><span>{escape(self.control)}</span> '
            f'<input type="range" min="0" max="{len(self.frames) - 1}" value="{self.start}" '
            f'aria-valuetext="{value}" autocomplete="off" oninput="{escape(SHOW_FRAME)}"> '
            f"<output>{value}</output></label>{images}</div>"
        )


def explore(
    draw: Callable[[Any], Figure],
    *,
    alt: str | Callable[[Any], str],
    start: Any = None,
    **control: Iterable[Any],
) -> ipywidgets.VBox | Flipbook:
    """Put a slider on a figure. Make this call the last line of a notebook cell.

    In a notebook each picture is drawn when the slider first reaches it. In the published book
    all are drawn in advance, so the slider needs neither Python nor a connection.

    Parameters
    ----------
    draw
        A function that takes one value and returns a matplotlib Figure.
    alt
        What the picture shows, for a reader who cannot see it: text in which ``{}`` stands for
        the value, or a function of the value.
    start
        The value shown first, and in print. By default, the first one.
    **control
        The slider's name and its 2 to 12 values, such as ``damping=[0.5, 0.85]``.

    Returns
    -------
    object
        Something for the notebook to display.

    Examples
    --------
    >>> from sna_helpers import draw_network, load
    >>> def draw(wave):
    ...     return draw_network(load(f"sampson_wave{wave}")).figure
    >>> slider = explore(draw, wave=[1, 2], alt="Who liked whom in wave {}.")
    """
    if len(control) != 1:
        raise ValueError("explore takes exactly one control, such as damping=[0.5, 0.85].")
    [(name, given)] = control.items()
    values = list(given)
    if not 2 <= len(values) <= MAX_FRAMES:
        raise ValueError(f"{name} needs 2 to {MAX_FRAMES} values, not {len(values)}.")
    if start is not None and start not in values:
        raise unknown("start", start, values)
    first = 0 if start is None else values.index(start)
    title = name.replace("_", " ")

    @cache
    def frame(index: int) -> Frame:
        value = values[index]
        text = alt(value) if callable(alt) else alt.format(value, **{name: value})
        return Frame(_spell(value), text, *_photograph(draw(value)))

    if os.environ.get(STATIC):
        return Flipbook(title, [frame(index) for index in range(len(values))], first)
    options = [(_spell(value), index) for index, value in enumerate(values)]
    slider = ipywidgets.SelectionSlider(options=options, value=first, description=title)
    slider.style.description_width = "initial"
    slider.layout = {"width": f"{frame(first).width}px", "max_width": "95%"}
    picture = ipywidgets.HTML(frame(first).html())
    slider.observe(lambda change: picture.set_trait("value", frame(change.new).html()), "value")
    return ipywidgets.VBox([slider, picture])


def _spell(value: Any) -> str:
    return f"{float(value):,.6g}" if isinstance(value, Real) and value % 1 else str(value)


def _photograph(figure: Figure) -> tuple[str, int]:
    """Close a figure, and return it as a base64 PNG with its width on the page in pixels."""
    if not isinstance(figure, Figure):
        raise TypeError(f"draw must return a matplotlib Figure, not {type(figure).__name__}.")
    full, small = BytesIO(), BytesIO()
    figure.savefig(full, format="png", dpi=170, pil_kwargs={"compress_level": 0})
    plt.close(figure)
    # A palette of 256 colours looks the same at a third of the weight.
    Image.open(full).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(small, "png")
    return b64encode(small.getvalue()).decode(), round(100 * figure.get_figwidth())
