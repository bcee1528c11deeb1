"""The progress bar that all long work shows."""

from collections.abc import Iterable, Iterator, Sized

from tqdm import tqdm


def progress(description: str, total: int | None = None) -> tqdm:
    """A bar that appears once work has lasted three seconds. ``TQDM_DISABLE=1`` hides it."""
    return tqdm(desc=description, total=total, delay=3, leave=False)


def counted[Part: Sized](parts: Iterable[Part], description: str, total: int) -> Iterator[Part]:
    """Pass `parts` on, under a bar that counts the items in them."""
    with progress(description, total) as bar:
        for part in parts:
            yield part
            bar.update(len(part))
