"""The paper's model in plain NumPy, sharing no code with the package."""

import numpy as np


def to_parts(z):
    return np.stack([z.real, z.imag], axis=-1)


def to_complex(parts):
    return parts[..., 0] + 1j * parts[..., 1]


def gaussian(rng, *shape):
    return to_complex(rng.standard_normal((*shape, 2)))


def symmetric(rng, count):
    z = gaussian(rng, count, 3, 3)
    return (z + z.mT) / 2


def texture(epsilon, rows, columns, zero=False):
    powers = np.add.outer(rows, columns)
    return np.where(zero & (powers < 0), 0, epsilon[:, None, None] ** np.abs(powers))


def pmns(s12, s23, s13, delta, alpha21, alpha31):
    def rotation(i, j, sin2, phase=0):
        matrix = np.eye(3, dtype=complex)
        matrix[i, i] = matrix[j, j] = np.sqrt(1 - sin2)
        matrix[i, j] = np.sqrt(sin2) * np.exp(-1j * phase)
        matrix[j, i] = -np.sqrt(sin2) * np.exp(1j * phase)
        return matrix

    majorana = np.exp(0.5j * np.array([0, alpha21, alpha31]))
    return rotation(1, 2, s23) @ rotation(0, 2, s13, delta) @ rotation(0, 1, s12) * majorana


def observables(charged, neutrino, dm2_3l=2.473e-3):
    u_e, leptons, _ = np.linalg.svd(charged)
    u_nu, m, _ = np.linalg.svd(neutrino)
    mixing = np.abs(u_e.conj().mT @ u_nu)[:, ::-1, ::-1] ** 2
    light, middle, heavy = (m**2).T[::-1]
    lower = (middle - light) / (heavy - light)
    inverted = lower > 0.5
    unit = np.sqrt(dm2_3l / (heavy - light))
    beta = np.sqrt((mixing[:, 0] * m[:, ::-1] ** 2).sum(axis=1))
    mixing = np.where(inverted[:, None, None], mixing[:, :, [1, 2, 0]], mixing)
    electron = u_e[:, :, 2].conj()
    return {
        "inverted": inverted,
        "r": np.minimum(lower, 1 - lower),
        "sin2_theta12": mixing[:, 0, 1] / (1 - mixing[:, 0, 2]),
        "sin2_theta23": mixing[:, 1, 2] / (1 - mixing[:, 0, 2]),
        "sin2_theta13": mixing[:, 0, 2],
        "mmu_over_me": leptons[:, 1] / leptons[:, 2],
        "mtau_over_me": leptons[:, 0] / leptons[:, 2],
        "m_ee": np.abs(np.einsum("ni,nij,nj->n", electron, neutrino, electron)) * unit,
        "m_beta": beta * unit,
        "sum_m": m.sum(axis=1) * unit,
    }


def prior_predictions(count, singlet, doublet, neutrino, mechanism, zero=False):
    """Draw observables with ε uniform in [0, 0.6] and Gaussian coefficients."""
    rng = np.random.default_rng(5)
    epsilon = rng.uniform(1e-3, 0.6, count)
    charged = gaussian(rng, count, 3, 3) * texture(epsilon, doublet, singlet, zero)
    if mechanism == "weinberg":
        return observables(
            charged, symmetric(rng, count) * texture(epsilon, doublet, doublet, zero)
        )
    light = gaussian(rng, count, 3, 3) * texture(epsilon, doublet, neutrino, zero)
    if mechanism == "seesaw":
        heavy = symmetric(rng, count) * texture(epsilon, neutrino, neutrino, zero)
        light = light @ np.linalg.inv(heavy) @ light.mT
    return observables(charged, light)
