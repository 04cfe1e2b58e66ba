"""mcsa root: Robbins-Monro on a typed function."""
import csv
import json
import math
import re
import random
import shlex
import statistics
import subprocess

from harness import MCSA, CommandTest

Z = 6.2  # a normal variable is this far out with probability below 1e-9


class RootTest(CommandTest):
    def root(self, g, *arguments, status="near-root"):
        result = self.json("root", "--g", g, *arguments, status=int(status != "near-root"))
        self.assertEqual(result["status"], status)
        return result

    def assert_suggestion_works(self, g, *arguments, result):
        step, steps = result["suggestion"]["step"], result["suggestion"]["steps"]
        self.assertIn(f"--step '{step}'", result["remedy"])
        self.root(g, *arguments, "--step", step, "--steps", steps)


class Paths(RootTest):
    def test_a_linear_g_has_the_law_of_an_average(self):
        for noise, sd in (("normal:2", 2), ("uniform:3", 3**0.5), ("sign:0.5", 0.5),
                          ("t:10", 1.25**0.5)):
            final = self.root("w - 1", "--noise", noise, "--steps", 400, "--paths", 4000)["final"]
            self.assertAlmostEqual(final["mean"], 1, delta=Z * sd / 20 / math.sqrt(4000))
            self.assertAlmostEqual(final["sd"] * 20 / sd, 1, delta=Z / math.sqrt(2 * 4000))
            self.assertAlmostEqual(final["standard_error"], final["sd"] / math.sqrt(4000))

    def test_k_steps_end_at_iterate_k_plus_one(self):
        result = self.root("0.5*w", "--start", 8, "--noise", "none", "--steps", 2, status="not-yet")
        self.assertEqual(result["final"]["mean"], 8 * (1 - 0.5) * (1 - 0.25))

    def test_echoes_its_defaults(self):
        expected = {"start": 0, "noise": "normal:1", "steps": 1000, "paths": 1000, "step": "1/k"}
        self.assertLessEqual(expected.items(), self.root("w")["parameters"].items())
        text = self.mcsa("root", "--g", "w").stdout
        for phrase in ("normal:1", "1/k", "20260725", "standard_error", "near-root"):
            self.assertIn(phrase, text)

    def test_has_help(self):
        for command in ("mean", "root", "sgd"):
            self.assertIn("--step FORMULA", self.mcsa(command, "--help").stdout)

    def test_only_the_seed_changes_the_result(self):
        def output(*more):
            return self.mcsa("root", "--g", "w + 0.5*sin(w) - 1", "--json", *more).stdout
        self.assertEqual(output("--threads", 1), output("--threads", 7, "--csv", "bands.csv"))
        self.assertEqual(output("--rng", "mt19937"), output("--rng", "mt19937"))
        self.assertNotEqual(self.root("w")["final"], self.root("w", "--seed", 2)["final"])

    def test_saves_a_bounded_table_of_bands_and_a_plot(self):
        result = self.root("w - 1", "--steps", 20000, "--paths", 300, "--csv", "bands.csv",
                           "--plot", "bands.svg")
        with open(self.folder / "bands.csv") as file:
            rows = list(csv.DictReader(file))
        self.assertLessEqual(len(rows), 200)
        self.assertEqual((rows[0]["k"], rows[0]["mean"], rows[-1]["k"]), ("1", "0", "20001"))
        self.assertEqual(float(rows[-1]["mean"]), result["final"]["mean"])
        for row in rows:
            levels = [float(row[name]) for name in ("q05", "q25", "median", "q75", "q95")]
            self.assertEqual(levels, sorted(levels))
        self.assertIn("middle 90%", (self.folder / "bands.svg").read_text())

    def test_a_jump_over_a_pole_is_placed_and_drawn(self):
        result = self.root("100 - 120/(1+w)", "--plot", "away.svg", status="diverged")
        ends = re.search(r"between w = (\S+) and (\S+)", result["conditions"][0]["reason"])
        self.assertTrue(float(ends[1]) <= -1 <= float(ends[2]))
        self.assertRegex((self.folder / "away.svg").read_text(), r">−\d00<")

    def test_plots_even_when_every_path_is_lost(self):
        self.root("w^2 + 1", "--plot", "lost.svg", status="diverged")
        self.assertIn("paths still finite", (self.folder / "lost.svg").read_text())


class Status(RootTest):
    def test_the_unstable_cubic_is_reported(self):
        result = self.root("w^3 - 5", "--steps", 50, status="diverged")
        self.assertGreater(result["diverged"], 960)
        self.assertAlmostEqual(result["root"], 5 ** (1 / 3), places=12)
        self.assertEqual(result["conditions"][0]["status"], "violated")
        self.assert_suggestion_works("w^3 - 5", result=result)

    def test_a_gentle_slope_is_too_slow(self):
        result = self.root("0.1*(w - 10)", status="not-yet")
        exact = 10 - 10 * math.prod(1 - 0.1 / k for k in range(1, 1001))
        self.assertAlmostEqual(result["final"]["mean"], exact,
                               delta=Z * result["final"]["standard_error"])
        self.assertAlmostEqual(result["root"], 10)
        self.assertEqual([each["status"] for each in result["conditions"]], ["met"] * 3)
        self.assert_suggestion_works("0.1*(w - 10)", result=result)

    def test_a_falling_g_diverges_however_slowly(self):
        for g in ("10 - 2*w", "2 - 0.1*w"):
            result = self.root(g, status="diverged")
            self.assertEqual((result["diverged"], result["not_finite"]), (1000, 0))
            self.assertIn("repels", result["reason"])
            self.assertEqual(result["remedy_options"]["g"], f"-({g})")
            self.mcsa("root", *shlex.split(result["remedy"])[1:])

    def test_one_early_overshoot(self):
        result = self.root("exp(w) - 2", "--start", 5, status="not-yet")
        exact = 5 - math.exp(5) + 2 * sum(1 / k for k in range(1, 1001))
        self.assertAlmostEqual(result["final"]["mean"], exact,
                               delta=Z * result["final"]["standard_error"])
        self.assert_suggestion_works("exp(w) - 2", "--start", 5, "--paths", 200, result=result)

    def test_a_spread_that_has_blown_up_is_not_near(self):
        self.root("w", "--step", 2.2, "--steps", 20, status="not-yet")
        self.root("w", "--step", 2.5, status="diverged")

    def test_a_root_inside_a_wide_spread_has_not_been_reached(self):
        for g, options in (("0.02*(w - 1)", ()), ("0.02*w", ()), ("w - 1", ("--step", 1)),
                           ("w - 1", ("--noise", "t:1"))):
            result = self.root(g, *options, status="not-yet")
            self.assertTrue(result["final"]["q01"] < result["root"] < result["final"]["q99"])

    def test_paths_may_share_themselves_between_roots(self):
        result = self.root("w^3 - w", "--noise", "normal:0.1", "--step", "5/(k+30)")
        self.assertAlmostEqual(abs(result["root"]), 1)
        self.assertTrue(result["final"]["q01"] < -0.9 < 0.9 < result["final"]["q99"])

    def test_a_jump_or_a_pole_is_not_a_root(self):
        for g, cause in (("(w > 3) - 0.5", "jumps across zero at w = 3"), ("-1/(w - 3)", "pole")):
            done = self.json("root", "--g", g, status=1)
            self.assertEqual((done["root"], done["roots_seen"]), (None, 0))
            self.assertIn(cause, done["reason"])
        draw = random.Random(3)
        for root in (draw.uniform(-1, 1) for _ in range(40)):
            result = self.root(f"sign(w - {root!r})", "--step", "2/k", "--paths", 200)
            self.assertEqual(result["root"], root)

    def test_no_root(self):
        for g in ("w^2 + 1", "exp(w)", "0*w + 1", "tanh(w) + 2"):
            result = self.root(g, "--start", 10, status="diverged")
            self.assertIsNone(result["root"], g)
            self.assertIn("no root was found", result["reason"])
            self.assertIsNone(result["remedy"])

    def test_of_several_roots_the_one_reached_is_given(self):
        result = self.root("w^3 - w", "--start", -0.5, "--noise", "normal:0.1", "--step", "2/(k+9)")
        self.assertAlmostEqual(result["root"], -1)
        self.assertEqual(result["roots_seen"], 3)

    def test_a_start_on_the_wrong_side_is_pointed_out(self):
        result = self.root("w^2 - 2", "--start", -9, status="diverged")
        self.assertIsNone(result["suggestion"])
        self.root("w^2 - 2", *shlex.split(result["remedy"])[1:])

    def test_roots_that_a_coarse_scan_would_miss(self):
        quiet = "--noise", "none", "--paths", 1
        pair = self.root("(w - 7)*(w - 7.01)", "--start", 7.5, *quiet, status="not-yet")
        self.assertAlmostEqual(pair["root"], 7.01)
        edge = self.root("log(w - 3) + 20", "--start", 4, *quiet, status="diverged")
        self.assertAlmostEqual(edge["root"], 3 + math.exp(-20), places=13)
        self.assertEqual(self.root("w - 1e15", *quiet)["root"], 1e15)

    def test_paths_that_leave_the_domain_are_counted(self):
        result = self.root("log(w) - 1", "--start", 1, "--noise", "normal:2", status="diverged")
        self.assertGreater(result["not_finite"], 0)
        self.assertAlmostEqual(result["root"], math.e)
        self.assertIn("undefined", result["conditions"][0]["reason"])

    def test_one_path_or_no_noise_is_judged_too(self):
        self.root("w - 1", "--paths", 1, "--noise", "sign:1", "--steps", 9)
        self.root("0.1*(w - 100)", "--paths", 1, status="not-yet")
        self.root("w + 0.5*sin(w) - 1", "--noise", "none")
        self.root("0.1*(w - 10)", "--noise", "none", status="not-yet")

    def test_finds_roots_of_any_size(self):
        draw = random.Random(2)
        for _ in range(15):
            root = draw.choice((-1, 1)) * 10 ** draw.uniform(-9, 11)
            form = draw.choice(("w - {0!r}", "w - {0!r} + atan(w - {0!r})"))
            result = self.root(form.format(root), "--start", repr(root + 1), "--paths", 100)
            self.assertAlmostEqual(result["root"], root, delta=1e-14 * abs(root))


class Samples(RootTest):
    def test_a_quantile_of_a_normal_law(self):
        g, sample = "(x<=w)-0.9", ("--sample", "normal:100,15")
        result = self.root(g, *sample, status="not-yet")
        self.assertAlmostEqual(result["root"], statistics.NormalDist(100, 15).inv_cdf(0.9), 6)
        self.assertEqual(result["parameters"]["noise"], "none")
        self.assert_suggestion_works(g, *sample, result=result)

    def test_a_narrow_window_is_not_missed(self):
        law = statistics.NormalDist(50, 20)
        result = self.root("w - (x > 61)*(x < 62)", "--sample", "normal:50,20")
        self.assertAlmostEqual(result["root"], law.cdf(62) - law.cdf(61), 10)
        result = self.root("w - (x^2 - 123*x + 61*62 < 0)", "--sample", "normal:50,20")
        self.assertAlmostEqual(result["root"], law.cdf(62) - law.cdf(61), 10)

    def test_a_mean_that_does_not_exist_has_no_root(self):
        result = self.root("w - 3/(x - 1)", "--sample", "normal:2,1", status="not-yet")
        self.assertIsNone(result["root"])
        self.assertIn("no mean", result["reason"])

    def test_the_search_ends_where_values_are_huge_or_only_rounding(self):
        sample = ("--sample", "normal:1,2", "--steps", 10)
        huge = self.json("root", "--g", "-sqrt(abs(w*w-4))*w^2*(x+7) - x", *sample, status=1)
        self.assertEqual(huge["status"], "diverged")
        self.assertIsNone(self.json("root", "--g", "w + (x-w) - x", *sample, status=1)["root"])

    def test_a_singular_point_that_rounding_widens(self):
        for term in ("1/(1 - cos(x))", "1/(1 - sin(x))", "exp(1/x^2)"):
            result = self.json("root", "--g", f"w - {term}", "--sample", "normal:0,1", status=1)
            self.assertIn("no mean", result["reason"])
        # The series of log(1 - cos x) is log(x^2 / 2) - x^2/12 - x^4/1440 - ...
        result = self.json("root", "--g", "w - log(1 - cos(x))", "--sample", "normal:0,0.5")
        expected = -0.5772157 - 2 * math.log(2) + math.log(0.25) - 0.25 / 12 - 3 / 16 / 1440
        self.assertAlmostEqual(result["root"], expected, places=4)

    def test_far_out_a_change_of_sign_is_a_root_and_rounding_is_not(self):
        result = self.json("root", "--g", "log(w) - 50", "--start", 1, "--paths", 100, status=1)
        self.assertAlmostEqual(math.log(result["root"]), 50)
        for g in ("sqrt(w^2 + 1) - w", "w/(1 + abs(w)) - 1"):
            self.assertIsNone(self.json("root", "--g", g, "--paths", 100, status=1)["root"])

    def test_says_what_was_read(self):
        self.write("data.csv", "a note, with a comma\nday,rain\n1,2\n2,NA\n3,-99\n4,6\n5,100\n")
        options = "--data", "data.csv", "--skip", 1, "--rows", 4, "--missing", -99
        result = self.root("w - rain", *options)
        self.assertEqual([result[key] for key in ("root", "columns", "rows", "skipped")],
                         [4, ["rain"], 2, 2])
        self.assertIn("2 more skipped", self.mcsa("root", "--g", "w - rain", *options).stdout)

    def test_a_quantile_of_data(self):
        rows = "".join(f"{i},{i * 7 % 101 / 100}\n" for i in range(101))
        self.write("data.csv", ",Wait\n" + rows)
        for name in ("x", "wait"):
            result = self.root(f"({name} <= w) - 0.75", "--data", "data.csv", "--step", "2/k")
            self.assertAlmostEqual(result["root"], 0.75)

    def test_any_point_between_the_middle_rows_is_a_median(self):
        self.write("data.csv", "x\n0\n0.1\n0.9\n1\n")
        result = self.root("(x <= w) - 0.5", "--data", "data.csv")
        self.assertTrue(0.1 <= result["root"] <= 0.9)


class Conditions(CommandTest):
    def assert_standings(self, number, option, cases, *more):
        for standing, texts in cases.items():
            for text in texts:
                g = [] if option == "--g" else ["--g", "w"]
                done = subprocess.run([MCSA, "root", *g, *more, option, text, "--steps=5",
                                       "--paths=2", "--json"], stdout=subprocess.PIPE)
                found = json.loads(done.stdout)["conditions"][number - 1]
                with self.subTest(text):
                    self.assertEqual(found["status"], standing, found)

    def test_slope(self):
        self.assert_standings(1, "--g", {
            "met": ["3*w - 1", "(w - 1)/7", "w + 0.5*sin(w)", "w + tanh(w)", "2*w + atan(w)",
                    "w + 0.1*w/(1 + w^2)", "w + w^2 - w^2"],
            "violated": ["-w", "0*w", "w^3", "w + w^3", "tanh(w)", "w + 2*sin(w)", "exp(w) + w",
                         "cbrt(w)", "sign(w)", "max(w - 1, 0) + min(w + 1, 0)", "sqrt(w + 1)"],
            "unknown": ["w + sin(w)", "w + (w > 0)", "w + 1/k", "2*w + abs(w)",
                        "0.1*3*w + 0.3*sin(w) - 1"]})

    def test_overflow_and_rounding_are_no_fault_of_g(self):
        for g, never in [("w + log(exp(w) + exp(2*w))", "grows"), ("sqrt(w^2 + 1) + w", "between"),
                         ("(w + 1e13) - 1e13 - 0.5*w + 0.1*abs(w)", "between")]:
            done = subprocess.run([MCSA, "root", "--g", g, "--steps=5", "--paths=2", "--json"],
                                  stdout=subprocess.PIPE)
            self.assertNotIn(never, json.loads(done.stdout)["conditions"][0]["reason"], g)

    def test_steps(self):
        self.assert_standings(2, "--step", {
            "met": ["1/k", "5/(k+10)", "k^-0.51", "1/(1+0.01*k)^0.7", "log(k+1)/k", "min(0.1,9/k)",
                    "1/((k+1)*log(k+1))", "1/(sqrt(k)*log(k+1))", "1/ceil(k/10)", "k/(k^2+1)",
                    "1/(k^0.3*k^0.7)", "(k<9)*0.1 + (k>=9)/k", "k^-(1/3)*k^-(2/3)", "tanh(1/k)",
                    "1/(k*log(k+1)*log(log(k+2)))"],
            "violated": ["0.1", "0", "1/sqrt(k)", "k^-1.01", "0.99^k", "exp(-k/9)", "1/log(k+1)",
                         "max(0.01,1/k)", "1/(k*log(k+1)^2)", "1/k - 0.001", "1/k - 1/(k+1)",
                         "k^-1.0000000000001", "1/(k*log(k+1)*log(log(k+2))^2)"],
            "unknown": ["(2+sin(k))/k"]})

    def test_noise(self):
        self.assert_standings(3, "--noise", {"met": ["none", "t:2.5"], "violated": ["t:2", "t:1"]})
        self.assert_standings(3, "--g", {
            "met": ["w - x", "w - x^2", "(x <= w) - 0.5", "tanh(w - x)"],
            "violated": ["x^2*w - 1", "w - exp(x^2/3)", "w - 1/x"],
            "unknown": ["w - exp(x)"]}, "--sample", "normal:0,1")


class BadInput(CommandTest):
    def test_each_mistake_is_named(self):
        self.write("data.csv", ",height,age\n0,1,2\n1,3,5\n")
        for arguments, phrase in (
                ((), "needs --g"),
                (("--g", "2w"), "--g, at character 2"),
                (("--g", "w - y"), "unknown name 'y'"),
                (("--g", "w - hieght", "--data", "data.csv"), "did you mean 'height'"),
                (("--g", "w - x", "--data", "data.csv"), "did you mean 'w'"),
                (("--g", "w - 1", "--data", "data.csv"), "does not use any column"),
                (("--g", "w - x", "--data", "data.csv", "--sample", "normal:0,1"), "not both"),
                (("--g", "5"), "does not use the unknown"),
                (("--g", "w1 + w2"), "only one unknown"),
                (("--g", "log(w)"), "at the start"),
                (("--g", "w", "--start", "0,5"), "decimals take a point"),
                (("--g", "w", "--start", "nan"), "--start needs a number"),
                (("--g", "w", "--step", "1/(k-1)"), "k = 1"),
                (("--g", "w", "--step", "1/w"), "the only variable is k"),
                (("--g", "w", "--noise", "normal:-1"), "--noise must be"),
                (("--g", "w", "--noise", "t:0"), "degrees of freedom"),
                (("--g", "w - x", "--sample", "normal:1"), "normal:MEAN,SD"),
                (("--g", "w", "--paths", 0), "from 1 to"),
                (("--g", "(" * 5000 + "w"), "nested at most")):
            self.refused("root", *arguments, naming=phrase)
