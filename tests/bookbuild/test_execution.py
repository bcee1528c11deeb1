import re

from bookbuild import execution
from bookbuild.preview import build, make_small_book, points_elsewhere

HEADER = "---\nkernelspec: {display_name: Python 3, name: python3}\n---\n# Title\n"


def write_page(file, code, prose=""):
    file.write_text(f"{HEADER}\n{prose}\n\n```{{code-cell}}\n{code}\n```\n", "utf-8")
    return file


def test_only_a_page_whose_code_changed_runs_again(tmp_path):
    pages = [write_page(tmp_path / "a.md", "1 + 1"), write_page(tmp_path / "b.md", "2 + 2")]

    def executed():
        return [page.name for page, _, _ in execution.execute(pages, tmp_path / "cache")]

    assert executed() == ["a.md", "b.md"]
    write_page(pages[0], "1 + 1", prose="New words.")
    write_page(pages[1], "2 + 3")
    assert executed() == ["b.md"]
    results = [execution.read(page.read_text(), tmp_path / "cache").cells[-1] for page in pages]
    assert [cell.outputs[0].data["text/plain"] for cell in results] == ["2", "5"]


def test_a_warning_is_a_fault_and_is_never_kept(tmp_path):
    page = write_page(tmp_path / "a.md", "import warnings; warnings.warn('Careful')")
    for _ in range(2):
        [(_, _, [fault])] = execution.execute([page], tmp_path / "cache")
        assert "UserWarning: Careful" in fault


def test_the_cache_follows_the_package_the_data_and_the_pins(tmp_path):
    inputs = ["sna_helpers/a.py", "sna_helpers/b/page.html", "data/c/edges.csv", "requirements.txt"]
    for name in [*inputs, "sna_helpers/__pycache__/a.pyc", "book/index.md"]:
        before = execution.cache_folder(tmp_path)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("new")
        assert (execution.cache_folder(tmp_path) != before) == (name in inputs)


def test_a_change_to_the_package_reaches_the_page_or_stops_the_build(tmp_path):
    book, module = tmp_path / "book", tmp_path / "book" / "sna_helpers" / "number.py"
    page = write_page(tmp_path / "page.md", f"exec(open({str(module)!r}).read())")
    make_small_book(page, book)
    module.parent.mkdir()
    for number in [111, 222]:
        module.write_text(f"print('value', {number})")
        assert build(book, "--warningiserror").returncode == 0
        html = (book / "_build/html/book/page.html").read_text("utf-8")
        assert re.findall(r"value (\d+)", html) == [str(number)]

    module.write_text("assert 1 > 2, 'The claim fails'")
    failed = build(book, "--warningiserror", "--keep-going")
    assert failed.returncode != 0
    assert "The claim fails" in failed.stderr


def test_a_preview_forgives_only_references_to_other_pages():
    assert points_elsewhere("WARNING: undefined label: 'fig-03-map'", "02")
    assert points_elsewhere("WARNING: 'myst' cross-reference target not found: 'app-api'", "02")
    assert not points_elsewhere("WARNING: undefined label: 'fig-02-map'", "02")
    assert not points_elsewhere("WARNING: could not find bibtex key", "02")


def test_text_that_a_phone_would_shrink_too_far_is_a_fault(tmp_path):
    code = "import matplotlib.pyplot as plt\nplt.subplots(figsize=({}, 2))[1].set_title('Hubs');"
    pages = [write_page(tmp_path / f"{inches}.md", code.format(inches)) for inches in (6, 7)]
    (_, _, narrow), (_, _, [wide]) = execution.execute(pages, tmp_path / "cache")
    assert not narrow
    assert "it has 10 points, and a figure 7 inches wide needs 11.4" in wide
