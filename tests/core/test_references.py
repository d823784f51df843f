"""Default runs against values from independent prototypes of both coordinate systems."""

from collections import Counter

import pytest
from runs import assert_agrees, outcome

SIGNED = (
    "model=H model.charges.doublet=[2,0,0] model.mechanism=seesaw "
    "model.charges.neutrino=[1,-1,0] model.negative_powers=conjugate"
)
# log Z, its error, and the posterior means of ε, the lightest mass and m_ee.
REFERENCES = {
    "model=A": (-21.47, 0.02, 0.228, 0.0125, 0.0093),
    "model=Amutau": (-16.23, 0.02, 0.207, 0.0033, 0.0021),
    "model=H": (-15.13, 0.02, 0.332, 0.0015, 0.0022),
    "model=Aprime": (-15.87, 0.01, 0.085, 0.0125, 0.0093),
    "model=Hprime": (-13.02, 0.02, 0.430, 0.0022, 0.0028),
    "model=Hprime model.charges.singlet=[8,4,0]": (-13.86, 0.02, 0.440, 0.0022, 0.0028),
    "model=A data=paper_neutrino": (0.46, 0.01, 0.136, 0.0125, 0.0093),
    "model=Amutau data=paper_neutrino": (2.58, 0.02, 0.227, 0.0033, 0.0026),
    "model=H data=paper_neutrino": (2.55, 0.03, 0.414, 0.0023, 0.0028),
    "model=Hprime data=paper_neutrino": (2.50, 0.03, 0.411, 0.0023, 0.0028),
    "model=Amutau data=paper_neutrino prior.eps0=1e-4": (1.88, 0.02, None, None, None),
    "model=Aprime prior.eps0=inf": (-16.30, 0.01, None, None, None),
    "model=H prior.eps0=inf": (-14.28, 0.02, None, None, None),
    "model=Hprime prior.eps0=inf": (-11.92, 0.02, None, None, None),
    "model=Hprime prior.coefficients=uniform": (-12.92, 0.04, 0.431, 0.0023, 0.0027),
    "model=Hprime prior.coefficients=lognormal": (-12.97, 0.02, 0.427, 0.0026, 0.0029),
    "model=AG": (-18.52, 0.02, 0.175, 0.0125, 0.0093),
    "model=HG": (-17.18, 0.03, 0.333, 0.0030, 0.0028),
    "model=AG prior.lambda=1": (-18.79, 0.02, 0.122, 0.0125, 0.0093),
    "model=HG prior.lambda=1": (-17.34, 0.03, 0.253, 0.0030, None),
    "model=AG prior.charges=uniform prior.n_max=7": (-18.28, 0.02, 0.206, 0.0124, None),
    "model=HG prior.charges=uniform prior.n_max=7": (-17.50, 0.02, 0.340, 0.0029, 0.0026),
    "model=Aprime model.mechanism=seesaw": (-13.79, 0.03, 0.085, 0.0024, 0.0033),
    "model=Hprime model.mechanism=seesaw model.charges.neutrino=[2,1,0]": (
        -13.70,
        0.02,
        0.435,
        0.0010,
        0.0027,
    ),
    "model=Hprime model.mechanism=dirac": (-13.39, 0.02, 0.422, 0.0036, None),
    "model=Aprime ordering=inverted": (-19.10, 0.02, 0.085, 0.0173, 0.0378),
    "model=Hprime ordering=inverted": (-26.65, 0.04, 0.432, 0.0137, 0.0317),
    SIGNED: (-14.34, 0.02, 0.340, 0.0026, 0.0021),
}


@pytest.mark.parametrize("line", REFERENCES)
def test_default_runs_meet_the_references(line):
    log_z, error, *means = REFERENCES[line]
    found = outcome(line)
    assert found.log_evidence_error <= 0.05
    assert_agrees(found, log_z, error, sigmas=3)
    for name, mean in zip(("epsilon", "m_lightest", "m_ee"), means, strict=True):
        # Between seeds these means scatter by up to 1.5%, and the references have two digits.
        assert mean is None or found.posterior[name].mean() == pytest.approx(
            mean, rel=0.05, abs=2e-4
        )


@pytest.mark.parametrize("line", ["model=Hprime", "model=H data=paper_neutrino", SIGNED])
def test_direct_coordinates_meet_them_too(line):
    found = outcome(f"{line} sampler.coordinates=direct sampler.particles=256")
    assert found.coordinates == "direct"
    assert_agrees(found, *REFERENCES[line][:2], sigmas=3)


@pytest.mark.parametrize(
    ("model", "field", "wanted"),
    [
        ("HG", "doublet", {(1, 0): 0.32, (1, 1): 0.22, (2, 1): 0.21}),
        ("AG", "singlet", {(3, 1): 0.47}),
    ],
)
def test_the_most_probable_charges(model, field, wanted):
    draws = outcome(f"model={model}").posterior[f"{field}_charges"].reshape(-1, 3)
    best = Counter(map(tuple, draws[:, :2].tolist())).most_common(len(wanted))
    assert {pair: n / len(draws) for pair, n in best} == pytest.approx(wanted, abs=0.035)
