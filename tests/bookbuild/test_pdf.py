from bookbuild.preview import build


def test_the_printed_book_has_parts_and_frames_but_no_folded_code(sample_book):
    built = build(sample_book, "--builder", "latex", "--warningiserror")
    assert built.returncode == 0, built.stderr
    tex = (sample_book / "_build" / "latex" / "book.tex").read_text("utf-8")
    landmarks = [r"\part{Preview}", r"\chapter{A sample chapter}", r"\chapter{Sources}"]
    assert sorted(landmarks, key=tex.index) == landmarks
    assert tex.count(r"\sphinxincludegraphics") == 3
    assert "(Printed with the slider for least ties at 2.)" in tex
    assert tex.count(r"\begin{longtable}") == 1  # so that no table runs off the foot of a page
    assert r"use\PYGZus{}style" in tex
    assert tex.count(r"draw\PYGZus{}network") == 1  # in the solution, where it is not folded
    assert f"{'a' * 45}  {'b' * 45}" in tex  # a table as wide as the page is not broken
