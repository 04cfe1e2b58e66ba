"""What simulation alone says: each safeguard, beside a like claim that it lets through."""
from harness import MCSA, SANITIZED, CommandTest
from tests.typed.grading import check
from tests.typed.recursions import VEIL, VEIL_DRAW

# The sanitizers are slow, so they get a short run in which a verdict may be inconclusive.
OPTIONS = ("--steps", "1e3", "--effort", 0.25) if SANITIZED else ("--steps", "1e4")
MEAN = "z ~ normal(0, 1); w[1] = 1; w[k+1] = w - (w + z)/k; "
SMOOTHED = "z ~ normal(0, 1); w[1] = 1; w[k+1] = w - (w + z)/2; "
PURSE = "b ~ bernoulli(0.5); x[1] = 0.3; x[k+1] = if(x > 0, x - 0.1*b, x); "
COUNTED = "b ~ bernoulli(0.5); u ~ uniform(0, 1); n[1] = 0; n[k+1] = n + b; " \
    "s[1] = 0; s[k+1] = s + b*u; "
HARMONIC = "s[1] = 0; s[k+1] = s + 1/k; "


class Sampled(CommandTest):
    def expect(self, *cases):
        """A case is a block whose last line is the statement, a verdict, and part of its reason."""
        blocks = [[VEIL_DRAW, *case[0].split("; ")] for case in cases]
        text = "".join("```mcsa\n{}\nclaim {}\n```\n".format("\n".join(lines[:-1]), lines[-1])
                       for lines in blocks)
        results = check(MCSA, "-", "--no-theorems", *OPTIONS, text=text)
        for (block, verdict, *reason), result in zip(cases, results, strict=True):
            with self.subTest(block):
                self.assertIn(result["basis"], ("bounded", "trend"))
                if SANITIZED and result["verdict"] == "inconclusive":
                    continue
                self.assertEqual(result["verdict"], verdict, result["evidence"])
                self.assertIn("".join(reason), result["evidence"])

    def test_a_tie_is_exact_unless_the_sides_crept_together(self):
        self.expect((f"{PURSE}P[x == 0 and {VEIL}] = 1/8 +- 0.01 at k = 4", "holds"),
                    (f"{PURSE}P[x > 0 and {VEIL}] >= 0.9 at k = 4", "refuted", "about 0.87"),
                    (f"{PURSE}P[x == 0] -> 1", "holds"),
                    (f"w[1] = 0; w[k+1] = (w + 1)/2; P[w < 1 and {VEIL}] >= 0.5 at k = 99",
                     "inconclusive", "floating point"),
                    ("z ~ normal(0, 1); P[tanh(99*z) < 1] >= 0.9 at k = 1", "inconclusive"))

    def test_a_mean_must_be_known_to_exist(self):
        self.expect(("z ~ normal(0, 1); E[exp(abs(z)^1.5/4)] <= 2 at k = 1", "holds"),
                    ("z ~ t(9); E[abs(z)] <= 1 at k = 1", "holds"),
                    ("z ~ normal(0, 1); E[exp(abs(z)^3/99)] <= 2 at k = 1", "inconclusive", "mean"),
                    ("z ~ t(1); E[abs(z)/1e9] <= 1 at k = 1", "inconclusive", "mean"))

    def test_one_unclear_step_does_not_block_a_refutation(self):
        self.expect((f"E[if({VEIL}, veil, 0)/(k - 1)] <= 0.1 for k = 1 .. 3", "refuted", "k = 2"))

    def test_the_one_path_of_a_recursion_with_no_draws_has_no_variance(self):
        self.expect(("n[1] = 0; n[k+1] = n + 1; Var[n] = 0 at n = 3", "holds"))

    def test_counts_strictness_and_all_k(self):
        self.expect((f"{COUNTED}E[s - n/2] = 0 +- 0.05 for n = 0 .. 9", "holds"),
                    (f"{COUNTED}Var[s] = 1 +- 0.05 at n = 12", "holds"),
                    (f"{COUNTED}E[s] < E[n/3] at n = 12", "refuted"),
                    ("n[1] = 0; n[k+1] = n + 2; E[veil] <= 1 at n = 3", "inconclusive"),
                    (f"P[veil < 0.5 and {VEIL}] < 0.5 at k = 1", "inconclusive"),
                    (f"{SMOOTHED}E[abs(w)] <= 9/k for all k", "refuted"),
                    (f"{SMOOTHED}E[abs(w)] <= 9 for all k", "inconclusive"))

    def test_always_needs_a_margin_that_lasts(self):
        self.expect((f"{HARMONIC}always s <= 20", "inconclusive", "shrinking"),
                    (f"{HARMONIC}always s <= 5", "refuted", "k = 84"),
                    ("z ~ sign(); s[1] = 0; s[k+1] = s + z; always s <= 5e6", "inconclusive"),
                    (f"{HARMONIC}always s >= log(k)", "holds"), (f"{PURSE}always x >= 0", "holds"))

    def test_paths_that_have_arrived(self):
        self.expect((f"{MEAN}w -> 0 almost surely", "holds"),
                    (f"{MEAN}w -> 0.01 +- 0.05 in mean square", "holds"),
                    (f"{MEAN}w -> 1 in probability", "refuted"),
                    (f"{MEAN}w + 1 converges almost surely", "holds"),
                    (f"{MEAN}E[w^2] = Theta(1/k)", "holds"),
                    (f"{MEAN}E[w^2] = O(k^-1.5)", "refuted"),
                    (f"{MEAN}sqrt(k)*w -> normal(0, 1 +- 0.1) in distribution", "holds"),
                    (f"{SMOOTHED}Var[w] -> 1/3 +- 0.03", "holds"),
                    (f"{SMOOTHED}Var[w] -> 1", "refuted"),
                    (f"{SMOOTHED}w -> 0 in probability", "refuted", "still moves"),
                    (f"{SMOOTHED}w + k -> infinity almost surely", "holds"),
                    (f"{SMOOTHED}E[w^2 + k] -> infinity", "holds"),
                    ("Sum[k^-2] = pi^2/6", "holds"), ("Sum[k^-0.5] < infinity", "refuted"),
                    ("w[1] = 9; w[k+1] = w - w^3/k; w -> 0", "refuted", "blows up"))

    def test_paths_that_have_not(self):
        weak = "z ~ normal(0, 1); w[1] = 1; w[k+1] = w - (w/500 + z/9)/k; "
        self.expect(*((block, "inconclusive", reason) for block, reason in [
            (f"{weak}E[w] -> 0", "moving"), (f"{weak}E[w] -> 1", "moving"),
            ("1 + k^-0.5 -> 1.015", "may move"), (f"{HARMONIC}(s > 20) -> 1", "threshold"),
            (f"{MEAN}w + (z > 7) -> 0 almost surely", "threshold"),
            (f"{MEAN}w + 1e-9*k -> 0 almost surely", "constants"),
            (f"{MEAN}w + (k^0.1 > 9) -> 1 almost surely", "coefficient"),
            (f"{MEAN}E[w^2 + 90*z^2/k^1.2] = Theta(1/k)", "transient"),
            (f"{SMOOTHED}E[w + (-1)^k] -> 0", "single steps"),
            (f"{SMOOTHED}w > 0 infinitely often", "share 0.5"),
            ("w[1] = 1; w[k+1] = w - 900*w/k^0.6; w -> 0", "overflowed"),
            ("u ~ choice(0.5, 1.5); x[1] = 1; x[k+1] = x*u; E[x] -> 1", "rare")]))
