"""Generated claims, against answers that were found apart from src/. Set SEED to vary them.

A sampled mean of a bounded quantity is misjudged with probability below 1e-9, so on any seed
those raise a false alarm less than once in a million runs. The rest have no proven rate.
"""
import math
import os
from random import Random

from harness import MCSA, SANITIZED, CommandTest
from tests.typed import recursions
from tests.typed.generated import results_of
from tests.typed.grading import share, wrong

SEED = int(os.environ.get("SEED", 1))


class Generated(CommandTest):
    def results(self, kind, count, *options):
        results = list(results_of(MCSA, kind, count // (10 if SANITIZED else 1), SEED, *options))
        self.assertFalse(wrong(results), "\n" + wrong(results))
        return results

    def test_every_basis_agrees_with_enumeration(self):
        results = self.results("discrete", 400)
        self.assertGreater(share(results, "right"), 0.75)
        self.assertLessEqual({"exact", "bounded"}, {result["basis"] for result in results})

    def test_moments_of_continuous_draws_agree_with_quadrature(self):
        self.assertGreater(share(self.results("continuous", 100), "right"), 0.5)

    def test_simulate_agrees_with_enumeration(self):
        """By Bernstein's inequality at 1e-10. `simulate` rounds, so ties must be of integers."""
        logarithm, random = math.log(2e10), Random(SEED)
        for paths in 10 * [1, 2, 31, 256, 257, 4096, 4096, 4096]:
            recursion, steps = recursions.enumerated(random)
            text = "\n".join(recursion.text())
            if recursion.tied and any(sign in text for sign in (".", "/", "**", "mod")):
                continue
            final = self.json("simulate", "-", "--steps", len(steps), "--paths", paths, "--seed",
                              SEED, input=text)["runs"][0]["final"]
            for state in recursion.states:
                law = recursions.law_of(recursions.name(f"{state}[k+1]"), steps[-1])
                rounding = 1e-7 * (1 + max(map(abs, law)))
                radius = math.sqrt(2 * recursions.variance(law) * logarithm / paths) + \
                    (max(law) - min(law)) * logarithm / paths
                self.assertAlmostEqual(final[state]["mean"], recursions.mean(law),
                                       delta=radius + rounding, msg=text)
                self.assertGreaterEqual(final[state]["q01"], min(law) - rounding, text)
                self.assertLessEqual(final[state]["q99"], max(law) + rounding, text)
                if paths == 1:
                    self.assertLess(min(abs(final[state]["mean"] - v) for v in law), rounding, text)

    def test_limits_with_known_answers(self):
        results = self.results("limits", 300, "--steps", "1e3", "--effort", 0.25)
        self.assertGreater(share(results, "right"), 0.8)

    def test_simulation_alone_is_never_wrong_beyond_its_resolution(self):
        self.results("hard", 100, "--steps", "1e3", "--effort", 0.25)
