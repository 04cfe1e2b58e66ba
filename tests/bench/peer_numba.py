"""Numba: compiled loops with fastmath over groups of paths, with a thread for each core. Its
Generator on SFC64 is much faster than the np.random functions that prange allows."""
import math

import numba
import numpy as np

import inputs
from inputs import (ACTIONS, EPSILON, FEATURES, GAMMA, LEARNER_STATES, OFFSET, SUCCESSORS,
                    on_every_core)

NAME = "Numba"
GROUP, EVERYTHING = 256, 2**62
LEARNERS = 16  # in a group, since each has tables to keep in the cache
PAIRS, EPISODE = LEARNER_STATES * ACTIONS, 50
compiled = numba.njit(nogil=True, fastmath=True, error_model="numpy")


def on_paths(paths, job):
    return lambda: on_every_core(lambda generator, first, last: paths(
        generator, last - first, job.steps), job.count, EVERYTHING).mean()


def robbins_monro(job):
    bend = compiled(job.equation.bend(np) if job.equation.bend else lambda w: 0.0)
    degrees = job.equation.degrees

    @compiled
    def paths(generator, count, steps):
        final = np.zeros(count)
        for first in range(0, count, GROUP):
            w = final[first:first + GROUP]
            for k in range(1, steps + 1):
                alpha = 1 / k
                for p in range(len(w)):
                    eta = generator.standard_t(degrees) if degrees else generator.standard_normal()
                    w[p] -= alpha * (w[p] + bend(w[p]) - 1 + eta)
        return final
    return on_paths(paths, job)


@compiled
def momentum_paths(generator, count, steps):
    final = np.zeros(count)
    for first in range(0, count, GROUP):
        w = final[first:first + GROUP]
        v = np.zeros(len(w))
        for k in range(1, steps + 1):
            alpha = 0.1 / math.sqrt(k)
            for p in range(len(w)):
                v[p] = 0.9 * v[p] + w[p] - 1 + generator.standard_normal()
                w[p] -= alpha * v[p]
    return final


@compiled
def adam_paths(generator, count, steps):
    final = np.zeros(count)
    for first in range(0, count, GROUP):
        w = final[first:first + GROUP]
        m, v = np.zeros(len(w)), np.zeros(len(w))
        for k in range(1, steps + 1):
            alpha, eta = 0.1 / math.sqrt(k), generator.standard_normal(len(w))
            m_scale, v_scale = 1 / (1 - 0.9**k), 1 / (1 - 0.999**k)
            for p in range(len(w)):
                g = w[p] - 1 + eta[p]
                m[p] = 0.9 * m[p] + 0.1 * g
                v[p] = 0.999 * v[p] + 0.001 * g * g
                w[p] -= alpha * m_scale * m[p] / (math.sqrt(v_scale * v[p]) + 1e-8)
    return final


@compiled
def q_learning_paths(generator, count, steps):
    final = np.zeros((count, 2, 2))
    for first in range(0, count, GROUP):
        q = final[first:first + GROUP]
        state = np.zeros(len(q), np.uint8)
        for k in range(1, steps + 1):
            alpha, coins = k**-0.7, generator.random((2, len(q)))
            for p in range(len(q)):
                s, a = state[p], np.uint8(coins[0, p] < 0.5)
                state[p] = following = np.uint8(coins[1, p] < 0.2 + 0.6 * a)
                target = s + generator.standard_normal() + 0.9 * max(q[p, following, 0],
                                                                     q[p, following, 1])
                q[p, s, a] += alpha * (target - q[p, s, a])
    return final[:, 0, 0]


@compiled
def lone_momentum(generator, steps):
    v = w = 0.0
    for k in range(1, steps + 1):
        v = 0.9 * v + w - 1 + generator.standard_normal()
        w -= 0.1 / math.sqrt(k) * v
    return w


@compiled
def linear_paths(generator, count, steps):
    """The paths of a group lie along the last axis, so that the product vectorises."""
    u = np.arange(1, 11) / 10
    matrix, final = np.eye(10) + np.outer(u, 1 - u / 2) / 10, np.zeros(count)
    for first in range(0, count, GROUP):
        w = np.zeros((10, min(GROUP, count - first)))
        for k in range(1, steps + 1):
            alpha, change = 1 / (k + OFFSET), generator.standard_normal(w.shape)
            for i in range(10):
                for j in range(10):
                    for p in range(w.shape[1]):
                        change[i, p] += matrix[i, j] * w[j, p]
            for i in range(10):
                for p in range(w.shape[1]):
                    w[i, p] -= alpha * (change[i, p] - u[i])
        final[first:first + GROUP] = w[0]
    return final


@numba.njit(inline="always")
def move_from(model, pair, u):
    column = np.uint32(u * SUCCESSORS)
    alias = np.uint32(model.alias[pair, column])
    return column if u * SUCCESSORS - column < model.keep[pair, column] else alias


def tabular_q_learning(step_size):
    step_size = compiled(step_size)

    @compiled
    def paths(generator, model, count, steps):
        final = np.zeros(count)
        for first in range(0, count, LEARNERS):
            size = min(LEARNERS, count - first)
            q, n = np.zeros((size, PAIRS)), np.ones((size, PAIRS))
            state = (generator.random(size) * LEARNER_STATES).astype(np.uint32)
            for _ in range(steps):
                for p in range(size):
                    pair = np.uint32(state[p] * ACTIONS + np.uint32(generator.random() * ACTIONS))
                    move = move_from(model, pair, generator.random())
                    state[p] = model.next[pair, move]
                    best = q[p, np.uint32(state[p] * ACTIONS)]
                    for action in range(1, ACTIONS):
                        best = max(best, q[p, np.uint32(state[p] * ACTIONS + action)])
                    target = model.reward[pair, move] + GAMMA * best
                    q[p, pair] += step_size(n[p, pair]) * (target - q[p, pair])
                    n[p, pair] += 1
            final[first:first + size] = q.sum(1) / PAIRS
        return final
    return paths


@compiled
def exploring_starts(generator, model, count, steps):
    """The table changes only between episodes, so each state's greedy action is kept."""
    final = np.zeros(count)
    for first in range(0, count, LEARNERS):
        size = min(LEARNERS, count - first)
        q, n = np.zeros((size, PAIRS)), np.ones((size, PAIRS))
        greedy = np.zeros((size, LEARNER_STATES), np.uint32)
        for _ in range(steps // EPISODE):
            starts = (generator.random(size) * PAIRS).astype(np.uint32)
            pairs, total, discount = starts.copy(), np.zeros(size), 1.0
            for _ in range(EPISODE):
                for p in range(size):
                    move = move_from(model, pairs[p], generator.random())
                    total[p] += discount * model.reward[pairs[p], move]
                    state = np.uint32(model.next[pairs[p], move])
                    pairs[p] = state * ACTIONS + greedy[p, state]
                discount *= GAMMA
            for p, pair in enumerate(starts):
                q[p, pair] += (total[p] - q[p, pair]) / n[p, pair]
                n[p, pair] += 1
                row = pair - pair % ACTIONS
                greedy[p, pair // ACTIONS] = q[p, row:row + ACTIONS].argmax()
        final[first:first + size] = q.sum(1) / PAIRS
    return final


TABULAR = {"rational": tabular_q_learning(lambda n: 10 / (n + 9)),
           "power": tabular_q_learning(lambda n: n**-0.7), "starts": exploring_starts}


def typed(job):
    if job.count == 1:
        return lambda: lone_momentum(np.random.Generator(np.random.SFC64(1)), job.steps)
    if job.name not in TABULAR:
        return on_paths(globals()[f"{job.name}_paths"], job)
    model = inputs.model(LEARNER_STATES)
    return on_paths(lambda generator, *sizes: TABULAR[job.name](generator, model, *sizes), job)


@compiled
def returns(generator, model, greedy, epsilon, first, last, each, steps):
    total = np.zeros(last - first)
    for start in range(first, last, GROUP):
        pairs = (np.arange(start, min(start + GROUP, last)) // each).astype(np.uint32)
        group, discount = total[start - first:], 1.0
        for _ in range(steps):
            moves = generator.random(len(pairs))
            coins = generator.random(len(pairs)) if epsilon else moves
            for p in range(len(pairs)):
                move = move_from(model, pairs[p], moves[p])
                group[p] += discount * model.reward[pairs[p], move]
                state = np.uint32(model.next[pairs[p], move])
                pairs[p] = state * ACTIONS + (
                    int(coins[p] * (ACTIONS / EPSILON)) if coins[p] < epsilon else greedy[state])
            discount *= GAMMA
    return total


def action_values(job, greedy, epsilon):
    model = inputs.model(job.size)
    return on_every_core(
        lambda generator, first, last: returns(generator, model, greedy, epsilon, first, last,
                                               job.count, job.steps),
        job.size * ACTIONS * job.count, EVERYTHING).reshape(job.size, ACTIONS, -1).mean(2)


def episodes(job):
    return lambda: action_values(job, np.zeros(job.size, np.int8), EPSILON).mean()


def mc_basic(job):
    def learn():
        greedy = np.zeros(job.size, np.int8)
        for _ in range(job.iterations):
            greedy = action_values(job, greedy, 0.0).argmax(1).astype(np.int8)
        return greedy
    return learn


@compiled
def first_visit_control(generator, model, states, count, steps):
    q, visits = np.zeros((2, states * ACTIONS))
    first_at, greedy = np.zeros(states * ACTIONS, np.int64), np.zeros(states, np.int64)
    pairs, rewards = np.zeros(steps, np.uint32), np.zeros(steps)
    for _ in range(count):
        state = int(generator.random() * states)
        for t in range(steps):
            u = generator.random()
            pairs[t] = state * ACTIONS + (int(u * ACTIONS / EPSILON) if u < EPSILON
                                          else greedy[state])
            move = move_from(model, pairs[t], generator.random())
            rewards[t], state = model.reward[pairs[t], move], model.next[pairs[t], move]
        for t in range(steps - 1, -1, -1):
            first_at[pairs[t]] = t
        g = 0.0
        for t in range(steps - 1, -1, -1):
            g, pair = rewards[t] + GAMMA * g, pairs[t]
            if first_at[pair] == t:
                visits[pair] += 1
                q[pair] += (g - q[pair]) / visits[pair]
                row, best = pair - pair % ACTIONS, 0
                for action in range(1, ACTIONS):
                    best = action if q[row + action] > q[row + best] else best
                greedy[pair // ACTIONS] = best
    return greedy


def control(job):
    return lambda: first_visit_control(np.random.Generator(np.random.SFC64(1)),
                                       inputs.model(job.size), job.size, job.count, job.steps)


@compiled
def least_squares(generator, data, count, steps):
    final = np.zeros((count, FEATURES))
    for first in range(0, count, GROUP):
        w = final[first:first + GROUP]
        for k in range(1, steps + 1):
            alpha, draws = 1 / (k + OFFSET), generator.random(len(w))
            for p in range(len(w)):
                row = np.uint32(draws[p] * len(data))
                residual = -data[row, FEATURES]
                for j in range(FEATURES):
                    residual += w[p, j] * data[row, j]
                for j in range(FEATURES):
                    w[p, j] -= alpha * residual * data[row, j]
    return final[:, 0]


def sgd(job):
    data = np.ascontiguousarray(inputs.regression_table(job.size))
    return lambda: on_every_core(lambda generator, first, last: least_squares(
        generator, data, last - first, job.steps), job.count, EVERYTHING).mean()
