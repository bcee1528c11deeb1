"""A chapter as a notebook that reads well anywhere, with its solutions or without.

The prose is taken from the built page, where Sphinx has already filled in the computed numbers,
the citations and the references. The code is taken from the source.
"""

import json
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter
from myst_nb.ext.glue import GLUE_PREFIX
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .execution import code_cells

EDITIONS = {"with-solutions": True, "without-solutions": False}
FOLDED = {"jupyter": {"source_hidden": True}}
PYTHON = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
CHECKER = Path(__file__).with_name("self_check.py")


class PlainMarkdown(MarkdownConverter):
    """HTML as Markdown that Jupyter renders. Links lead to the published `page`, if any."""

    def __init__(self, page: str) -> None:
        super().__init__(heading_style="atx", bullets="-", wrap=True, wrap_width=None)
        self.page = page

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return super().escape(text, parent_tags).replace("$", r"\$").replace("<", "&lt;")

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "headerlink" in _classes(el):
            return ""
        address = urljoin(self.page, str(el.get("href", "")))
        return f"[{text}]({address})" if "://" in address else text

    def convert_span(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "math" not in _classes(el):
            return text
        tex = " ".join(el.get_text()[2:-2].split())
        return "${}$".format(tex.replace("|", r"\vert ") if "table" in parent_tags else tex)

    def convert_div(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "math" in _classes(el):
            tex = "".join(el.find_all(string=True, recursive=False)).strip()[2:-2].strip()
            # Sphinx wraps an equation of several lines in `split`, which takes no number.
            tex = tex.replace("{split}", "{aligned}")
            number = el.select_one(".eqno")
            tag = rf" \qquad {number.get_text().rstrip('#')}" if number else ""
            return f"\n\n$$\n{tex}{tag}\n$$\n\n"
        if "admonition" in _classes(el) and "exercise" not in _classes(el):
            return self.convert_blockquote(el, text, parent_tags)
        return super().convert_div(el, text, parent_tags)

    def convert_p(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "admonition-title" in _classes(el):
            title = " ".join(text.split())
            text = f"### {title}" if "exercise" in _classes(el.parent) else f"**{title}**"
        return super().convert_p(el, text, parent_tags)


def export(
    body: str, source: NotebookNode, *, solutions: bool, page: str = "", repository: str = ""
) -> NotebookNode:
    """Make the notebook of a chapter from its HTML `body` and its executed `source`."""
    soup = BeautifulSoup(body, "html.parser")
    shown = [c for c in code_cells(source) if "remove-cell" not in c.metadata.get("tags", [])]
    for box, cell in zip(soup.select("div.cell"), shown, strict=True):
        box["source"] = cell.source
    answers = _answers(soup, source)
    for name in answers:
        _exercises(soup)[name]["check"] = name
    if not solutions:
        for solution in soup.select(".solution"):
            solution.decompose()

    cells = _cells(_blocks(soup), PlainMarkdown(page), solutions)
    cells.insert(1, new_markdown_cell(_how_to_run(repository)))
    if answers and not solutions:
        key = b64encode(json.dumps(answers).encode()).decode()
        checker = CHECKER.read_text("utf-8").replace('ANSWERS = ""', f'ANSWERS = "{key}"').strip()
        cells.insert(2, new_code_cell(checker, metadata=FOLDED))
    if works := {link["title"] for link in soup.select(".bibtex-citation a[title]")}:
        cells.append(new_markdown_cell("\n\n".join(["## References", *sorted(map(str, works))])))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # random by default, and then no two builds are alike
    return new_notebook(cells=cells, metadata=PYTHON)


def _blocks(parent: Tag) -> Iterator[Tag]:
    """The page's paragraphs, headings and cells, in order and out of their sections."""
    for child in parent.find_all(recursive=False):
        if child.name == "section" or "solution" in _classes(child):
            yield from _blocks(child)
        else:
            yield child


def _cells(blocks: Iterator[Tag], markdown: PlainMarkdown, solutions: bool) -> list[NotebookNode]:
    cells: list[NotebookNode] = []

    def write(block: Tag, new_cell: bool = False) -> None:
        text = markdown.convert(str(block)).strip()
        if text and (new_cell or not cells or cells[-1].cell_type == "code"):
            cells.append(new_markdown_cell(text))
        elif text:
            cells[-1].source += f"\n\n{text}"

    for block in blocks:
        if block.has_attr("source"):
            cells.append(_code(block))
            for caption in block.select("figcaption"):
                caption.select(".caption-number")[0].name = "strong"
                write(caption)
        elif "exercise" in _classes(block):
            write(block, new_cell=True)
            if not solutions:
                cells.append(new_code_cell(_workspace(block)))
        else:
            write(block, new_cell=block.name == "h2")
    return cells


def _code(box: Tag) -> NotebookNode:
    if "tag_hide-input" not in _classes(box):
        return new_code_cell(box["source"])
    # JupyterLab shows the first line of a folded cell.
    figure = box.select_one(".caption-number")
    purpose = f" for {figure.text.strip()}" if figure else ""
    hint = f"# Run this cell{purpose}. Click to see the code."
    return new_code_cell(f"{hint}\n{box['source']}", metadata=FOLDED)


def _workspace(exercise: Tag) -> str:
    check = f'\n\nanswer = None\ncheck_answer("{exercise.get("check")}", answer)'
    return "# Your work here." + check * exercise.has_attr("check")


def _exercises(soup: Tag) -> dict[str, Tag]:
    """The exercises by their printed names, such as "Exercise 2.1"."""
    return {box.select(".caption-number")[0].text.strip(): box for box in soup.select(".exercise")}


def _answers(soup: Tag, source: NotebookNode) -> dict[str, list[float]]:
    """The answer and its tolerance for each exercise whose solution glues them."""
    glued = {
        output.metadata.scrapbook.name: output.data[GLUE_PREFIX + "text/plain"]
        for cell in code_cells(source)
        for output in cell.outputs
        if "scrapbook" in output.get("metadata", {})
    }
    return {
        name: [float(glued[f"{key}-{box['id']}"]) for key in ("answer", "tolerance")]
        for name, box in _exercises(soup).items()
        if f"answer-{box['id']}" in glued
    }


def _how_to_run(repository: str) -> str:
    install = (
        f"run `%pip install git+{repository}` in a cell of its own"
        if repository
        else 'see the book\'s appendix "Setting up"'
    )
    return (
        f"> Run the cells in order. They need the package `sna_helpers`: to install it, {install}. "
        "The numbers in the text come from the book's own run, so those that rest on random "
        "draws may differ a little from yours."
    )


def _classes(element: Any) -> list[str]:
    return element.get("class", [])
