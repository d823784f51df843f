import gzip
import lzma
import math
from pathlib import Path

import numpy as np
import pytest

from u1pymc.config.compose import resolve
from u1pymc.data import nufit
from u1pymc.errors import InputError

RELEASES = Path(__file__).resolve().parents[3] / "shared/data/nufit"
needs_releases = pytest.mark.skipif(not RELEASES.is_dir(), reason="needs NuFIT's files")
ANGLES = {"T13": (0.022, 0.0006), "T12": (0.31, 0.01), "T23": (0.47, 0.02)}
GRID = np.sinh(np.linspace(-3, 3, 61))


def release(sign, offset, scale_error=0.02, turn=(-180, 180)):
    """A file in the full layout, made from Gaussians."""
    text = [f"### {'Normal' if sign > 0 else 'Inverted'} Ordering"]
    text += ["# T23/DMA/DCP projection: a b c Delta_chi^2\n" + " 0.4 +2.5 -180 1e+02\n" * 2000]
    tags = ["T13", "T12", "DMS", "T23", "DMA", "DCP"]
    pairs = [f"{a}/{b}" for k, a in enumerate(tags) for b in tags[:k]]
    text += [f"# {pair} projection: a b Delta_chi^2\n" + " 0.1 0.2 3e+00\n" * 50 for pair in pairs]
    peaks = ANGLES | {"DMS": (math.log10(7.5e-5), 0.005), "DMA": (2.5 * sign, scale_error)}
    sections = {tag: (best + sigma * GRID, GRID**2) for tag, (best, sigma) in peaks.items()}
    degrees = np.arange(turn[0], turn[1] + 1, 5.0)
    sections["DCP"] = degrees, (((degrees - 210 + 180) % 360 - 180) / 30) ** 2
    for tag, (x, chi2) in sections.items():
        rows = "".join(f" {a:+.8f} {b + offset:e}\n" for a, b in zip(x, chi2, strict=True))
        text.append(f"# {tag} projection: value Delta_chi^2\n{rows}")
    return "\n".join(text).encode()


def tables(*files, ordering="normal"):
    names = ",".join(map(str, files))
    return resolve(["data=nufit_table", f"data.files=[{names}]", f"ordering={ordering}"]).data


def log_l(likelihood, point):
    chi2 = sum(curve.chi2(point[name]) for name, curve in likelihood.curves.items())
    return likelihood.log_constant - chi2 / 2


def log_area(likelihood):
    total = likelihood.log_constant
    for curve in likelihood.curves.values():
        reach = math.pi if curve.periodic else 15 * max(curve.minus, curve.plus)
        x = curve.best + np.linspace(-reach, reach, 4001)
        total += math.log(np.trapezoid(np.exp(-curve.chi2(x) / 2), x))
    return total


@pytest.mark.parametrize("offsets", [(0, 6), (0.6, 0)])
def test_tables_of_gaussians_with_the_offset_counted_once(offsets, write):
    write("my fit/é NO.txt", release(1, offsets[0]))
    write("my fit/IO.txt.xz", lzma.compress(release(-1, offsets[1])))
    found = tables("my fit/IO.txt.xz", "my fit/é NO.txt", ordering="both")
    best = {"sin2_theta13": 0.022, "sin2_theta12": 0.31, "sin2_theta23": 0.47, "r": 0.03}
    best |= {"delta_cp": math.radians(210), "mmu_over_me": 206.7682827, "mtau_over_me": 3477.365}
    sigma_r = 0.03 * math.hypot(0.005 * math.log(10), 0.02 / 2.5)
    sigmas = np.array([0.0006, 0.01, 0.02, sigma_r, math.radians(30), 4.5e-6, 0.176])
    for likelihood, offset in zip(found.likelihoods.values(), offsets, strict=True):
        peak = -np.log(sigmas * math.sqrt(math.tau)).sum() - offset / 2
        assert log_l(likelihood, best) == pytest.approx(peak, abs=0.005)
        assert likelihood.curves["r"].plus == pytest.approx(sigma_r, rel=0.02)
        assert (likelihood.dm2_3l, likelihood.dm2_3l_error) == (2.5e-3, 2e-5)


def test_a_wider_scale_keeps_more_likelihood(write):
    files = write("a.txt", release(1, 0)), write("b.txt", release(-1, 4, scale_error=0.04))
    normal, inverted = map(log_area, tables(*files).likelihoods.values())
    assert normal == pytest.approx(0, abs=1e-3)
    assert inverted == pytest.approx(math.log(2) - 2, abs=5e-3)


def test_the_digest_follows_the_contents(write):
    digest = tables(write("a.txt", release(1, 0))).digest
    assert tables(write("b.xz", lzma.compress(release(1, 0)))).digest == digest
    assert tables(write("c.txt", release(1, 0).replace(b"\n", b"\r\n"))).digest == digest
    assert tables(write("a.txt", release(1, 0, 0.021))).digest != digest


@pytest.mark.parametrize("turn", [(-180, 360), (0, 360), (0, 355), (-360, 360), (-90, 450)])
def test_a_gzipped_release_with_any_span_of_delta(turn, write):
    files = [
        write(f"v41.release-SKyes-{name}.txt.gz", gzip.compress(release(sign, offset, turn=turn)))
        for name, sign, offset in (("NO", 1, 0), ("IO", -1, 6))
    ]
    found = tables(*files, ordering="both").likelihoods
    pulls = np.linspace(-5, 5, 41)
    for likelihood, area in zip(found.values(), (0, -3), strict=True):
        chi2 = likelihood.curves["delta_cp"].chi2(np.radians(210 + 30 * pulls))
        assert chi2 == pytest.approx(pulls**2, abs=1e-3)
        assert log_area(likelihood) == pytest.approx(area, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", lambda: b"<html>Not found</html>", "'# T12 projection'"),
        ("a.txt", lambda: release(1, 0) * 2, "has 2"),
        ("a.txt", lambda: release(1, 0)[:-700], "DCP"),
        ("a.txt", lambda: release(1, 0).rpartition(b"# DCP")[0][:-700] + b"\n# DCP", "a.txt"),
        ("a.txt", lambda: release(1, 0).replace(b"+0.31000000", b"0.31 x"), "section T12, line"),
        ("a.txt", lambda: release(-1, 6), "no file for normal"),
        ("a.xz", lambda: release(1, 0), "not a sound .xz"),
        ("a.xz", lambda: lzma.compress(release(1, 0))[:-50], "cut short"),
        ("a.xz", lambda: lzma.compress(bytes(2 * 10**6), preset=0), "limit of 1 MB"),
        ("a.gz", lambda: release(1, 0), "take .gz off"),
        ("a.gz", lambda: gzip.compress(release(1, 0))[:-50], "cut short"),
        ("a.gz", lambda: gzip.compress(release(1, 0))[:10] + b"\xff" * 99, "not a sound .gz"),
        ("a.gz", lambda: gzip.compress(bytes(2 * 10**6)), "limit of 1 MB"),
        ("a.txt", lambda: gzip.compress(release(1, 0)), ".txt.gz if it is packed"),
        ("a.txt", lambda: release(1, 0, turn=(-180, 90)), "only from -180 to 90"),
        ("a.txt", lambda: release(1, 0) + b" 210 9\n", "0 at -150 but 9 at 210"),
    ],
)
def test_broken_files(name, content, words, write, monkeypatch):
    monkeypatch.setattr(nufit, "MAX_BYTES", 10**6)
    with pytest.raises(InputError) as caught:
        tables(write(name, content()))
    assert words in str(caught.value)


def test_wrong_sets_of_files(write):
    normal = write("v60.release-TByes-NO.txt", release(1, 0))
    other = write("v61.release-TByes-IO.txt", release(-1, 6))
    for files, words in [([], "0 files"), ([normal] * 2, "one of each"), ([normal, other], "pair")]:
        with pytest.raises(InputError, match=words):
            tables(*files)


@needs_releases
@pytest.mark.parametrize("version", ["v52-SKyes", "v53-SKyes", "v61-TByes"])
def test_releases_are_normalised(version):
    found = tables(*RELEASES.glob(f"{version}-*"), ordering="both").likelihoods
    assert log_area(found["normal"]) == pytest.approx(0, abs=1e-3)
    assert -6 < log_area(found["inverted"]) < -2


def test_the_presets_delta_has_nufits_shoulder():
    curve = resolve(["data=nufit61"]).data.likelihoods["normal"].curves["delta_cp"]
    assert curve.chi2(np.radians([300, 330, 0])) == pytest.approx([3.3, 4.2, 8.1], abs=0.07)


@needs_releases
@pytest.mark.parametrize(("preset", "version"), [("nufit60", "v60"), ("nufit61", "v61")])
def test_presets_follow_the_tables(preset, version):
    presets = resolve([f"data={preset}"]).data.likelihoods
    for ordering, table in tables(*RELEASES.glob(f"{version}-*")).likelihoods.items():
        assert presets[ordering].dm2_3l == table.dm2_3l
        assert presets[ordering].dm2_3l_error == pytest.approx(table.dm2_3l_error, rel=0.03)
        # The difference in log L with every observable at its worst point within 3σ.
        low = high = presets[ordering].log_constant - table.log_constant
        for name, curve in table.curves.items():
            reach = math.pi if curve.periodic else 20 * curve.plus
            x = curve.best + np.linspace(-reach, reach, 4001)
            chi2 = curve.chi2(x)
            gap = (chi2 - presets[ordering].curves[name].chi2(x)) / 2
            low, high = low + gap[chi2 < 9].min(), high + gap[chi2 < 9].max()
            assert np.abs(gap[chi2 < 49]).max() < 0.03
        assert max(-low, high) < 0.05
