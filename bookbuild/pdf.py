"""Rearranging the book for print."""

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform


class NameSliderSettings(SphinxPostTransform):
    """A slider prints as one frame, so its caption says which."""

    formats = ("latex",)
    default_priority = 3  # before myst-nb throws away the HTML

    def run(self, **options: object) -> None:
        for figure in self.document.findall(nodes.figure):
            html = "".join(raw.astext() for raw in figure.findall(nodes.raw))
            for label in BeautifulSoup(html, "html.parser").select(".explorable label"):
                control, value = label.stripped_strings
                note = f" (Printed with the slider for {control} at {value}.)"
                figure.next_node(nodes.caption).append(nodes.Text(note))


def arrange(app: Sphinx, book: nodes.document, root: str) -> None:
    """Give the PDF the site's parts and chapter numbers, and leave out the folded code."""
    if app.builder.format != "latex":
        return
    for cell in list(book.findall(nodes.container)):
        if "cell_input" in cell["classes"] and "tag_hide-input" in cell.parent["classes"]:
            cell.parent.remove(cell)
    _number_exercise_links(app, book)
    for table in list(book.findall(nodes.table)):
        _fit_table(table)
    front = book.next_node(nodes.section)
    parts = [box for box in book.findall(nodes.compound) if "toctree-wrapper" in box["classes"]]
    for part in parts:
        part.parent.remove(part)
    # LaTeX would make numbered chapters of the front page's sections.
    for section in reversed(list(front.findall(nodes.section, include_self=False))):
        heading = nodes.rubric("", "", *section[0].children)
        section.replace_self([heading, *section[1:]])
    front.insert(1, _latex(r"\chapter*{Preface}\markboth{Preface}{Preface}"))

    for part, contents in zip(parts, app.config.external_site_map.root.subtrees, strict=True):
        title = contents.caption.split(". ")[-1]  # LaTeX writes "Part II" itself
        front += _latex(rf"\part{{{title}}}" if contents.numbered else r"\bookappendices")
        front += part


def _number_exercise_links(app: Sphinx, book: nodes.document) -> None:
    """LaTeX has no counter for exercises, so it would print a link to one as "Exercise ??"."""
    for link in list(book.findall(addnodes.number_reference)):
        page, _, label = link.get("refuri", "").removeprefix("%").partition("#")
        if number := app.env.toc_fignumbers.get(page, {}).get("exercise", {}).get(label):
            title = f"Exercise {'.'.join(map(str, number))}"
            link.replace_self(
                nodes.raw("", rf"\hyperref[exercise:{label}]{{{title}}}", format="latex")
            )


def _fit_table(table: nodes.table) -> None:
    """Let a table run on over pages, and share the width among its columns by what they hold."""
    rows = [[cell.astext() for cell in row] for row in table.findall(nodes.row)]
    widths = []
    for column in zip(*rows, strict=True):
        longest_word = max(map(len, " ".join(column).split()), default=0)
        widths.append(round(max(min(longest_word, 22), 2.5 * max(map(len, column)) ** 0.5)) + 3)
    columns = (rf">{{\raggedright\arraybackslash}}\X{{{w}}}{{{sum(widths)}}}" for w in widths)
    table["classes"].append("longtable")
    table.replace_self([addnodes.tabular_col_spec(spec="".join(columns)), table.deepcopy()])


def _latex(code: str) -> nodes.raw:
    return nodes.raw("", f"\n{code}\n", format="latex")
