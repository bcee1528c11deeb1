"""The Sphinx extension that ``_config.yml`` loads."""

import os
import shutil
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx_exercise.nodes import is_exercise_node
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

from . import execution, notebooks, pdf

logger = logging.getLogger(__name__)


def round_brackets() -> BracketStyle:
    return BracketStyle(left="(", right=")")


@dataclass
class RoundAuthorYear(AuthorYearReferenceStyle):
    """Citations as social scientists write them: Sampson (1968), or (Sampson, 1968)."""

    bracket_parenthetical: BracketStyle = field(default_factory=round_brackets)
    bracket_textual: BracketStyle = field(default_factory=round_brackets)


def setup(app: Sphinx) -> dict[str, Any]:
    register_plugin("sphinxcontrib.bibtex.style.referencing", "round_author_year", RoundAuthorYear)
    app.connect("config-inited", configure, priority=400)
    app.connect("env-get-outdated", execute_pages)
    app.connect("doctree-resolved", plain_exercise_titles)
    app.connect("doctree-resolved", pdf.arrange)
    app.add_post_transform(pdf.NameSliderSettings)
    app.connect("html-page-context", offer_notebooks)
    # Jupyter Book always adds the scripts for a remote kernel, and they fail on every page.
    for listener in [*chain.from_iterable(app.events.listeners.values())]:
        if listener.handler.__module__ == "sphinx_thebe":
            app.disconnect(listener.id)
    app.registry.css_files[:] = [css for css in app.registry.css_files if "thebe" not in css[0]]
    return {"parallel_read_safe": True}


def configure(app: Sphinx, config: Config) -> None:
    """Fill in the settings that cannot be written down in advance."""
    root = Path(app.srcdir)
    # A new cache folder is a changed setting, which makes Sphinx read every page again.
    reader = {"cache": str(execution.cache_folder(root))}
    config.nb_custom_formats = {".md": ("bookbuild.execution.read", reader, False)}
    config.html_baseurl = os.environ.get("BOOK_URL", "")
    if repository := _repository():
        config.html_theme_options |= {"repository_url": repository, "use_repository_button": True}


def execute_pages(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> list[str]:
    """Bring every page's outputs up to date, and have Sphinx read those that were not."""
    cache = _cache(app)
    for other in set(cache.parent.glob("*")) - {cache}:
        shutil.rmtree(other)
    names = {Path(env.doc2path(name)): name for name in sorted(env.found_docs)}
    executed = []
    for page, seconds, faults in execution.execute(list(names), cache):
        logger.info(f"Executed {names[page]} in {seconds:.0f} CPU seconds")
        for fault in faults[:12]:
            logger.warning(fault, location=names[page])
        executed.append(names[page])
    return executed


def plain_exercise_titles(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Write "Exercise 2.1 Hubs (easy)", without the second pair of brackets."""
    for exercise in tree.findall(is_exercise_node):
        title = exercise[0]
        if " (" in title.children:
            title[title.children.index(" (")] = nodes.Text(" ")
            title.pop()


def offer_notebooks(app: Sphinx, page: str, template: str, context: dict, tree: Any) -> None:
    """Write both notebooks of a chapter, and link to them under its title."""
    name = page.rpartition("/")[2]
    if not name[:2].isdigit():
        return
    source = execution.read(Path(app.env.doc2path(page)).read_text("utf-8"), _cache(app))
    site = app.config.html_baseurl.rstrip("/")
    addresses = {"page": site and f"{site}/{page}.html", "repository": _repository()}
    links = []
    for edition, solutions in notebooks.EDITIONS.items():
        notebook = notebooks.export(context["body"], source, solutions=solutions, **addresses)
        file = f"notebooks/{edition}/{name}.ipynb"
        (app.outdir / file).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, app.outdir / file)
        links.append(
            f'<a href="{context["pathto"](file, 1)}" download>{edition.replace("-", " ")}</a>'
        )
    offer = f'<p class="notebook-links">Download as a notebook, {" or ".join(links)}.</p>'
    context["body"] = context["body"].replace("</h1>", f"</h1>{offer}", 1)


def _repository() -> str:
    """The repository's address, which only GitHub Actions knows."""
    server, name = os.environ.get("GITHUB_SERVER_URL"), os.environ.get("GITHUB_REPOSITORY")
    return f"{server}/{name}" if server and name else ""


def _cache(app: Sphinx) -> Path:
    return Path(app.config.nb_custom_formats[".md"][1]["cache"])
