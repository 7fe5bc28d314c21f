import math
from fractions import Fraction

import numpy as np
import pytest

import exactfit
from exactfit.api.plotting import drawing
from exactfit.explain.plots.fits import fit_plot, residual_plot
from exactfit.explain.plots.surface import rss_surface
from exactfit.i18n import language
from exactfit.render.pictures import save_image

DATA = {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]}


def test_timestamps_keep_their_differences():
    start = 17 * 10**17
    curve = fit_plot(exactfit.fit("linear", {**DATA, "x": [start + x for x in DATA["x"]]}).statistics).series[
        1
    ]
    assert (curve.x[0], curve.y[0], curve.y[-1]) == (start + 1, Fraction("6.6"), Fraction("13.4"))


@pytest.mark.parametrize("family", ["quadratic", "power", "saturation"])
def test_bands_are_the_intervals(family):
    fit = exactfit.fit(family, DATA, weights="1/x")
    ends = [
        float(side[-1]) for band in fit_plot(fit.statistics, True).series[2:] for side in (band.y, band.upper)
    ]
    names = ("ci_low", "ci_high", "pi_low", "pi_high")
    assert ends == pytest.approx([float(fit.stat(f"{name}(x=5)")) for name in names])


def test_no_line_crosses_a_pole():
    curve = fit_plot(exactfit.fit("hyperbolic", {**DATA, "x": [-3, -1, 1.1, 2, 4]}).statistics).series[1]
    assert not any(left < 0 < right for left, right in zip(curve.x, curve.x[1:], strict=False))
    assert any(map(math.isnan, curve.y))


def test_thinning_keeps_an_outlier():
    x = np.arange(20_000)
    points = residual_plot(exactfit.fit("linear", {"x": x, "y": x + 50 * (x == 7777)}).statistics).series[0]
    assert len(points.x) == 1000
    assert 7777 in points.x


@pytest.mark.parametrize(
    ("options", "power"), [({}, 2), ({"constraints": "a + b = 5"}, 2), ({"loss": "absolute"}, 1)]
)
def test_the_surface_is_the_minimised_sum(options, power):
    surface = rss_surface(exactfit.fit("linear", DATA, **options).statistics)
    a, b, height = (np.array(mesh, dtype=float) for mesh in (surface.x, surface.y, surface.height))
    assert height == pytest.approx(
        sum(abs(y - a - b * x) ** power for x, y in zip(*DATA.values(), strict=True))
    )


@pytest.mark.parametrize(
    ("kind", "file", "start"),
    [
        ("fit", "a.png", b"\x89PNG"),
        ("residuals", "a.pdf", b"%PDF"),
        ("rss", "a.svg", b"<?xml"),
        ("rss", "a.png", b"\x89PNG"),
    ],
)
def test_files(tmp_path, kind, file, start):
    fit = exactfit.fit("power", {r"$\bad_{ x$": DATA["x"], "цена": DATA["y"]}, direct=True)
    with language("ru"):
        save_image(drawing(fit.statistics, kind), tmp_path / file)
    assert (tmp_path / file).read_bytes().startswith(start)


def test_symbols_are_not_drawn():
    fit = exactfit.fit("linear", {"x": [1, 2, 3], "y": [1, "k", 3]}, symbols="k")
    assert fit_plot(fit.statistics) is None
    with pytest.raises(exactfit.OptionError, match="symbols"):
        fit.plot()
