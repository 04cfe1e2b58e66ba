"""The conditions of Theorem 2.1 on generated formulas, beside Bertrand's test and dense slopes."""
import json
import os
import random
import re
import subprocess
import unittest
from fractions import Fraction

import numpy as np

from harness import MCSA

SEED = int(os.environ.get("SEED") or 1)


def conditions(*options):
    done = subprocess.run([MCSA, "root", *options, "--steps=5", "--paths=2", "--json"],
                          stdout=subprocess.PIPE)
    return json.loads(done.stdout)["conditions"]


class Generated(unittest.TestCase):
    def test_steps_at_and_beside_each_boundary(self):
        draw = random.Random(SEED)
        for _ in range(40):
            powers = [Fraction(draw.choice([1, 1, 2, 2]), 2) +
                      draw.choice([0, 0, 0, 1, -1]) * Fraction(1, 10**draw.choice([1, 14]))
                      for _ in range(3)]
            part = Fraction(1, draw.choice([3, 7]))
            step = (f"(k+{draw.randint(0, 9)})^-({part}) / k^({powers[0] - part}) / "
                    f"log(k+2)^({powers[1]}) / log(log(k+3))^({powers[2]})")
            met = powers <= [1, 1, 1] < [2 * power for power in powers]
            self.assertEqual(conditions("--g=w", f"--step={step}")[1]["status"],
                             "met" if met else "violated", step)

    def test_bounds_hold_every_slope_and_a_fall_is_real(self):
        draw = random.Random(SEED)
        shapes = ["sin(U)", "cos(U)", "tanh(U)", "atan(U)", "U/(1+U**2)", "log(1+U**2)"]
        names = {"atan": np.arctan} | vars(np) | {"w": np.linspace(-40, 40, 80001) + 1e-30j}
        for number in range(40):
            terms = [f"{draw.uniform(-1, 1):.2f}*" +
                     shape.replace("U", f"({draw.uniform(0.3, 1):.1f}*w-{draw.randint(0, 2)})")
                     for shape in draw.sample(shapes[:4] if number < 10 else shapes, 2)]
            g = "+".join([f"{3 if number < 10 else draw.choice([0.5, 1, 3])}*w", *terms])
            slopes = eval(g, names).imag / 1e-30
            found = conditions(f"--g={g}")[0]
            if number < 10:
                self.assertEqual(found["status"], "met", g)
            if found["status"] == "met":
                low, high = map(float, re.findall(r"(?<= )\d\S*", found["reason"]))
                self.assertLessEqual(low * 0.999, slopes.min(), g)
                self.assertGreaterEqual(high * 1.001, slopes.max(), g)
            if found["status"] == "violated":
                a, b = map(float, re.search(r"w = (\S+) and (\S+)", found["reason"]).groups())
                between = {"w": np.linspace(a, b, 1001) + 1e-30j}
                self.assertLess(eval(g, names | between).imag.min(), 0, g)
