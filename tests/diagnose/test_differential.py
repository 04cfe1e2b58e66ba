"""root and sgd beside independent answers, on generated problems. SEED varies them.

Every answer that is given must be right. Whether the paths must arrive is settled for each problem
by its kind, so no rate is asked for.
"""
import json
import os
import subprocess
import zlib

import numpy as np

from harness import MCSA, CommandTest
from tests.diagnose import problems

SEED = int(os.environ.get("SEED") or 1)
PATHS = 128


class Differential(CommandTest):
    def each(self, maker, count, check):
        for number in range(count):
            problem = maker(np.random.default_rng([SEED, zlib.crc32(self.id().encode()), number]))
            with self.subTest(number=number, formula=problem.formula):
                check(problem)

    def run_with(self, command, options):
        words = [f"--{name}={value}" for name, value in options.items() if value is not None]
        done = subprocess.run([MCSA, command, *words, "--json", "--threads=1", f"--seed={SEED}"],
                              cwd=self.folder, text=True, capture_output=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        result = json.loads(done.stdout)
        self.assertEqual(done.returncode == 0, result["status"] == "near-root")
        return result

    def assert_none_found(self, result):
        self.assertIsNone(result["root"])
        self.assertNotEqual(result["status"], "near-root")
        self.assertRegex(result["reason"], "no (root|minimum) was found")


class Sgd(Differential):
    def check(self, problem, convex=True):
        """From 0 the paths must arrive if the loss is convex. Otherwise they may end in another
        valley, but must then arrive from beside the minimiser, where any smooth loss is convex."""
        options = {"loss": problem.formula, "paths": PATHS}
        if problem.columns:
            options["data"] = "data.csv"
            np.savetxt(self.folder / "data.csv", np.transpose(list(problem.columns.values())),
                       "%.17g", ",", header=",".join(problem.columns), comments="")
        result = self.run_with("sgd", options)
        if problem.best is None:
            self.assert_none_found(result)
            return
        start, least = problem.loss(0 * problem.best), problem.loss(problem.best)
        excess = start - least + 1e-9 * abs(least)
        self.assertIsNotNone(result["root"])
        self.assertLessEqual(problem.loss(np.array(result["root"])) - least, 1e-7 * excess)
        self.assertAlmostEqual(result["loss"]["start"], start, delta=1e-9 * abs(start))
        self.assertAlmostEqual(result["loss"]["minimum"], least, delta=1e-7 * excess)
        if result["status"] != "near-root" and not convex:
            beside = ",".join(repr(1.001 * float(w)) for w in problem.best)
            result = self.run_with("sgd", options | (result["remedy_options"] or {"start": beside}))
        # At a quartic minimum the error falls like 1/sqrt(log k), so only the loss need arrive.
        if "^4" not in problem.formula:
            self.assertEqual(result["status"], "near-root", result["reason"])
        # A stray path can spoil the mean, and a narrow valley the median of each coordinate.
        centres = [np.array([each[key] for each in result["final"]]) for key in ("mean", "median")]
        allowed = min(0.01 * excess, 0.05 * problem.unit)
        self.assertLessEqual(result["loss"]["final"] - least, allowed)
        self.assertLessEqual(min(map(problem.loss, centres)) - least, allowed)

    def test_least_squares(self):
        self.each(problems.least_squares, 40, self.check)

    def test_logistic(self):
        self.each(problems.logistic, 25, self.check)

    def test_poisson(self):
        self.each(problems.poisson, 15, self.check)

    def test_absolute_error(self):
        self.each(problems.absolute_error, 20, self.check)

    def test_curves(self):
        self.each(problems.curve, 30, lambda problem: self.check(problem, convex=False))

    def test_kinked_or_flat(self):
        self.each(problems.kinked_or_flat, 25, self.check)

    def test_separable_classes(self):
        self.each(problems.separable, 15, self.check)

    def test_no_minimum(self):
        self.each(problems.no_minimum, 50, self.check)


class Root(Differential):
    def assert_arrived(self, result, root):
        """Nearly every path is within a modest share of the problem's own size."""
        size = abs(result["parameters"]["start"] - root) + max(1, abs(root))
        self.assertEqual(result["diverged"], 0)
        for key in ("q01", "q99"):
            self.assertAlmostEqual(result["final"][key], root, delta=0.41 * size)

    def check(self, problem):
        options = {"g": problem.formula, "paths": PATHS}
        options.update(zip((name[2:] for name in problem.options[::2]), problem.options[1::2]))
        result = self.run_with("root", options)
        if problem.root is None:
            self.assert_none_found(result)
            return
        self.assertIsNotNone(result["root"], result["reason"])
        self.assertAlmostEqual(result["root"], problem.root,
                               delta=1e-7 * (abs(problem.root) + problem.scale))
        if result["remedy"]:
            result = self.run_with("root", options | result["remedy_options"])
            self.assertEqual(result["status"], "near-root")
        if problem.must_arrive:
            self.assertEqual(result["status"], "near-root", result["reason"])
        if result["status"] == "near-root":
            self.assert_arrived(result, problem.root)

    def test_slopes_and_roots_of_any_size(self):
        self.each(problems.rising, 50, self.check)

    def test_no_root(self):
        self.each(problems.no_root, 50, self.check)

    def test_means_over_a_normal_law(self):
        self.each(problems.normal_mean, 40, self.check)
