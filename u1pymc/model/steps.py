"""Every formula, wired to its slots. A model is a choice among these steps, run in this order."""

from functools import partial
from operator import mul

from u1pymc.lanes.maths import total
from u1pymc.lanes.numbers import where
from u1pymc.lanes.tables import IMPOSSIBLE
from u1pymc.model import slots as s
from u1pymc.model.slots import CHARGED, DIRAC, MAJORANA, MATRICES, NEUTRINO, OBSERVED, YUKAWA
from u1pymc.physics import frames, likelihood, observables, priors, seesaw, textures
from u1pymc.physics.diagonalise import diagonalise, takagi
from u1pymc.theory.observables import OBSERVABLES

step = s.PROGRAM.step
_L, _R, _N = (s.FIELD[name].charges for name in ("doublet", "singlet", "neutrino"))

# Charges, ε and the size of each entry

FIXED_CHARGES = {name: step(lambda q: q, [f.fixed], f.charges) for name, f in s.FIELD.items()}
FREE_CHARGES = {
    name: step(
        priors.free_charges, [f.latent, f.second_map, f.gap_map, f.prior], f.charges, f.weight
    )
    for name, f in s.FIELD.items()
}
CHARGED_POWERS = step(textures.powers, [_L, _R, s.HOLOMORPHIC], YUKAWA.powers)
WEINBERG_POWERS = step(textures.powers, [_L, _L, s.HOLOMORPHIC], MAJORANA.powers)
DIRAC_POWERS = step(textures.powers, [_L, _N, s.HOLOMORPHIC], DIRAC.powers)
SEESAW_POWERS = step(textures.seesaw_powers, [_L, _N, s.HOLOMORPHIC], DIRAC.powers, MAJORANA.powers)

_EPSILON = s.LOG_EPSILON, s.EPSILON_WEIGHT
FIXED_EPSILON = step(lambda x: x, [s.FIXED_LOG_EPSILON], s.LOG_EPSILON)
PLAIN_EPSILON = step(
    priors.plain_epsilon, [s.EPSILON_LATENT, s.EPSILON_MAP, s.EPSILON_LAW], *_EPSILON
)
GUIDED_EPSILON = step(
    priors.guided_epsilon,
    [s.EPSILON_LATENT, YUKAWA.powers, s.EPSILON_HINTS, s.EPSILON_LAW],
    *_EPSILON,
)
EASED = {
    m: step(textures.eased, [m.powers, s.LOG_EPSILON, s.EASE], s.NEUTRINO_LOG_EPSILON)
    for m in (DIRAC, MAJORANA)
}
SCALES = {
    m: step(
        textures.symmetric_scales if m.symmetric else textures.scales,
        [m.powers, s.LOG_EPSILON if m is YUKAWA else s.NEUTRINO_LOG_EPSILON],
        m.scales,
        m.log_volume,
    )
    for m in MATRICES
}

# Direct coordinates: from coefficients to masses and frames

GAUSSIAN = {m: step(priors.gaussian_coefficients, [m.latent], m.coefficients) for m in MATRICES}
MODULUS = {
    m: step(priors.modulus_coefficients, [m.latent, s.MODULUS_MAP], m.coefficients)
    for m in MATRICES
}
MASS_MATRIX = {
    m: step(mul, [m.coefficients, m.scales], (CHARGED if m is YUKAWA else NEUTRINO).matrix)
    for m in MATRICES
}
SEESAW_MATRIX = step(
    seesaw.light_matrix,
    [DIRAC.coefficients, DIRAC.scales, MAJORANA.coefficients, MAJORANA.scales],
    NEUTRINO.matrix,
)
DIAGONALISE = {x: step(diagonalise, [x.matrix], x.masses, x.left) for x in (CHARGED, NEUTRINO)}
TAKAGI = step(takagi, [NEUTRINO.matrix, NEUTRINO.left], NEUTRINO.left)

# Aligned coordinates: from observables to masses and frames, and on to coefficients

LEFT_LEANING = {
    m: step(
        partial(textures.row_scales, frames.LEANING),
        [m.powers, s.LOG_EPSILON],
        (CHARGED if m is YUKAWA else NEUTRINO).leaning,
    )
    for m in MATRICES
}
CHARGED_MASSES = step(
    priors.charged_masses, [s.RATIO_LATENT, *s.RATIO_MAP.values()], CHARGED.masses, s.RATIO_WEIGHT
)
ALIGNED_OSCILLATIONS = [
    step(
        priors.mapped,
        [s.OSCILLATION_LATENT, *s.OSCILLATION_MAP.values()],
        s.OSCILLATION,
        s.OSCILLATION_WEIGHT,
    ),
    step(priors.mapped, [s.PHASE_LATENT, *s.PHASE_MAP.values()], s.PHASES, s.PHASE_WEIGHT),
    step(
        priors.lightest_mass, [s.LIGHTEST_LATENT, NEUTRINO.leaning], s.LIGHTEST, s.LIGHTEST_WEIGHT
    ),
    step(
        lambda x, drawn, inverted: observables.spectrum(x, drawn[0], inverted),
        [s.LIGHTEST, s.OSCILLATION, s.ASSUMED_ORDERING],
        NEUTRINO.masses,
    ),
    step(
        lambda drawn, *rest: (
            observables.standard_mixing(drawn[1:], *rest),
            priors.log_haar(drawn[1:]),
        ),
        [s.OSCILLATION, s.PHASES, s.ASSUMED_ORDERING],
        s.MIXING,
        s.HAAR_WEIGHT,
    ),
]
EE_SUM = step(observables.ee_sum, [NEUTRINO.masses, s.MIXING], s.EE_ENTRY)
ONE_FRAME = step(frames.one_frame, [s.FRAME_LATENT, CHARGED.leaning], CHARGED.left, s.FRAME_WEIGHT)
TWO_FRAMES = step(
    frames.two_frames,
    [s.FRAME_LATENT, s.SIDE_LATENT, s.MIXING, CHARGED.leaning, NEUTRINO.leaning],
    CHARGED.left,
    NEUTRINO.left,
    s.FRAME_WEIGHT,
)
SECOND_FRAME = step(frames.second_frame, [CHARGED.left, s.ROW_LATENT, s.MIXING], NEUTRINO.left)
ALIGN = {
    m: step(
        frames.general_matrix,
        [x.masses, x.left, m.right_latent, *m.texture],
        m.coefficients,
        x.weight,
    )
    for m, x in ((YUKAWA, CHARGED), (DIRAC, NEUTRINO))
}
ALIGN[MAJORANA] = step(
    frames.symmetric_matrix,
    [NEUTRINO.masses, NEUTRINO.left, *MAJORANA.texture],
    MAJORANA.coefficients,
    NEUTRINO.weight,
)
ALIGN_SEESAW = [
    step(
        seesaw.heavy_root, [MAJORANA.coefficients, MAJORANA.scales], s.HEAVY_ROOT, s.HEAVY_LOG_DET
    ),
    step(seesaw.orthogonal, [s.ORTHOGONAL_LATENT], s.ORTHOGONAL, s.ORTHOGONAL_WEIGHT),
    step(
        seesaw.dirac_matrix,
        [
            NEUTRINO.masses,
            NEUTRINO.left,
            s.ORTHOGONAL,
            s.HEAVY_ROOT,
            s.HEAVY_LOG_DET,
            *DIRAC.texture,
        ],
        DIRAC.coefficients,
        NEUTRINO.weight,
    ),
]
LOG_PRIOR = {
    (kind, m): step(
        partial(priors.log_prior, kind, m.symmetric),
        [m.coefficients, s.MODULUS_LAW, s.EASE],
        m.log_prior,
    )
    for kind in ("gaussian", "uniform", "lognormal")
    for m in MATRICES
}

# From masses and frames to the likelihood

MIXING = step(observables.mixing_matrix, [CHARGED.left, NEUTRINO.left], s.MIXING)
EE_ENTRY = step(observables.ee_entry, [NEUTRINO.matrix, CHARGED.left], s.EE_ENTRY)
NO_EE_ENTRY = step(lambda: 0, [], s.EE_ENTRY)
_RATIOS, (_SPLITTING, *_SINES), _PHASES = (
    [OBSERVED[name] for name in names] for names in (s.RATIO_MAP, s.OSCILLATION_MAP, s.PHASE_MAP)
)
_SCALE = s.DM2_3L, s.DM2_3L_SPREAD, s.SCALE_PULL
FREE_SCALE = step(lambda x: x, [s.SCALE_LATENT], s.SCALE_PULL)
OBSERVE = [
    step(observables.mass_ratios, [CHARGED.masses], *_RATIOS),
    step(observables.splitting, [NEUTRINO.masses, s.ASSUMED_ORDERING], _SPLITTING, s.INVERTED),
    step(observables.angles, [s.MIXING, s.INVERTED], *_SINES),
    step(observables.phases, [s.MIXING, s.INVERTED, OBSERVED["sin2_theta23"]], *_PHASES),
    step(
        observables.absolute_masses,
        [NEUTRINO.masses, s.MIXING, s.EE_ENTRY, s.INVERTED, *_SCALE],
        *(OBSERVED[name] for name, about in OBSERVABLES.items() if about.unit == "eV"),
    ),
]
WALL = {
    name: step(
        partial(likelihood.wall, OBSERVABLES[name].high <= 1), [OBSERVED[name], x], s.WALL[name]
    )
    for name, x in s.EDGES.items()
}
LOG_LIKELIHOOD = {
    (name, one_knot): step(
        partial(likelihood.log_likelihood, about.periodic, one_knot),
        [OBSERVED[name], s.CURVE[name]],
        s.LOG_LIKELIHOOD[name],
    )
    for name, about in OBSERVABLES.items()
    for one_knot in (False, True)
}
TOTAL = step(
    lambda *terms: where((weight := total(terms)) > IMPOSSIBLE, weight, IMPOSSIBLE),
    [s.LOG_CONSTANT, *s.TERMS],
    s.LOG_WEIGHT,
)
