"""Figures and pages show what they are given."""

import csv
from html.parser import HTMLParser

import numpy as np

from spinodal import pages, plots
from spinodal.plots import Curve, Plot


def test_staggering_moves_the_marks_by_a_few_points_and_keeps_the_numbers(tmp_path):
    curves = [Curve(name, [1, 10], [2, 3], [0.1, 0.1]) for name in "ab"]
    plot = Plot("x", "y", curves, log="x", staggered=True)
    figure = plots.figure_of(plot)
    figure.draw_without_rendering()
    [axes] = figure.axes
    for bars, shift in zip(axes.containers, (-1.5, 1.5), strict=True):
        for part in bars.get_children():
            moved = part.get_transform().transform((10, 3)) - axes.transData.transform((10, 3))
            np.testing.assert_allclose(moved * 72 / figure.dpi, (shift, 0), atol=1e-9)
    plots.save(tmp_path / "plot", [plot])
    with (tmp_path / "plot.csv").open(encoding="utf-8") as file:
        assert [row["x"] for row in csv.DictReader(file)] == ["1", "10"] * 2


def test_text_on_a_page_stays_text(tmp_path):
    text = '"><b>x & y</b>'
    parts = [pages.heading(text), pages.paragraph(text), pages.contents([text])]
    parts += [pages.table([text], [[text, pages.Link(text)]])]
    parts += [pages.figure(pages.image(b"", "png", text), text)]
    pages.write(tmp_path / "page.html", text, parts)
    parser, tags, texts = HTMLParser(), [], []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed((tmp_path / "page.html").read_text(encoding="utf-8"))
    assert "b" not in tags
    assert texts.count(text) == 9
