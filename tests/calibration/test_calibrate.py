"""The calibration must itself be able to fail."""
import contextlib
import io
import random
import unittest

from tests.calibration import calibrate


def faults_with(evidence_from):
    coin = random.Random(1)
    sound = [{"null_cdf": [u, u], "interval": [0, 1], "expected": 0.5}
             for u in (coin.random() for _ in range(200))]
    tests = {("sound",): sound, ("suspect",): [evidence_from(coin.random()) for _ in range(200)]}
    with contextlib.redirect_stdout(io.StringIO()):
        return calibrate.judge_tests(tests, 0.95, coin)


class Calibration(unittest.TestCase):
    def test_a_discrete_law_and_a_loose_bound_pass(self):
        self.assertEqual(faults_with(lambda u: {"null_cdf": [0, .5] if u < .5 else [.5, 1]}), 0)
        self.assertEqual(faults_with(lambda u: {"p_value": min(1, 3 * u)}), 0)

    def test_gross_faults_are_found(self):
        self.assertGreater(faults_with(lambda u: {"null_cdf": [u ** 5] * 2}), 0)
        self.assertGreater(faults_with(lambda u: {"null_cdf": [0.5, 0.5]}), 0)
        self.assertGreater(faults_with(lambda u: {"p_value": u / 3}), 0)
        self.assertGreater(
            faults_with(lambda u: {"p_value": 1, "interval": [0, 0.6], "expected": u}), 0)
