"""What a claim means: its values, its ranges, and the cases that are easy to get wrong."""
import json
import math
import unittest

from harness import DATA, MCSA, ROOT, CommandTest
from tests.typed.corpus import graded
from tests.typed.grading import check, described

STORED, OUTSIDE = ROOT / "tests/stored/typed", DATA.parent


def judged(block, *options):
    """A block's lines may be parted by semicolons."""
    result, = check(MCSA, "-", *options, text=block.replace("; ", "\n"))
    return result


class Claims(CommandTest):
    def expect(self, block, verdict, basis, *options):
        result = judged(block, *options)
        self.assertEqual((result["verdict"], result["basis"], result["fault"]),
                         (verdict, basis, False), f"{block}\n{result['evidence']}")
        return result


class EasyToMiscompute(Claims):
    def test_a_state_with_one_value_is_not_taken_for_zero(self):
        for block, mean, at_zero in [
                ("c ~ bernoulli(0.25); y[1] = 3; y[k+1] = y^2 + c", 9.25, 0.25),
                ("c ~ sign(); y[1] = -1; y[k+1] = y - (y^3 + c)/(k + 3)", -0.75, 0)]:
            self.expect(f"{block}; claim E[y] = {mean} at k = 2", "holds", "exact")
            self.expect(f"{block}; claim E[y] = {at_zero} at k = 2", "refuted", "exact")

    def test_a_gambler_with_an_edge_is_not_surely_ruined(self):
        game = "up ~ bernoulli(0.7); x[1] = 3; x[k+1] = if(x > 0, x + 2*up - 1, x); claim "
        self.assertEqual(judged(game + "P[x > 0] -> 0", "--steps", "1e4")["verdict"], "refuted")
        survival = judged(game + "P[x > 0] -> 1 - (3/7)^3", "--steps", "1e4")
        self.assertNotEqual(survival["verdict"], "refuted")

    def test_a_mean_that_is_infinite_does_not_pass(self):
        block = "a ~ normal(0, 1); b ~ normal(0, 1); claim E[exp(a*exp(b/4)/10)] <= 3 at k = 1"
        self.assertNotEqual(judged(block, "--effort", 0.25)["verdict"], "holds")

    def test_a_bound_that_is_passed_long_after_the_last_step_does_not_hold(self):
        block = "h[1] = 1; h[k+1] = h + 2/(k + 1); claim always h < 60"
        self.expect(block, "refuted", "theorem")
        self.assertNotEqual(judged(block, "--no-theorems")["verdict"], "holds")

    def test_a_tilted_exponential_has_an_exact_mean_where_it_has_one(self):
        block = "t ~ exponential(1/5); claim E[t^2*exp({}*t)] = 5/4 at k = 1"
        self.expect(block.format(3), "holds", "exact")
        # The formula 10/(5 - a)^3 gives -5/4 here, where the mean is infinite.
        infinite = judged(block.format(7).replace("5/4", "-5/4"), "--effort", 0.25)
        self.assertNotEqual(infinite["verdict"], "holds")

    def test_an_invariant_outlasts_overflow(self):
        pell = "u[1] = 2; v[1] = 1; u[k+1] = 2*u + 3*v; v[k+1] = u + 2*v; claim always "
        self.expect(pell + "u^2 - 3*v^2 == 1", "holds", "theorem")
        self.assertEqual(judged(pell + "u^2 - 2*v^2 == 2")["verdict"], "refuted")

    def test_terms_that_cancel_need_no_moments(self):
        block = ("z ~ normal(0, 1); t[1] = 0; t[k+1] = t + z^2; x[1] = 1; y[1] = 2; "
                 "x[k+1] = x^7 + x/2 + t; y[k+1] = x^7 + y/2; claim E[x - y] = ")
        mean = -1
        for k in range(1, 30):
            mean = mean / 2 + k - 1
        self.expect(f"{block}{mean} +- 1e-12 at k = 30", "holds", "exact")
        self.expect(f"{block}{mean + 1e-11} +- 1e-12 at k = 30", "refuted", "exact")

    def test_dozens_of_coins_that_keep_their_faces(self):
        block = "".join(f"toss{i} ~ bernoulli(1/4); face{i} ~ bernoulli(1/2); c{i}[1] = 0; "
                        f"c{i}[k+1] = if(toss{i} == 1, face{i}, c{i}); " for i in range(36))
        block += f"n = {' + '.join(f'c{i}' for i in range(36))}; p = (1 - 0.75^(k - 1))/2; claim "
        self.expect(block + "Var[n] = 36*p*(1 - p) at k = 20", "holds", "exact")
        self.expect(block + "E[n] = 36*p for all k", "holds", "theorem")

    def test_a_closed_form_of_any_order_holds_only_if_every_step_agrees(self):
        block = "b ~ bernoulli(0.3); p[1] = 5; x[1] = 5; x[k+1] = 2*x - p + b; p[k+1] = x; claim "
        self.expect(block + "E[x] = 5 + 0.15*k*(k - 1) for all k", "holds", "theorem")
        self.expect(block + "Var[x] = 0.035*k*(k - 1)*(2*k - 1) for all k", "holds", "theorem")
        for wrong in "2^-k*(k - 1)*(k - 2)*(k - 3)", "(k == 5000)", "max(0, 1 - abs(k - 5000))":
            result = judged(f"{block}E[x] = 5 + 0.15*k*(k - 1) + {wrong} for all k", "--steps", 100)
            self.assertNotEqual(result["verdict"], "holds", wrong)

    def test_a_slope_is_not_taken_for_the_middle_of_its_range(self):
        block = "y ~ sign(); z ~ sign(); u[1] = 1; v[1] = 1; v[k+1] = v - (v - u/10 + y)/k; " \
            "u[k+1] = u - (u - {}*sin(u) + v/10 + z)/k; claim u -> 0 almost surely"
        self.expect(block.format(0.25), "holds", "theorem")
        repelled = judged(block.format(3), "--steps", "1e3", "--effort", 0.25)
        self.assertNotEqual(repelled["verdict"], "holds")

    def test_normal_draws_reach_the_root_of_a_logarithm_and_no_further(self):
        block = "z ~ normal(0, 1); claim z/log(k + 1)^{} -> 0 almost surely"
        self.expect(block.format(0.51), "holds", "theorem")
        self.assertNotEqual(judged(block.format(0.5), "--steps", "1e3")["verdict"], "holds")

    def test_many_coins_are_counted_exactly(self):
        coins = [f"c{i}" for i in range(14)]
        block = "".join(f"{coin} ~ bernoulli(0.25); " for coin in coins) + \
            f"n[1] = 0; n[k+1] = n + {' + '.join(coins)}; claim E[n] = 3.5*(k - 1)"
        self.expect(block + " for k = 1 .. 40", "holds", "exact")
        wrong = self.expect(block + " + (k == 3)/100 for k = 1 .. 40", "refuted", "exact")
        self.assertIn("at k = 3,", wrong["evidence"])

    def test_an_unclear_step_does_not_hide_a_wrong_one(self):
        block = "z ~ normal(0, 1); claim E[if(k < 5, atan(z), exp(z*exp(z)))] = (k == 2) " \
            "for k = 1 .. 8"
        result = judged(block, "--effort", 0.25)
        self.assertEqual(result["verdict"], "refuted")
        self.assertIn("at k = 2,", result["evidence"])


class Values(Claims):
    def test_a_tolerance_is_never_a_subtraction(self):
        mean = "u ~ uniform(0, 4); claim E[u] = {} at k = 1"
        for sign in "+-", "±":
            for value, verdict in [("2.25 @ 0.25", "holds"), ("1.75@0.25", "holds"),
                                   ("2.26 @ 0.25", "refuted"), ("1.74 @ 0.25", "refuted"),
                                   ("1 + 1.1 @ 1/5", "holds")]:
                self.expect(mean.format(value.replace("@", sign)), verdict, "exact")
            self.expect(f"claim 3 + 1/k -> 2.9 {sign} 0.11", "holds", "theorem")
            self.expect(f"claim 3 + 1/k -> 2.9 {sign} 0.09", "refuted", "theorem")

    def test_only_a_lone_decimal_of_four_digits_is_a_rounding(self):
        for truth, value, verdict in [
                ("2/3", "0.6667", "holds"), ("2/3", "0.6666", "refuted"),
                ("2/3", "0.667", "refuted"), ("2/3", "0.66670", "refuted"),
                ("2/3", "2*0.33333", "refuted"), ("-2/3", "-0.6667", "holds"),
                ("2/300", "0.006667", "holds"), ("2/300", "0.0067", "refuted"),
                ("200/3", "66.67", "holds"), ("0.50004", "0.5000", "holds"),
                ("0.50006", "0.5000", "refuted"), ("0.1 + 0.2", "0.3", "holds"),
                ("1000.2", "1000", "refuted")]:
            self.expect(f"claim E[{truth}] = {value} at k = 1", verdict, "exact")
            self.expect(f"claim {truth} + 1/k -> {value}", verdict, "theorem")


class Ranges(Claims):
    def test_a_dash_is_not_a_range(self):
        self.refused("check", "-", input="for a in 0.25 - 3\nclaim a/k -> 0", naming="0.25 .. 3")

    def test_a_range_across_zero_is_searched_on_both_sides(self):
        for low, high in (0.15, 0.7), (-2.6, -2.1), (-0.8, -0.2):
            result = judged(f"for a in -3 .. 0.9; claim P[a > {low} and a < {high}] = 0 at k = 1")
            self.assertTrue(low < result["counterexample"]["parameters"]["a"] < high)

    def test_thresholds(self):
        gain = "for c in 0.1 .. 2; z ~ sign(); w[1] = 1; w[k+1] = w - ({}*w + z)/(k + 7); " \
            "claim E[w^2] = O(1/k)"
        root = math.sqrt(3)
        for block, parts, sentence in [
                (gain.format("3*c"), [(1 / 6, 2)], "holds for c > 1/6, and not for c <= 1/6."),
                (gain.format("c^2"), [(math.sqrt(0.5), 2)], "holds for c > 0.7071067812, and not"),
                ("for c in 1 .. 3; claim E[k^c] = O(k^2)", [(1, 2)],
                 "holds for c <= 2, and not for c > 2."),
                ("for c in -2 .. 2; w[1] = 1; w[k+1] = (c^2 - 2)*w; claim w -> 0",
                 [(-root, -1), (1, root)], "and for 1 < c < 1.732050808, and not")]:
            result = self.expect(block, "refuted", "theorem")
            self.assertIn(sentence, result["evidence"])
            for found, expected in zip(result["holds_for"], parts, strict=True):
                self.assertAlmostEqual(math.dist(found, expected), 0, places=12)
            failing = result["counterexample"]["parameters"]["c"]
            self.assertFalse(any(low < failing < high for low, high in parts))

    def test_a_range_may_hold_everywhere_nowhere_or_but_for_a_point(self):
        block = "for c in 1 .. 3; claim {} -> 0"
        self.assertEqual(self.expect(block.format("k^-c"), "holds", "theorem")["holds_for"],
                         [[1, 3]])
        self.assertEqual(self.expect(block.format("c"), "refuted", "theorem")["holds_for"], [])
        point = self.expect(block.format("k^-((c - 1.2345)^2)"), "refuted", "theorem")
        self.assertEqual(point["counterexample"]["parameters"], {"c": 1.2345})

    def test_two_ranges(self):
        block = "for a in 0.1 .. 2; for b in {} .. 3; claim k^(a - b) -> 0"
        whole = self.expect(block.format(2.01), "holds", "theorem")
        self.assertIn("the whole range", whole["method"])
        self.assertIsNone(whole["holds_for"])
        for low in 0.5, 2:
            failing = self.expect(block.format(low), "refuted", "theorem")["counterexample"]
            self.assertGreaterEqual(failing["parameters"]["a"], failing["parameters"]["b"])

    def test_a_range_that_was_only_sampled_does_not_earn_a_theorem(self):
        block = "for n in {}; claim k^-(1 + mod(floor(100*n), 2)) + 1/k^2 -> 0"
        self.expect(block.format("1, 2, 3"), "holds", "theorem")
        sampled = self.expect(block.format("1 .. 3"), "holds", "trend", "--steps", "1e4")
        self.assertIsNone(sampled["holds_for"])
        self.assertGreater(sampled["values_tried"], 2)


class Methods(Claims):
    def test_theorems_can_be_left_out(self):
        block = "for c in 1 .. 2; z ~ sign(); w[1] = 4; w[k+1] = w - c*(w - 1 + z)/k; claim "
        options = "--no-theorems", "--steps", "1e5", "--effort", 0.25
        for limit, verdict in (1, "holds"), (2, "refuted"):
            statement = f"{block}w -> {limit} in mean square"
            self.expect(statement, verdict, "theorem")
            self.assertIsNone(self.expect(statement, verdict, "trend", *options)["holds_for"])
        for values, basis in ("1, 2", "exact"), ("1 .. 2", "trend"):
            statement = block.replace("1 .. 2", values) + "E[w] = 4 - 3*c at k = 2"
            self.expect(statement, "holds", basis, *options)

    def test_any_steps_and_noise_hold_only_by_theorem(self):
        block = "a = any_steps(); e ~ any_noise(4); w[1] = -3; " \
            "w[k+1] = w - a*(2*w - 2 + atan(w - 1) + e); claim w -> 1 almost surely"
        self.expect(block, "holds", "theorem")
        unproved = judged(block, "--no-theorems", "--steps", "1e3", "--effort", 0.25)
        self.assertEqual(unproved["verdict"], "inconclusive")

    def test_the_steps_or_noise_that_refute_can_be_pasted_in(self):
        update = "w[1] = 1; w[k+1] = w - a*(w + e); claim "
        for general, rest in [
                ("e ~ any_noise(4)", f"a = k^-0.4; {update}w -> 0 almost surely"),
                ("a = any_steps()", f"e ~ sign(); {update}E[w^2] = O(1/k)"),
                ("a = any_steps(); e ~ any_noise(2)", f"{update}E[w^2] = O(k^-0.4)")]:
            result = self.expect(f"{general}; {rest}", "refuted", "theorem")
            lines = result["counterexample"]["reason"].split("It fails with:\n")[1]
            self.assertNotIn("any_", lines)
            self.expect(f"{lines}; {rest}", "refuted", "theorem")


class Stored(CommandTest):
    def test_version_1_blocks_keep_their_meaning_and_reports_their_fields(self):
        old = json.loads((STORED / "report.json").read_text())
        self.write("notes.md", (STORED / "notes.md").read_text())
        new = self.json("check", "notes.md", "--steps", "1e4")
        self.assertLessEqual(old.keys(), new.keys())
        self.assertEqual(old["counts"], new["counts"])
        for before, now in zip(old["claims"], new["claims"], strict=True):
            self.assertLessEqual(before.keys(), now.keys())
            for field in "id", "file", "line", "statement", "verdict", "recorded":
                self.assertEqual(before[field], now[field], before["statement"])
            if before["counterexample"]:
                self.assertEqual(before["counterexample"].keys(), now["counterexample"].keys())
                self.assertEqual(before["counterexample"]["parameters"].keys(),
                                 now["counterexample"]["parameters"].keys())


@unittest.skipUnless((OUTSIDE / "cases").is_dir(), "SHARED does not name the examples")
class Outside(CommandTest):
    def test_each_example_gets_its_verdict(self):
        for name in "claim-examples-more.md", "cases/miscomputed.md", "cases/wrong-limits.md":
            text = (OUTSIDE / name).read_text()
            for result in graded(MCSA, OUTSIDE / name):
                answer = "\n".join(text.splitlines()[:result["line"]]).rsplit("\n**", 1)[1]
                # A few paths of MC Basic lag, so a rare one may, and its mean is left open.
                may_be_open = answer.startswith("Refuted or inconclusive")
                with self.subTest(result["id"]):
                    self.assertIn(result["grade"], ["right"] + ["inconclusive"] * may_be_open,
                                  described(result))
