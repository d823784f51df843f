"""Which edits of the source outdate a result."""

import pytest

from u1pymc import sources
from u1pymc.digests import outlines
from u1pymc.results.identity import SOURCES
from u1pymc.scans.plan import SOURCES as SCAN_SOURCES
from u1pymc.syntax import Syntax

MODULE = '''
"""A module."""
HEADING = "the public heading"
_TAG = "tag of the section"
_REMEDY = "Give another file"

def f(x, rng):
    """A function."""
    # A comment.
    advice = "Lower the charges" if x["first key"] else "Raise it"
    if x == "one of several kinds" or x.startswith(_TAG):
        raise InputError(f"{x} is too large. {advice}. " + _REMEDY)
    if not x:
        raise Stop("direct")
    report(f"run {rng.random()} of many")
    yield "The texture has zeros."
    names = "singlet doublet neutrino".split()
    return einsum("ij, jk -> ik", names, 0.5), f"{x:.2f} deg"
'''


def outline(text):
    return Syntax(text.encode(), "module").outline()


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("A module.", "Another.", False),
        ('"""A function."""', "", False),
        ("# A comment.", "\n\n", False),
        ("{x} is too large", "{x!r} is far above {rng}", False),
        ("Lower the charges", "Take smaller charges", False),
        ("Give another file", "Choose a file", False),
        ("of many", "is done", False),
        ("The texture has zeros.", "Some entries are zero.", False),
        ("0.5", "0.50", False),
        ("0.5", "0.25", True),
        ("public heading", "other heading", True),
        ("tag of the section", "tag of the table", True),
        ("first key", "second key", True),
        ("several kinds", "many kinds", True),
        ("direct", "aligned", True),
        ("{rng.random()}", "one", True),
        ("singlet doublet", "doublet singlet", True),
        ("-> ik", "-> ki", True),
        (".2f", ".3f", True),
        ("InputError", "KeyError", True),
    ],
)
def test_only_wording_is_left_out(old, new, counts):
    assert (outline(MODULE.replace(old, new)) != outline(MODULE)) == counts


def test_the_outline_is_the_same_under_every_python():
    assert outline("def f(): f'{0:>{1}}'") == (
        "('Module', {'body': [('FunctionDef', {'name': 'f', 'args': ('arguments', {}), 'body': "
        "[('Expr', {'value': ('JoinedStr', {'values': [('FormattedValue', {'value': ('Constant', "
        "{'value': 0}), 'conversion': -1, 'format_spec': ('JoinedStr', {'values': [('Constant', "
        "{'value': '>'}), ('FormattedValue', {'value': ('Constant', {'value': 1}), "
        "'conversion': -1})]})})]})})]})]})"
    )


def covered(parts, **more):
    texts = sources.read().texts | {f"u1pymc.{name}": [text] for name, text in more.items()}
    return {name.removeprefix("u1pymc.") for name in outlines(texts, parts)}


def test_the_hash_covers_what_computes_and_no_launcher():
    run, scan = covered(SOURCES), covered(SCAN_SOURCES)
    assert {"spec", "data.densities", "physics.priors", "results.outcome"} < run < scan
    assert {"scans.measuring", "scans.passes", "scans.journal", "scans.textures"} < scan - run
    assert not scan & {"launch.jobs", "launch.launchers", "config.sweeps", "sweeping", "cli"}


@pytest.mark.parametrize(
    "line", [b"import u1pymc.new", b"def f():\n from u1pymc import new", b"from ..new import x"]
)
def test_new_modules_are_covered(line):
    assert {"smc.new", "new"} < covered(SOURCES, **{"smc.new": line, "new": b"x = 1"})
