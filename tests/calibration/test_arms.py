"""Rules that every check's arms must keep, read from the evidence that make wrote."""
import json
import math
import unittest
from pathlib import Path

from harness import MCSA

RUN = json.loads((Path(MCSA).parent / "evidence" / "verify.json").read_text())
# This tolerance is the spacing of a search grid, and not rounding.
COARSE = {("mvt-scalar-only", "the least miss")}


def tests_of(evidence):
    return {(each["label"], each["relation"], each.get("statistic")) for each in evidence}


class Arms(unittest.TestCase):
    def test_a_valid_twin_passes_the_test_that_a_counterexample_fails(self):
        arms = [(claim, arm) for claim in RUN["claims"] for arm in claim["counterexamples"]]
        self.assertTrue(arms)
        for claim, arm in arms:
            with self.subTest(claim=claim["id"], arm=arm["name"]):
                failed = tests_of(each for each in arm["evidence"] if each["rejected"])
                self.assertTrue(failed & tests_of(claim["evidence"]))

    def test_tolerances_are_no_more_than_rounding(self):
        for claim in RUN["claims"]:
            for each in claim["evidence"]:
                if each["kind"] == "exact" and (claim["id"], each["label"]) not in COARSE:
                    with self.subTest(claim=claim["id"], label=each["label"]):
                        scale = max(1, abs(each["expected"]))
                        self.assertLessEqual(each["tolerance"], 1e-7 * scale)

    def test_an_arm_departs_in_rate_as_far_as_it_declares(self):
        """Its power is worked out from that distance. The margin is Hoeffding's, at our level."""
        for claim in RUN["claims"]:
            for arm in claim["controls"] + claim["counterexamples"]:
                reaches = [each["departure"] + (-math.log(RUN["level"]) / 2 / each["samples"])**0.5
                           for each in arm["evidence"] if each.get("statistic") == "rate"]
                if reaches and "departs_by" in arm:
                    with self.subTest(claim=claim["id"], arm=arm["name"]):
                        self.assertGreaterEqual(max(reaches), arm["departs_by"])

    def test_the_printed_rate_covers_every_test_that_was_made(self):
        power_claims = sum("departs_by" in arm for claim in RUN["claims"]
                           for arm in claim["controls"] + claim["counterexamples"])
        self.assertLessEqual((RUN["statistical_tests"] + power_claims) * RUN["level"],
                             RUN["false_alarm_rate"])
