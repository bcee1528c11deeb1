"""Build one page by itself and photograph it: ``python -m bookbuild.preview PAGE.md``."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path

from PIL import Image

from .browser import chromium, visit
from .execution import without_color
from .legibility import PHONE

ROOT = Path(__file__).parents[1]
SLICE = 1500
CONTENTS = """\
format: jb-book
root: index
parts:
  - {{caption: Preview, numbered: 1, chapters: [file: {name}]}}
  - {{caption: Appendices, chapters: [file: bibliography]}}
"""
UNRESOLVED = re.compile(r"(?:undefined label|target not found|equation not found): '?([\w-]+)")


def make_small_book(page: Path, folder: Path) -> None:
    """Lay out a book of one page, with the real settings.

    It holds no copy of the package, so its outputs outlast changes to the package.
    """
    shutil.copytree(ROOT / "book/_static", folder / "book/_static", dirs_exist_ok=True)
    for shared in ["_config.yml", "book/references.bib"]:
        shutil.copy(ROOT / shared, folder / shared)
    shutil.copy(page, folder / "book")
    pages = CONTENTS.format(name=f"book/{page.stem}")
    for name, text in {"_toc.yml": pages, "index.rst": "Preview\n=======\n"}.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "bibliography.rst").write_text("Sources\n=======\n\n.. bibliography::\n", "utf-8")


def build(folder: Path, *options: str) -> subprocess.CompletedProcess[str]:
    """Run Jupyter Book on a folder, and keep what it says."""
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    return subprocess.run(
        [*command, folder, *options],
        cwd=ROOT,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def points_elsewhere(warning: str, chapter: str) -> bool:
    """Whether a warning is only about a glossary term, or a label of some other page."""
    label = UNRESOLVED.search(warning)
    return "term not in glossary" in warning or bool(label and f"-{chapter}" not in label[1])


def photograph(html: Path, folder: Path, phone: bool, dark: bool) -> list[Path]:
    """Save the page, with its solutions unfolded, in slices short enough to read."""
    with chromium() as browser:
        size = {"width": PHONE if phone else 820, "height": 900}
        page = browser.new_page(viewport=size, color_scheme="dark" if dark else "light")
        visit(page, html.as_uri())
        page.add_style_tag(content="* { transition: none !important }")
        page.evaluate("document.querySelectorAll('.toggle-button').forEach(b => b.click())")
        whole = Image.open(BytesIO(page.screenshot(full_page=True, timeout=120_000)))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    tops = range(0, whole.height, SLICE)
    files = [folder / f"{number:02}.png" for number in range(1, len(tops) + 1)]
    for top, file in zip(tops, files, strict=True):
        whole.crop((0, top, whole.width, min(top + SLICE, whole.height))).save(file)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("--fresh", action="store_true", help="run the code even if it is unchanged")
    parser.add_argument("--no-pictures", action="store_true", help="only build")
    parser.add_argument("--phone", action="store_true", help="photograph a narrow screen")
    parser.add_argument("--dark", action="store_true", help="photograph the dark colour scheme")
    options = parser.parse_args()
    if not options.page.is_file():
        parser.error(f"there is no file {options.page}")

    name = options.page.stem
    folder = ROOT / "_build" / "preview" / name
    if options.fresh:
        shutil.rmtree(folder, ignore_errors=True)
    make_small_book(options.page, folder)
    built = build(folder)
    reused = "Reused the last outputs. After a change to the package, pass --fresh."
    print(*re.findall(r"Executed .* seconds", built.stdout) or [reused])
    lines = without_color(built.stderr).replace(f"{folder}{os.sep}", "").splitlines()
    warnings = "\n".join(line for line in lines if not points_elsewhere(line, name[:2])).strip()
    print(warnings or "No warnings.")

    html = folder / "_build" / "html" / "book" / f"{name}.html"
    if not built.returncode:
        print(f"Page: {html}")
        if not options.no_pictures:
            files = photograph(html, folder / "pictures", options.phone, options.dark)
            print(f"Pictures: {files[0]} to {files[-1].name}")
    sys.exit(built.returncode or bool(warnings))


if __name__ == "__main__":
    main()
