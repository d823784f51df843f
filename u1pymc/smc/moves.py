"""Metropolis moves of a population, one block at a time, with no Python between sweeps.

Proposals are Crank-Nicolson steps about a Gaussian fitted to the block. A block's `plan` is its
size, the number of rows to save, whether it is correlated, the saved rows (the log weight, the log
prior, the latents, then the rest) and the steps to run. Its `fit` is the step size, the number of
sweeps from one move to the next, the mean, the Cholesky factor and that factor's inverse.
"""

import numpy as np
from numpy.typing import NDArray

from u1pymc.lanes.cache import compiled
from u1pymc.lanes.maths import floor, log, minimum, sqrt
from u1pymc.lanes.memory import Constants, Index, Indices, Rows, call, loop, traced, variable
from u1pymc.lanes.numbers import LANES, Real, where
from u1pymc.lanes.program import workspace
from u1pymc.lanes.random import normals, uniforms
from u1pymc.smc.target import MARGIN, SAVED, STATE, UNREAD, Target

_HEADER = 3


@traced
def _propose(work: Rows, scratch: Rows, plan: Indices, fit: Constants) -> None:
    size, saved = plan[0], plan[1]
    centred = scratch.after(saved + SAVED)
    white = centred.after(size)
    for k in loop(0, saved):
        scratch[k + SAVED] = work[plan[k + _HEADER]]
    for i in loop(0, size, 2):
        noise = normals(scratch)
        white[i], white[i + 1] = noise.real, noise.imag
    # Each particle takes its own step size, as tight and loose corners coexist in a population.
    jitter, threshold = uniforms(scratch)
    step = minimum(fit[0] * (0.02 + 3 * jitter * jitter), 1)
    # A third of the moves are about a far wider Gaussian, and so nearly a random walk. Without
    # them a tail that is heavier than the fit's is never refilled, and the population stalls.
    precision = where(1024 * jitter - floor(1024 * jitter) < 1 / 3, 0.05, 1)
    keep = sqrt(1 - step * step * precision)
    twice_ratio = variable(0)
    for i in loop(0, size):
        row, mean = plan[i + _HEADER + 2], fit[i + 2]
        factor = size * (i + 1) + 2
        inverse = factor + size * size
        old = work[row]
        centred[i] = old - mean
        before, new = variable(fit[inverse + i] * centred[i]), variable(mean)
        for j in loop(0, i * plan[2]):
            before[0] += fit[inverse + j] * centred[j]
            new[0] += fit[factor + j] * white[j]
        white[i] = keep * before[0] + step * white[i]
        work[row] = new[0] + fit[factor + i] * white[i]
        twice_ratio[0] += (white[i] * white[i] - before[0] * before[0]) * precision
        twice_ratio[0] += old * old - work[row] * work[row]
    scratch[MARGIN] = 0.5 * twice_ratio[0] - log(threshold)


@traced
def _decide(
    work: Rows, scratch: Rows, plan: Indices, beta: Real, tally: Rows, block: Index
) -> None:
    weight, prior = (work[plan[_HEADER + k]] - scratch[SAVED + k] for k in range(2))
    accept = scratch[MARGIN] + beta * weight + prior > 0
    for k in loop(0, plan[1]):
        row = plan[k + _HEADER]
        work[row] = where(accept, work[row], scratch[k + SAVED])
    tally[block] += where(accept, 1, 0)


@compiled
def _gain(gains: NDArray, factor: float, work: NDArray, row: int) -> None:
    for batch in range(len(work)):
        for lane in range(LANES):
            gains[batch * LANES + lane] += factor * work[batch, row, lane]


@compiled
def _advance(
    program: int,
    order: NDArray,
    constants: NDArray,
    work: NDArray,
    own_rows: int,
    weight_row: int,
    softness_row: int,
    latents: NDArray,
    plans: NDArray,
    fits: NDArray,
    betas: NDArray,
    softness: NDArray,
    seeds: NDArray,
    particles: NDArray,
    parents: NDArray,
    results: tuple[NDArray, ...],
) -> None:
    # Returning arrays would run Python code inside Numba, where Ctrl-C becomes a SystemError.
    moved, weights, gains, tally = results
    count, batches = len(parents), len(work)
    base, stride, row = work.ctypes.data, work.strides[0], work.strides[1]
    for batch in range(batches):
        work[batch, own_rows + STATE] = seeds[batch]
    for start in range(0, count, batches * LANES):
        for n in range(batches * LANES):
            for k in range(len(latents)):
                work[n // LANES, latents[k], n % LANES] = particles[parents[start + n], k]
        work[:, softness_row] = softness[0]
        call(program, order.ctypes.data, base, constants.ctypes.data)
        for sweep in range(1, len(betas)):
            if softness[sweep] == softness[sweep - 1]:
                _gain(gains[start:], betas[sweep] - betas[sweep - 1], work, weight_row)
            else:
                change = np.zeros(batches * LANES)
                _gain(change, -betas[sweep - 1], work, weight_row)
                work[:, softness_row] = softness[sweep]
                call(program, order.ctypes.data, base, constants.ctypes.data)
                _gain(change, betas[sweep], work, weight_row)
                for n in range(len(change)):
                    gains[start + n] += change[n]
            for block in range(len(plans)):
                if (sweep - 1) % int(fits[block, 1]):
                    continue
                plan = np.int64(plans.ctypes.data) + block * plans.strides[0]
                fit = np.int64(fits.ctypes.data) + block * fits.strides[0]
                for batch in range(batches):
                    at = np.int64(base) + batch * stride
                    _propose(at, at + own_rows * row, plan, fit)
                call(program, plan + 8 * (_HEADER + plans[block, 1]), base, constants.ctypes.data)
                for batch in range(batches):
                    at = np.int64(base) + batch * stride
                    _decide(at, at + own_rows * row, plan, betas[sweep], tally.ctypes.data, block)
        for n in range(batches * LANES):
            weights[start + n] = work[n // LANES, weight_row, n % LANES]
            for k in range(len(latents)):
                moved[start + n, k] = work[n // LANES, latents[k], n % LANES]


def advance(
    target: Target,
    particles: NDArray[np.float64],
    parents: NDArray[np.int64],
    fits: NDArray[np.float64],
    path: NDArray[np.float64],
    rng: np.random.Generator,
) -> tuple[NDArray[np.float64], ...]:
    """Copy the `parents`, then reweight and sweep at each point of `path` after the first.

    Gives the new particles, their log weights under the target, the logarithm of the importance
    weight that each gained, and the moves accepted in each block and lane.
    """
    batches = len(parents) // LANES if target.check else 1
    rows = target.rows + SAVED + 3 * target.plans.shape[1]
    work = workspace(batches * rows).reshape(batches, rows, LANES)
    for row, sign in zip(target.sign_rows, target.signs, strict=False):
        work[:, row] = sign
    shapes = (len(parents), len(target.latents)), len(parents), len(parents), (len(fits), LANES)
    results = tuple(np.zeros(shape) for shape in shapes)
    _advance(
        target.address(),
        target.order,
        np.array([batches, rows], dtype=float) if target.check else target.constants,
        work,
        target.rows,
        target.weight_row,
        target.rows + UNREAD if target.softness_row is None else target.softness_row,
        target.latents,
        target.plans,
        fits,
        *target.at(path),
        rng.bit_generator.random_raw((batches, LANES)).view(np.float64),
        particles,
        parents,
        results,
    )
    if target.check:
        target.check()
    return results


def fit_proposals(target: Target, particles: NDArray[np.float64]) -> NDArray[np.float64]:
    """Fit each block's Gaussian to equally weighted particles. Its pace is left at one."""
    widest = max(len(block.latents) for block in target.blocks)
    fits = np.ones((len(target.blocks), 2 + widest + 2 * widest**2))
    mean = particles.mean(axis=0)
    # Far out in a latent's tail the target is skewed, and a Gaussian of its width falls short.
    centred = (particles - mean) * np.where(np.abs(mean) > 2.5, 2.5, 1)
    for fit, block, columns in zip(fits, target.blocks, target.columns, strict=True):
        own = centred[:, columns]
        variances = np.einsum("ij,ij->j", own, own) * (1.1 / len(particles))
        # The ridge keeps every direction open, however few of the particles are distinct.
        ridge = variances * (4 / len(particles)) + 1e-20
        if block.correlated and len(ridge) > 1:
            factor = np.linalg.cholesky(own.T @ own * (1.1 / len(particles)) + np.diag(ridge))
            inverse = np.linalg.inv(factor)
        else:
            factor, inverse = (np.diag((variances + ridge) ** power) for power in (0.5, -0.5))
        numbers = np.concatenate([mean[columns], factor.ravel(), inverse.ravel()])
        fit[2 : 2 + len(numbers)] = numbers
    return fits
