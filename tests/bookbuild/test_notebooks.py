import re

import nbformat
import pytest

from bookbuild import execution
from bookbuild.notebooks import EDITIONS, PlainMarkdown


def read(site, edition):
    return nbformat.read(site / "notebooks" / edition / "01-sample.ipynb", as_version=4)


def text(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_prose_is_plain_markdown_with_everything_filled_in(site, edition):
    notebook = read(site, edition)
    nbformat.validate(notebook)
    unlinked = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text(notebook))
    assert "Nemmers *et al.* (2019) found 76 ties, or 24.8% of all pairs (Figure 1.1)." in unlinked
    assert r"sums $y_{ij}$ for *each* node" in unlinked
    assert r"\boldsymbol{k} < n \qquad (1.1)" in unlinked
    assert r"It costs \$5" in unlinked
    assert "**Figure 1.1** The $n = 18$ websites" in unlinked
    assert "A Novitiate in a Period of Change" in notebook.cells[-1].source
    assert not re.search(r"glue|myst|\}`|```\{|:label:", unlinked)


def test_a_folded_cell_says_what_it_is_for(site):
    folded = [cell for cell in read(site, "with-solutions").cells if "jupyter" in cell.metadata]
    assert [cell.source.splitlines()[0] for cell in folded] == [
        f"# Run this cell for Figure 1.{number}. Click to see the code." for number in (1, 2)
    ]


def test_addresses_come_from_the_environment(site):
    written = text(read(site, "with-solutions"))
    assert "%pip install git+https://github.com/OWNER/REPO" in written
    assert "(https://example.org/site/book/01-sample.html#term-tie)" in written


def test_a_link_with_nowhere_to_go_becomes_its_text():
    assert PlainMarkdown(page="").convert('<a href="../glossary.html#tie">ties</a>') == "ties"


def test_the_edition_with_solutions_runs_and_gives_the_answer(site):
    notebook = read(site, "with-solutions")
    execution.run(notebook)
    assert execution.faults(notebook) == []
    *_, slider, solution, _ = execution.code_cells(notebook)
    assert "application/vnd.jupyter.widget-view+json" in slider.outputs[0].data
    assert len(slider.outputs) == 1
    assert float(solution.outputs[0].data["text/plain"]) == 76 / 18


def test_the_other_edition_runs_and_checks_answers_without_showing_them(site):
    notebook = read(site, "without-solutions")
    assert not re.search(r"Solution|Divide the ties|mean_degree|4\.22", text(notebook))
    attempts = 'check_answer("Exercise 1.1", 4.22); check_answer("Exercise 1.1", 4.2)'
    notebook.cells.append(nbformat.v4.new_code_cell(attempts))
    execution.run(notebook)
    assert execution.faults(notebook) == []
    printed = "".join(
        out.get("text", "") for cell in notebook.cells for out in cell.get("outputs", [])
    )
    assert re.findall(r"1\.1: (\w+)", printed) == ["replace", "correct", "not"]
