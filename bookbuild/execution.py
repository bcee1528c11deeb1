"""Running the pages' code, and keeping the outputs for as long as they can be trusted.

Jupyter Book's own cache runs one page at a time, runs it again when a caption changes, and does
not run it again when the package does.
"""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import nbformat
from myst_nb.core.read import read_myst_markdown_notebook
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

INPUTS = ["sna_helpers/**/*", "data/**/*.csv", "requirements.txt"]
KERNEL = Config({"KernelManager": {"transport_encryption": "auto"}})
QUIET_KERNEL = {"TQDM_DISABLE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def cache_folder(root: Path) -> Path:
    """Where outputs are kept. Its name changes with everything that a page's code depends on."""
    files = [file for pattern in INPUTS for file in root.glob(pattern)]
    sources = [file for file in files if file.is_file() and "__pycache__" not in file.parts]
    return root / "_build" / "executed" / _digest(sources, root)


def kernel_folder() -> Path:
    """Where numba should keep compiled code. Left alone, it misses edits to a kernel's callees."""
    root = Path(__file__).parents[1]
    kernels = [file for file in root.glob("sna_helpers/**/*.py") if b"numba" in file.read_bytes()]
    return root / "_build" / "kernels" / _digest([*kernels, root / "requirements.txt"], root)


def read(text: str, cache: str | Path) -> NotebookNode:
    """A page as a notebook, with the outputs that `execute` has kept. Sphinx reads pages so."""
    notebook = read_myst_markdown_notebook(text, add_source_map=True)
    if cells := code_cells(notebook):
        kept = json.loads(_outputs_file(notebook, Path(cache)).read_text("utf-8"))
        for cell, outputs in zip(cells, kept, strict=True):
            cell.outputs = nbformat.from_dict(outputs)
        notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    return notebook


def execute(pages: list[Path], cache: Path) -> Iterator[tuple[Path, float, list[str]]]:
    """Run the pages that need it. Yield each with its CPU seconds and whatever went wrong."""
    stale = [page for page in pages if _is_stale(page, cache)]
    cache.mkdir(parents=True, exist_ok=True)
    with workers() as pool:
        yield from pool.map(_execute_page, stale, [cache] * len(stale))


def workers() -> ProcessPoolExecutor:
    """A process a core, each started only if it is needed."""
    return ProcessPoolExecutor(min(os.cpu_count() or 1, 4), get_context("spawn"))


def run(notebook: NotebookNode, *arguments: str, **environment: str) -> None:
    """Run every cell, in an empty folder and a new kernel that is started with `arguments`."""
    import_module("matplotlib.font_manager")  # its first import ever warns: not in a page, then
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, config=KERNEL, timeout=900, allow_errors=True)
        client.extra_arguments = list(arguments)
        client.execute(cwd=folder, env=os.environ | QUIET_KERNEL | environment)


def faults(notebook: NotebookNode) -> list[str]:
    """The errors and warnings in a notebook's outputs, each under the cell that gave it."""
    found = []
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if output.output_type == "error" or output.get("name") == "stderr":
                message = output.get("text") or "\n".join(output.traceback)
                plain = without_color(message)
                found.append(f"in the cell that starts\n{cell.source[:120]}\n...\n{plain[-1500:]}")
    return found


def without_color(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _digest(files: list[Path], root: Path) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.relative_to(root).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def _outputs_file(notebook: NotebookNode, cache: Path) -> Path:
    code = json.dumps([cell.source for cell in code_cells(notebook)])
    return cache / f"{hashlib.sha256(code.encode()).hexdigest()[:16]}.json"


def _is_stale(page: Path, cache: Path) -> bool:
    try:
        return bool(faults(read(page.read_text("utf-8"), cache)))
    except FileNotFoundError:
        return True


def _execute_page(page: Path, cache: Path) -> tuple[Path, float, list[str]]:
    notebook = read_myst_markdown_notebook(page.read_text("utf-8"))
    before = sum(os.times()[2:4])
    environment = {"SNA_STATIC_FIGURES": "1", "NUMBA_CACHE_DIR": str(kernel_folder())}
    run(notebook, "--ext=bookbuild.legibility", **environment)
    seconds = sum(os.times()[2:4]) - before

    # Written whole or not at all, so that an interrupted build leaves nothing half made.
    partial = cache / f"{os.getpid()}.partial"
    partial.write_text(json.dumps([cell.outputs for cell in code_cells(notebook)]), "utf-8")
    partial.replace(_outputs_file(notebook, cache))
    return page, seconds, faults(notebook)
