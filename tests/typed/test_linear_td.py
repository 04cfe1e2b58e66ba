"""TD(0) with features, on generated chains, against the projected Bellman equation in NumPy."""
import os
import random

import numpy as np

from harness import MCSA, CommandTest
from tests.typed.grading import check

SEED = int(os.environ.get("SEED") or 1)
UPDATE = ("s[1] = 1\nnext ~ categorical(chain(s, :))\ns[k+1] = next\nw[1] = zeros(2)\n"
          "w[k+1] = w + alpha*(R(s) + dot(0.9*X(next, :) - X(s, :), w))*X(s, :)\n")
FEATURES = [[1, 0], [1, 1], [0, 2]]
CYCLE = [[1, 1, 0], [0, 1, 1], [1, 0, 1]]


def block(chain, rewards, steps, statement, update=UPDATE):
    return (f"```mcsa\nchain = {chain}\nX = {FEATURES}\nR = {rewards}\nalpha = {steps}\n"
            f"{update}claim {statement} almost surely\n```\n")


def fixed_point(weights, rewards):
    chain, features = np.array(weights, float), np.array(FEATURES)
    chain /= chain.sum(axis=1, keepdims=True)
    weighted = features.T * np.linalg.matrix_power(chain, 1 << 10)[0]
    return np.linalg.solve(weighted @ (features - 0.9 * chain @ features), weighted @ rewards)


class LinearTD(CommandTest):
    def judged(self, blocks):
        return check(MCSA, "-", "--steps", 10, text="".join(blocks))

    def test_the_fixed_point_holds_and_a_near_miss_is_refuted(self):
        generator = random.Random(SEED)
        for steps in "1/(k + 10)", "k^-0.7/9", "1/(k*log(k + 9))":
            chain = [[generator.randint(1, 4) for _ in range(3)] for _ in range(3)]
            rewards = [generator.randint(-3, 3) for _ in range(3)]
            limit = fixed_point(chain, rewards)[1]
            results = self.judged(block(chain, rewards, steps, f"w(2) -> {value:.12f} +- 1e-9")
                                  for value in (limit, limit + 1e-8))
            self.assertEqual([(result["verdict"], result["basis"]) for result in results],
                             [("holds", "theorem"), ("refuted", "theorem")], (chain, rewards))

    def test_no_theorem_gives_the_fixed_point_when_a_hypothesis_is_broken(self):
        rewards = [1, 0, -2]
        claim = "w(1) -> -60/41"
        self.assertEqual(self.judged([block(CYCLE, rewards, "1/k", claim)])[0]["verdict"], "holds")
        cases = {
            "an unstable matrix": block(CYCLE, rewards, "-1/k", claim),
            "summable steps": block(CYCLE, rewards, "1/k^2", claim),
            "a constant step": block(CYCLE, rewards, "0.1", claim),
            "two classes": block([[0, 1, 1], [0, 1, 0], [0, 0, 1]], rewards, "1/k", "w(1) -> 10"),
            "steps that watch the chain": block(CYCLE, rewards, "s/k", claim),
            "a chain that watches the weights": block(
                CYCLE, rewards, "1/k", claim,
                UPDATE.replace("chain(s, :)", "chain(s, :) + [w(1)^2, 0, 0]")),
            "noise with no mean": block(
                CYCLE, rewards, "1/k", claim, "z ~ t(1)\n" + UPDATE.replace("R(s)", "R(s) + z"))}
        for name, result in zip(cases, self.judged(cases.values()), strict=True):
            self.assertNotEqual(result["verdict"], "holds", name)
