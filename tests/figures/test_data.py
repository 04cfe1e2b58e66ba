"""The figures' simulated data against its laws, and against published answers."""
import csv
import math

from figures.readback.figure import read_columns
from harness import DATA, CommandTest, needs_outside_data
from tests.figures.pictures import QUICK, quick

LEVEL = 1e-9  # of each statistical comparison


def hoeffding(count):
    """How far an average of values in [0, 1] may be from its expectation."""
    return math.sqrt(math.log(2 / LEVEL) / (2 * count))


def chi_square_range(degrees):
    """Laurent and Massart's bounds on a chi-square variable over its degrees of freedom."""
    x = math.log(2 / LEVEL) / degrees
    return 1 - 2 * math.sqrt(x), 1 + 2 * math.sqrt(x) + 2 * x


class Data(CommandTest):
    OPTIONS = ["--format", "none"]

    def data(self, name, *options):
        self.results = self.json("figure", name, *self.OPTIONS, *options)["results"]
        return read_columns(self.folder / f"{name}.csv")

    def assert_all_close(self, actual, expected, tolerance):
        self.assertEqual(len(actual), len(expected))
        for a, e in zip(actual, expected):
            self.assertAlmostEqual(a, e, delta=tolerance)

    def test_bias_and_sampling_error(self):
        data = self.data("fig-2-1", "--set", "T=30", "r=2", "sigma=3", "N=50", "R=2000")
        low, high = chi_square_range(2000)
        for which, gamma in ("1", 0.9), ("2", 0.99):
            bias = [2 * gamma ** (T + 1) / (1 - gamma) for T in range(0, 31, 3)]
            self.assert_all_close(data[f"bias_{which}"], bias, 1e-11)
            self.assertEqual(data[f"N_{which}"], [1, 3, 10, 30, 50])
            variance = 9 * (1 - gamma ** 62) / (1 - gamma ** 2)
            for n, error in zip(data[f"N_{which}"], data[f"error_{which}"]):
                self.assertTrue(low < error ** 2 * n / variance < high)
            # Each log error is within a known range, and log N spans more than 3.
            self.assertAlmostEqual(self.results[f"slope_{which}"], -0.5,
                                   delta=math.log(high / low) / 3)

    def test_a_shortfall_that_rounding_could_explain_is_left_out(self):
        # Eight rewards may be out by 8e-15 of q. The bias is 8.5e-15 of it, or 7.3e-15.
        data = self.data("fig-2-1", "--set", "gamma=0.01742", "gamma2=0.0171", "T=10", "r=100",
                         "N=10")
        self.assertEqual([len(data["bias_1"]), len(data["bias_2"])], [8, 7])

    def test_a_settled_path_has_the_spread_of_its_band(self):
        data = self.data("fig-2-2", "--set", "n=100000", "alpha1=0.9", "alpha2=0.6", "sigma=2")
        for which in "12":
            # Points 40 steps apart are correlated by less than 1e-15.
            errors = [w - 1 for w in data[f"w_alpha{which}"][40::40]]
            low, high = chi_square_range(len(errors))
            band = self.results[f"band{which}"]
            self.assertTrue(low < sum(e * e for e in errors) / len(errors) / band ** 2 < high)
            self.assertAlmostEqual(sum(abs(e) > band for e in errors) / len(errors),
                                   self.results["outside"] / 100, delta=hoeffding(len(errors)))

    @needs_outside_data
    def test_the_listing_stream(self):
        listing = DATA / "numpy" / "listing_stream.csv"
        data = self.data("fig-2-2", "--samples", listing, "--column", "x", "--set", "start=99")
        self.assert_all_close(data["w_harmonic"][1:], read_columns(listing)["w_next"], 1e-13)

    def test_the_far_corner_needs_fifteen_rewards(self):
        data = self.data("mc-basic-grid")
        self.assertEqual([self.results[f"correct_T{i}"] for i in (4, 5, 6)], [24, 25, 25])
        corner = list(zip(data["row"], data["column"])).index((5, 1))
        self.assert_all_close([data["value_T4"][corner], data["value_T5"][corner]],
                              [0, 0.9 ** 14], 1e-14)
        self.assert_all_close(data["value_T6"], data["exact_optimal_value"], 0.9 ** 100 * 10.01)

    @needs_outside_data
    def test_zhaos_tables(self):
        lengths = [1, 2, 3, 4, 14, 100]
        data = self.data("mc-basic-grid", "--set",
                         *(f"T{i}={length - 1}" for i, length in enumerate(lengths, 1)))
        with open(DATA / "zhao" / "published_values.csv") as file:
            rows = list(csv.DictReader(file))
        for i, length in enumerate(lengths, 1):
            printed = [float(row["value"]) for row in rows if row["episode_length"] == str(length)]
            self.assert_all_close(data[f"value_T{i}"], printed, 0.05001)

    def test_the_cost_of_epsilon(self):
        data = self.data("epsilon-cost", "--set", "steps=5000", "epsilon3=0", "gamma=0.5",
                         "forbidden=-1", "N=2000")
        # Returns lie in [-2, 2], and a dot averages at least 25 * 2000 of them.
        self.assert_all_close(data["estimate"], data["exact_best"][::8],
                              4 * hoeffding(50000) + 2e-4)
        self.assertEqual([sum(data[f"visits_epsilon{i}"]) for i in (1, 2, 3)], [5000] * 3)
        self.assertGreaterEqual(self.results["unvisited_epsilon3"], 100)

    def test_visits_stop_in_a_trap_and_go_on_with_a_way_back(self):
        data = self.data("no-way-back", "--set", "epsilon=1", "shown=40")
        for path in range(1, 41):
            # Each step leaves with chance 1/2, and with a way back the states are fair coins.
            self.assertLess(data[f"trap_{path}"][-1], 40)
            self.assertAlmostEqual(data[f"loop_{path}"][-1] / 1e5, 0.5, delta=hoeffding(1e5) + 1e-5)
        self.assertGreater(self.results["end_trap"], 1)  # or all 40 left at once

    def test_paths_settle_only_under_the_hypotheses(self):
        self.data("robbins-monro-hypotheses", "--set", "K=5000")
        for name, percent in self.results.items():
            if name.startswith("settled_"):
                self.assertEqual(percent > 50, name in ("settled_normal", "settled_heavy"), name)

    def test_largest_errors_stay_in_the_funnel_until_the_bias_begins(self):
        data = self.data("largest-error", "--set", "shown=40")
        self.assertEqual(data["last_k"], [10 ** power for power in range(1, 7)])
        radii = data["exact_radius"][2:]
        for path in range(1, 41):
            unbiased, biased = data[f"unbiased_{path}"], data[f"biased_{path}"]
            self.assertTrue(all(error < radius for error, radius in zip(unbiased[2:], radii)))
            self.assertEqual(biased[:4], unbiased[:4])
            # The bias adds 0.05 (1 - 19999/n), which grows from 0.04 to 0.049 in the last decade.
            self.assertAlmostEqual(biased[5], 0.049, delta=unbiased[5] + 1e-5)
        # A decade's largest error nearly always passes the median of its first.
        above = sum(data[f"unbiased_{path}"][decade] > 0.6745 / math.sqrt(10 ** decade)
                    for path in range(1, 41) for decade in range(2, 6))
        self.assertGreater(above / 160, 0.5)
        self.assertEqual((self.results["outside_unbiased"], self.results["outside_biased"]),
                         (0, 40))

    def test_twins_part_in_their_tails(self):
        data = self.data("almost-sure", "--set", "R=500")
        low, high = chi_square_range(500)
        self.assertTrue(low < data["square_gaussian"][-1] / data["exact_square"][-1] < high)
        self.assertLess(data["leaving_gaussian"][-1], 0.023 + hoeffding(500))
        self.assertGreater(data["leaving_spike"][-1], 0.9 - hoeffding(500))

    def test_the_peeking_step_ends_at_one_half(self):
        data = self.data("dvoretzky-counterexample", "--set", "K=10001")
        self.assertAlmostEqual(data["peeking_1"][-1], 0.5, delta=hoeffding(10000))
        self.assertAlmostEqual(data["blind_8"][-1], 0, delta=2 * hoeffding(10000))

    def test_descents_follow_their_exact_curves(self):
        data = self.data("three-descents", "--set", "K=10", "R=400000", "batch=3")
        self.assert_all_close(data["square_full"], data["exact_square_full"], 1e-12)
        # Both w and the centre stay in the square [-1.5, 1.5]^2.
        for way in "batch", "single":
            self.assert_all_close(data[f"square_{way}"], data[f"exact_square_{way}"],
                                  18 * hoeffding(400000))
        self.assertGreater(data["square_single"][-1], data["square_batch"][-1])


class DataFromGsl(Data):
    """The same comparisons, with every figure drawn from GSL's own generator and samplers."""
    OPTIONS = ["--format", "svg", "--rng", "mt19937"]


class Seeds(CommandTest):
    def data(self, name, *options):
        self.mcsa("figure", name, "--format", "none", *options)
        return (self.folder / f"{name}.csv").read_text()

    def test_only_the_seed_and_the_generator_change_the_data(self):
        for name in QUICK:
            with self.subTest(name):
                usual = self.data(name, *quick(name), "--threads", "1")
                self.assertEqual(self.data(name, *quick(name), "--threads", "7"), usual)
                for change in ("--seed", "1"), ("--rng", "mt19937"):
                    changed = self.data(name, *quick(name), *change)
                    self.assertEqual(changed == usual, name == "mc-basic-grid")
