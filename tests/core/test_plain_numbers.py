"""The formulas on NumPy's own numbers, which also checks the compiler."""

import numpy as np
import pytest
from oracle import gaussian

from u1pymc.config.compose import resolve
from u1pymc.lanes import kernels, maths
from u1pymc.model.coordinates import every_system
from u1pymc.model.integrand import WEIGHT, integrand
from u1pymc.model.parts import branches
from u1pymc.model.regions import by_spikes
from u1pymc.physics.diagonalise import diagonalise


def test_a_formula_takes_a_plain_matrix():
    matrix = gaussian(np.random.default_rng(0), 3, 3)
    masses, left = diagonalise(matrix)
    assert (masses.dtype, left.dtype) == (float, complex)
    assert masses == pytest.approx(np.linalg.svd(matrix)[1][::-1])
    assert (left * masses**2) @ left.conj().T == pytest.approx(matrix @ matrix.conj().T)


def test_the_logarithm_of_a_negative_number_is_nan():
    with pytest.warns(RuntimeWarning):
        assert np.isnan(maths.log(-1.0))
    assert maths.log(np.e) == 1


@pytest.mark.parametrize(
    "line",
    [
        "model=HG data=nufit61 data.bounds=[desi]",
        "model.mechanism=dirac prior.coefficients=uniform prior.epsilon=0.4 ordering=inverted",
        "model.mechanism=seesaw model.charges.neutrino=[1,0,-1] model.negative_powers=conjugate "
        "prior.coefficients=lognormal",
        "model=QG data.sizes=true model.charges.higgs_down=free",
        "model=HG model.flavons={a:-1,b:-2} model.powers.y_nu=[[zero,0,0],[0,0,0],[0,0,0]] "
        "model.negative_powers=zero prior.charges=uniform prior.n_max=3",
    ],
)
def test_every_kernel_gives_what_its_formula_does(line):
    spec, rng = resolve(line.split()), np.random.default_rng(0)
    data = spec.data.likelihoods[spec.ordering]
    for aligned in every_system(spec.model):
        region = next(by_spikes(spec.model, data, {}))
        way = integrand(spec.model, spec.prior, data, spec.ordering, aligned, region)
        made, points = way.calculation, rng.standard_normal((16, len(way.target.latents)))
        point = points[[way.read(points, WEIGHT)[0].argmax()]]
        program = made.program([WEIGHT, *spec.model.theory.observables])
        own = [name for name, kind in program.kinds.items() if kind.home == "particle"]
        values = made.tables | {name: np.array(x)[()] + 0.0 for name, x in made.constants.items()}
        for name, (x,) in zip(own, way.read(point, *own), strict=True):
            values[name] = x @ [1, 1j] if program.kinds[name].is_complex else x
        for kernel, (rule, _) in zip(program.kernels, program.steps, strict=True):
            plain = kernel.apply(values[name] for name in rule.inputs)
            for name, x in zip(rule.outputs, plain, strict=True):
                assert x == pytest.approx(values[name], rel=1e-8, abs=1e-12), name


def test_new_charges_compile_nothing():
    def load(line):
        for part in list(branches(resolve(f"model.mechanism=seesaw {line}".split()))[0].parts)[::7]:
            for way in part.ways():
                way.target.address()
        return len(kernels._addresses)

    known = load("model=Aprime")
    assert load("model=HG") == known
    assert load("model.charges.doublet=[2,0,-1] model.negative_powers=zero") == known
