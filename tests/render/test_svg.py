"""Plots as SVG, read back by their own numbered axes."""

import math
import random
import re
import xml.etree.ElementTree as ET
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import exactfit
from exactfit.api.plotting import drawing
from exactfit.explain import formulas as f
from exactfit.explain.steps import Plot, Series
from exactfit.i18n import language
from exactfit.render.pictures import image, svg

DATA = {"x": [1, 2, 3, 4, 5], "y": [2, 3, 5, 4, 7]}  # y = 0.9 + 1.1·x


def classed(root, name):
    return [node for node in root.iter() if name in node.get("class", "").split()]


def texts(node):
    return ["".join(each.itertext()) for each in node.iter() if each.tag.endswith("}text")]


def coordinates(root, path):
    """In the units that the ticks name."""
    rules = classed(root, "grid")[-1].get("d")
    scales = []
    for group, pattern in zip(classed(root, "ticks")[-2:], (r"M([\d.]+) 0V", r"M0 ([\d.]+)H"), strict=True):
        numbers = [float(text.replace("−", "-")) for text in texts(group)]
        places = list(map(float, re.findall(pattern, rules)))
        assert len(numbers) == len(places)
        scales.append((numbers[0], places[0], (numbers[-1] - numbers[0]) / (places[-1] - places[0])))
    return [
        tuple(
            first + (float(at) - start) * step for at, (first, start, step) in zip(pair, scales, strict=True)
        )
        for pair in re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("d"))
    ]


def fitted(kind):
    return ET.fromstring(svg(drawing(exactfit.fit("y = a + b*x", DATA).statistics, kind)))


def test_the_points_and_the_line_stand_where_the_axes_say():
    root = fitted("fit")
    points = coordinates(root, classed(root, "data")[0])
    assert points == [pytest.approx(point, abs=0.01) for point in zip(*DATA.values(), strict=True)]
    line = coordinates(root, classed(root, "curve")[0])
    assert [y for _x, y in line] == pytest.approx([0.9 + 1.1 * x for x, _y in line], abs=0.01)
    legend = ["data", "fitted curve", "95% confidence band", "95% prediction band"]
    assert texts(classed(root, "legend")[0]) == legend


def test_each_contour_has_the_sum_that_the_legend_names():
    root = fitted("rss")
    levels = [float(text.removeprefix("RSS = ")) for text in texts(classed(root, "legend")[0])[1:]]
    assert len(levels) > 3
    for level, contour in zip(levels[::-1], classed(root, "contour"), strict=False):
        for a, b in coordinates(root, contour):
            rss = sum((y - a - b * x) ** 2 for x, y in zip(*DATA.values(), strict=True))
            assert rss == pytest.approx(level, rel=0.015)


@pytest.mark.parametrize("kind", ["fit", "residuals", "qq", "influence", "rss"])
def test_a_strict_page_can_hold_several(kind):
    root = fitted(kind)
    assert not {"style", "id"} & {name for node in root.iter() for name in node.attrib}
    assert not [node for node in root.iter() if node.tag.endswith("}style")]
    assert root.get("role") == "img" and root.get("viewBox") and root[0].text


def test_gaps_and_error_bars():
    curve = Series("curve", [0, 1, 2, 3, 4], [0, 1, math.nan, 3, 4])
    band = Series("band", curve.x, curve.y, upper=[1, 2, 3, 4, 5])
    root = ET.fromstring(svg(Plot([curve, band, Series("bars", [2], [0], upper=[5])])))
    assert classed(root, "curve")[0].get("d").count("M") == classed(root, "band")[0].get("d").count("z") == 2
    ends = coordinates(root, classed(root, "bars")[0])[:2]
    assert ends == [pytest.approx(end, abs=0.01) for end in ((2, 0), (2, 5))]


def test_russian_numbers_and_mathematics():
    plot = Plot([Series("points", [-0.2, 0.2], [1e-9, 3e-9])], f.sub("t", "ср"), sympy.Symbol("y"))
    with language("ru"):
        source = svg(plot)
    assert {"−0,1", "1,5", "tср", "y/10−9"} <= set(texts(ET.fromstring(source)))
    assert re.search(r'dy="4">ср<.*dy="-4">−9<', source)


@settings(max_examples=40, deadline=None)
@given(st.text(max_size=200) | st.just("</text><script>&\x00\uffff" * 9))
def test_any_name_stays_text(name):
    plot = Plot([Series("points", [1, 2], [1, 2], name)], name, name, name)
    tags = {node.tag.partition("}")[2] for node in ET.fromstring(image(plot, "svg")).iter()}
    assert tags <= {"svg", "title", "g", "rect", "path", "text"}


@settings(max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=4), st.integers(-500, 500), st.booleans())
def test_points_of_any_size_are_inside_the_frame(pairs, power, equal):
    xs = [Fraction(x) * Fraction(10) ** power if math.isfinite(x) else x for x, _y in pairs]
    root = ET.fromstring(svg(Plot([Series("points", xs, [y for _x, y in pairs])], equal_scales=equal)))
    (frame,) = classed(root, "frame")
    dots = [dot for path in classed(root, "data") for dot in re.findall(r"M(\S+) (\S+?)h0", path.get("d"))]
    assert bool(dots) == any(math.isfinite(x) and math.isfinite(y) for x, y in pairs)
    for u, v in dots:
        assert 0 < float(u) < float(frame.get("width")) and 0 < float(v) < float(frame.get("height"))


def test_a_crowd_of_points_stays_small_and_keeps_its_outlier():
    noise = random.Random(0)
    ys = [noise.gauss(0, 1) for _x in range(100_000)]
    ys[12_345] = 9
    source = svg(Plot([Series("points", range(len(ys)), ys)]))
    root = ET.fromstring(source)
    assert len(source) < 150_000
    assert max(y for _x, y in coordinates(root, classed(root, "data")[0])) == pytest.approx(9, abs=0.1)


def test_a_long_name_keeps_the_power_of_ten_of_its_axis():
    plot = Plot([Series("points", [1, 2], [1e-9, 3e-9])], "", "a very long name " * 20)
    lines = [text for label in classed(ET.fromstring(svg(plot)), "label") for text in texts(label)]
    assert len(lines) == 3 and lines[-1].endswith("/10−9")
