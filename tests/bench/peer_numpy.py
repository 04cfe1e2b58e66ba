"""NumPy: in place, on chunks of paths that stay in cache, with a thread for each core."""
import numpy as np

import inputs
from inputs import ACTIONS, EPSILON, GAMMA, SUCCESSORS, on_every_core

NAME = "NumPy"
CHUNK = 16384


def robbins_monro(job, wave):
    def paths(generator, first, last):
        w, change, sine = np.zeros((3, last - first))
        for k in range(1, job.steps + 1):
            generator.standard_normal(out=change)
            change += w
            change -= 1
            if wave:
                change += np.multiply(np.sin(w, out=sine), wave, out=sine)
            change *= 1 / k
            w -= change
        return w
    return lambda: on_every_core(paths, job.count, CHUNK).mean()


def mean(job):
    if job.count == 1:
        return lambda: 1 + np.random.Generator(np.random.SFC64(1)).standard_normal(job.steps).mean()
    return robbins_monro(job, 0)


def root(job):
    return robbins_monro(job, 0.5) if job.count > 1 else None


def episodes(job):
    following, _, reward, keep, alias = (array.ravel() for array in inputs.model(job.size))

    def returns(generator, first, last):
        pair, total = np.arange(first, last) // job.count, np.zeros(last - first)
        for t in range(job.steps):
            u, v = generator.random((2, last - first))
            u *= SUCCESSORS
            column, row = u.astype(np.intp), pair * SUCCESSORS
            cell = row + column
            move = np.where(u - column < keep.take(cell), cell, row + alias.take(cell))
            total += GAMMA**t * reward.take(move)
            action = (v * (v < EPSILON) * (ACTIONS / EPSILON)).astype(np.intp)
            pair = following.take(move) * ACTIONS + action
        return total
    return lambda: on_every_core(returns, job.size * ACTIONS * job.count, CHUNK).mean()


def column_mean(job):
    return lambda: np.loadtxt(job.file, skiprows=1).mean()
