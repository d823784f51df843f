import json
import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from u1pymc.config import schema
from u1pymc.config.compose import resolve
from u1pymc.config.sweeps import expand
from u1pymc.errors import InputError
from u1pymc.inputs import library
from u1pymc.show import show
from u1pymc.smc.settings import Sampler
from u1pymc.spec import Scan
from u1pymc.theory.priors import ChargePrior, Prior

FUZZ = settings(
    max_examples=150,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
KEYS = [prefix + key for prefix, keys in schema.sections().items() for key in keys]


def run(line=""):
    return resolve(line.split())


def test_defaults_are_those_of_the_spec():
    spec = run()
    assert (spec.model.name, spec.data.name, spec.ordering) == ("Hprime", "paper", "normal")
    assert (spec.prior, spec.sampler, spec.scan) == (Prior(), Sampler(), Scan())
    assert run("model=AG").model.charges["singlet"] == ChargePrior()
    assert (spec.seed, spec.output, spec.force, spec.notes) == (0, None, False, ())


@pytest.mark.parametrize(
    ("name", "label", "singlet", "doublet"),
    [
        ("A", "A", (3, 2, 0), (0, 0, 0)),
        ("Amutau", "Aμτ", (3, 2, 0), (1, 0, 0)),
        ("H", "H", (5, 3, 0), (2, 1, 0)),
        ("Aprime", "A′", (3, 1, 0), (0, 0, 0)),
        ("Hprime", "H′", (8, 3, 0), (2, 1, 0)),
        ("AG", "A_G", ChargePrior(), (0, 0, 0)),
        ("HG", "H_G", ChargePrior(), ChargePrior(nonzero=True)),
    ],
)
def test_shipped_models(name, label, singlet, doublet):
    model = run(f"model={name}").model
    assert (model.label, model.charges["singlet"], model.charges["doublet"]) == (
        label,
        singlet,
        doublet,
    )
    assert run(f"model={label}").model == model


@pytest.mark.parametrize(
    "spellings",
    [
        "model=Hprime model=hprime model=H' model=H′ model=Hprime.yaml +model=Hprime",
        "prior.eps0=0.01 prior.eps0=1e-2 prior.eps0=1/100 ++prior.eps0=.01 ~prior.eps0",
        "prior.eps0=inf prior.eps0=.inf prior.eps0=Infinity",
        "prior.lambda=2 prior.lambda=2.0 seed=0",
        "model.charges.singlet=[8,3,0] model.charges.singlet=[8.0,6/2,-0]",
        "model.mechanism=seesaw model.mechanism=See-Saw",
        "ordering=inverted ordering=IO",
        "sampler.particles=1000 sampler.particles=1e3",
        "data.bounds=desi data.bounds=[DESI] +data.bounds=[desi,desi]",
        "data.measurements.r=null ~data.measurements.r",
    ],
)
def test_equal_meanings_give_one_config(spellings):
    configs = {json.dumps(run(line).config, allow_nan=False) for line in spellings.split()}
    assert len(configs) == 1


def test_every_key_reaches_the_spec():
    spec = run(
        "model.charges.doublet=[0.5,2,-1] model.mechanism=dirac model.charges.neutrino=free "
        "model.negative_powers=zero ordering=both prior.eps0=inf prior.eps_max=0.5 "
        "prior.charges=uniform prior.n_min=-2 prior.n_max=3 prior.coefficients=uniform "
        "prior.modulus_range=[1/2,2] sampler.precision=0.1 sampler.coordinates=direct "
        "sampler.cores=3 sampler.runs=9 sampler.particles=99 sampler.draws=77 sampler.budget=1e6 "
        "scan.n_max=4 scan.shards=3 scan.shard=2 seed=7 force=true"
    )
    assert spec.model.charges["doublet"] == (0.5, 2, -1)
    assert spec.model.charges["neutrino"] == ChargePrior("uniform", n_min=-2, n_max=3)
    assert (spec.model.mechanism, spec.model.negative_powers) == ("dirac", "zero")
    assert spec.prior == Prior(math.inf, 0.5, None, "uniform", (0.5, 2))
    assert spec.sampler == Sampler(0.1, "direct", 9, 99, 77, 1e6, 3)
    assert spec.scan == Scan(4, 0, None, 3, 2)
    assert (spec.orderings, spec.seed, spec.force) == (("normal", "inverted"), 7, True)
    assert spec.notes == ()


def test_a_fields_own_prior():
    model = run("model=HG prior.lambda=1 prior.doublet.lambda=3").model
    assert (model.charges["singlet"].mean, model.charges["doublet"].mean) == (1, 3)
    model = run("model=HG prior.doublet.charges=uniform prior.n_max=7").model
    assert model.charges["singlet"] == ChargePrior()
    assert model.charges["doublet"] == ChargePrior("uniform", n_max=7, nonzero=True)


@pytest.mark.parametrize(
    "text", ["${oc.env:HOME}", r"${\cal H}_G$", "<b>a, b</b>", "1e3", "../é (x)=y", "???"]
)
def test_a_label_stays_text(text, write):
    escaped = text.replace("${", r"\${")
    assert resolve([f"model.label={escaped}"]).model.label == text
    write("models/M.yaml", f"defaults: [H]\nlabel: '{escaped}'")
    assert run("model=M").model.label == text


def test_paths_with_spaces():
    for value in ("my runs/é (1).nc", "'my runs/é (1).nc'"):
        assert str(resolve([f"output={value}"]).output) == "my runs/é (1).nc"


@pytest.mark.parametrize(
    "line",
    [
        "prior.lambda=3",
        "model=HG prior.n_max=7",
        "model=HG prior.charges=uniform prior.lambda=3",
        "model=AG prior.doublet.lambda=3",
        "model=AG prior.singlet.lambda=1 prior.lambda=3",
        "prior.epsilon=0.3 prior.eps0=inf",
        "prior.log_sigma=1",
        "prior.modulus_range=[1,2]",
        "model.charges.neutrino=[1,-1,0]",
        "model.negative_powers=zero",
        "data.files=[a.txt]",
        "hydra/launcher=joblib",
    ],
)
def test_an_idle_override_gets_one_line_and_changes_nothing(line):
    *rest, idle = line.split()
    spec, plain = run(line), resolve(rest)
    [note] = spec.notes
    assert note.startswith(idle.split("=")[0] + " has no effect")
    assert (spec.model, spec.data.digest) == (plain.model, plain.data.digest)


def test_negative_powers_are_needed_only_for_negative_powers():
    assert run("model.charges.singlet=[3,1,-1] model.charges.doublet=[2,1,1]").notes == ()
    for line in (
        "model.charges.doublet=[1,0,-1]",
        "model=AG prior.charges=uniform prior.n_min=-1",
        "model=AG scan.n_min=-1",
        "model.mechanism=seesaw model.charges.doublet=[2,1,1] model.charges.neutrino=[1,-1,0]",
    ):
        with pytest.raises(InputError, match="negative_powers is needed"):
            run(line)
        assert run(f"{line} model.negative_powers=zero").model.negative_powers == "zero"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("prior.lamda=3", ["prior.lamda", "Did you mean lambda?"]),
        ("+prior.lamda=3", ["prior.lamda", "Did you mean lambda?"]),
        ("~prior.lamda", ["prior.lamda"]),
        ("lambda=3", ["Did you mean prior.lambda?"]),
        ("modle=H", ["Did you mean model?"]),
        ("model=Hprim", ["Did you mean Hprime?", "models/NAME.yaml"]),
        ("model=", ["no such model"]),
        ("model=null", ["one name"]),
        ("data=nufit6", ["Did you mean nufit6"]),
        ("Hprime", ["key=value"]),
        ("model=A,H", ["-m"]),
        ("prior=3", ["prior=3", "conf/prior/NAME.yaml"]),
        ("prior.doublet=3", ["prior.doublet=3", "mapping"]),
        ("prior.lambda=nan", ["prior.lambda=nan", "number"]),
        ("prior.lambda=true", ["prior.lambda", "number"]),
        ("prior.lambda=-1", ["prior.lambda=-1", "to 20"]),
        ("prior.lambda=21", ["to 20"]),
        ("prior.lambda=1/0", ["number"]),
        ("prior.lambda=2**2", ["number"]),
        ("prior.eps_max=1", ["prior.eps_max=1", "below 1"]),
        ("prior.eps0=0", ["prior.eps0=0", "1e-12"]),
        ("prior.n_max=51", ["to 50"]),
        ("prior.n_max=2.5", ["whole"]),
        ("prior.log_sigma=4", ["to 3"]),
        ("prior.modulus_range=[1,1.01]", ["1.05"]),
        ("model=HG prior.charges=uniform prior.n_max=0", ["no doublet charges"]),
        ("model.charges.singlet=[3,2]", ["model.charges.singlet=[3, 2]", "three"]),
        ("model.charges.singlet=3,2,0", ["[a,b,c]"]),
        ("model.charges.singlet=[3,2,0", ["Cannot read"]),
        ("model.charges.singlet=fre", ["Did you mean free?"]),
        ("model.charges.singlet=[51,0,0]", ["to 50"]),
        ("model.charges.singlet.3=4", ["whole"]),
        ("model.charges.singlet=[50,0,0] prior.epsilon=0.01", ["1e-60", "prior.epsilon"]),
        ("model.label=a\x1b[2J", ["control character"]),
        ("model.mechanism=dirak", ["Did you mean dirac?"]),
        ("sampler.runs=7", ["from 8"]),
        ("sampler.particles=1e9", ["sampler.particles"]),
        ("sampler.particles=200000 sampler.runs=100", ["limit of 2,097,152"]),
        ("sampler.draws=60000 sampler.runs=100", ["limit of 500,000"]),
        ("scan.shard=1", ["scan.shards"]),
        ("force=maybe", ["force=maybe"]),
        ("output=${modle}.nc", ["output", "modle"]),
    ],
)
def test_mistakes_are_named(line, words):
    with pytest.raises(InputError) as caught:
        run(line)
    assert all(word in str(caught.value) for word in words), caught.value
    assert "\n" not in str(caught.value)


SCALARS = st.one_of(
    st.floats().map(repr),
    st.integers(-60, 60).map(str),
    st.sampled_from(["null", "true", "free", "uniform", "1/3", "''", "x", "1" + "0" * 400]),
)
NAMES = st.sampled_from(["value", "sigma", "upper", "cl", "range", "table", "minima", "r", "file"])
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{','.join(items)}]")
        | st.dictionaries(NAMES, inner, max_size=3).map(
            lambda pairs: "{" + ",".join(f"{k}:{v}" for k, v in pairs.items()) + "}"
        )
    ),
    max_leaves=6,
)
LINES = st.text() | st.builds("{}={}".format, st.sampled_from(KEYS), VALUES | st.text())


@FUZZ
@given(st.lists(LINES, min_size=1, max_size=2))
def test_any_overrides_give_a_spec_or_a_message(lines):
    for read in (lambda: [lines], lambda: expand(lines)[:2]):
        try:
            specs = [resolve(job) for job in read()]
        except InputError as error:
            assert str(error)
            continue
        for spec in specs:
            assert json.loads(json.dumps(spec.config, allow_nan=False)) == spec.config
            assert show(spec)


@settings(FUZZ, max_examples=30)
@given(st.floats(1e-3, 20), st.lists(st.integers(0, 40), min_size=3, max_size=3))
def test_numbers_arrive_exactly(mean, doubled):
    charges = [n / 2 for n in doubled]
    model = resolve(
        ["model=AG", f"prior.lambda={mean!r}", f"model.charges.doublet={charges}"]
    ).model
    assert (model.charges["singlet"].mean, list(model.charges["doublet"])) == (mean, charges)


@settings(FUZZ, max_examples=60)
@given(st.floats(1e-3, 20), st.integers(-50, 49), st.integers(1, 100), st.booleans())
def test_charge_priors_are_normalised(mean, low, width, nonzero):
    geometric = ChargePrior("geometric", mean, nonzero=nonzero)
    uniform = replace(geometric, kind="uniform", n_min=low, n_max=min(low + width, 50))
    for prior in (geometric, uniform):
        grid = np.arange(prior.span[0] - 2, prior.span[1] + 3)
        assert prior.probability(grid[:, None], grid).sum() == pytest.approx(1, abs=1e-6)


def test_nothing_heavy_is_imported():
    code = (
        "import sys, u1pymc.show, u1pymc.config.compose as c; c.resolve(['data=nufit61']); "
        "print(*{'scipy', 'pandas', 'xarray', 'numba', 'pymc'} & set(sys.modules), end='')"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=library.SHIPPED, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
