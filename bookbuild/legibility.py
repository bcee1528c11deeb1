"""An IPython extension that complains of any figure whose text would be too small on a phone."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure
from matplotlib.text import Text

PHONE = 375
"""The width of a small phone's screen, in CSS pixels."""
SMALLEST_TEXT = 8.5
"""In those pixels. Text of 10 points in a figure 6 inches wide just passes."""
PIXELS_PER_INCH, POINTS_PER_INCH = 100, 72


def small_text(figure: Figure) -> str | None:
    """What is too small to read once a drawn figure has shrunk to a phone's width, if anything."""
    width = max(figure.get_figwidth(), PHONE / PIXELS_PER_INCH)
    needed = SMALLEST_TEXT * POINTS_PER_INCH * width / PHONE
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    smallest = min(texts, key=Text.get_fontsize, default=None)
    if smallest is None or smallest.get_fontsize() >= needed:
        return None
    return (
        f"{smallest.get_text()!r} is too small for a phone: it has {smallest.get_fontsize():.3g} "
        f"points, and a figure {width:.3g} inches wide needs {needed:.3g}."
    )


def load_ipython_extension(shell: Any) -> None:
    print_figure: Callable[..., Any] = FigureCanvasBase.print_figure

    @wraps(print_figure)
    def print_and_check(canvas: FigureCanvasBase, *args: Any, **options: Any) -> Any:
        printed = print_figure(canvas, *args, **options)
        if complaint := small_text(canvas.figure):
            print(complaint, file=sys.stderr)
        return printed

    FigureCanvasBase.print_figure = print_and_check
