"""The geometry that every figure shares."""

from xml.etree import ElementTree

import pytest
from drawn import Picture

from parity.report.figures.drawing import Style, text_width, wrapped
from parity.report.figures.plot import Plot, small_multiples
from parity.report.figures.scale import Scale
from parity.report.figures.svg import as_svg


def picture(figure, **options):
    return Picture(ElementTree.fromstring(as_svg(figure.drawing, figure.caption, str, **options)))


@pytest.mark.parametrize(
    ("values", "log", "ticks"),
    [
        ([0.63, 0.91, None, float("inf")], False, "0.6 0.7 0.8 0.9 1"),
        ([-0.07, 0.21], False, "−0.1 0 0.1 0.2 0.3"),
        ([0, 0.0003, 0.25], True, "0.001 0.01 0.1"),
        ([0.4, 3], True, "0.2 0.5 1 2 5"),
        ([1, 1], False, "0.9 0.92 0.94 0.96 0.98 1"),
    ],
)
def test_a_scale_runs_between_round_numbers(values, log, ticks):
    scale = Scale.around(values, log=log)
    assert " ".join(label for _, label in scale.ticks()) == ticks
    assert (scale.share(-9), scale.share(99)) == (0, 1)


def test_text_is_wrapped_within_its_room_in_either_script():
    for text in ("one two three four five six seven", "在本数据上，模型检出阳性病例。"):
        lines = wrapped(text, 50)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert 30 < max(map(text_width, lines)) <= 50


def test_steps_keep_each_value_until_the_next_and_only_the_report_has_rings():
    plot = Plot("name", "title", "x", "y")
    plot.add("steps", [(0, 0), (0.5, 0.4), (1, 1)], Style("#111111"))
    plot.add("rings", [(0.5, 0.4)], Style("#222222"))
    points = picture(plot.figure()).points("#111111")
    (xs, ys) = zip(*points, strict=True)
    assert (ys[0] == ys[1] > ys[2] == ys[3] > ys[4], xs[1] == xs[2] < xs[3] == xs[4]) == (
        True,
        True,
    )
    for with_r in (True, False):
        drawn = picture(plot.figure(), with_r=with_r)
        assert any(path.get("stroke") == "#222222" for path, _, _ in drawn.paths) == with_r
        assert ("R" in [word.text for word in drawn.words]) == with_r


def test_twenty_panels_each_keep_their_title_within_the_figure():
    figure = small_multiples("all", [Plot("name", f"class {n}", "x", "y") for n in range(20)])
    titles = [word for word in picture(figure).words if word.text.startswith("class")]
    assert len({(word.x, word.y) for word in titles}) == 20
    assert all(0 < w.x < figure.drawing.width and 0 < w.y < figure.drawing.height for w in titles)
