"""mcsa mean: the incremental mean of a user's column."""
import csv
import math
import random
import statistics

from harness import DATA, CommandTest, needs_outside_data


def lines(values):
    return "".join(f"{value!r}\n" for value in values)


class Mean(CommandTest):
    def path(self, *arguments, **options):
        self.mcsa("mean", *arguments, "--csv", "path.csv", **options)
        with open(self.folder / "path.csv") as file:
            return [float(row["w_next"]) for row in csv.DictReader(file)]

    def test_harmonic_steps_give_the_average_and_its_standard_error(self):
        draw = random.Random(1)
        for count in (2, 255, 257, 30000):
            values = [draw.gauss(1e3, 2) for _ in range(count)]
            result = self.json("mean", "--start", draw.uniform(-1e6, 1e6), input=lines(values))
            self.assertEqual(result["count"], count)
            self.assertAlmostEqual(result["estimate"], statistics.fmean(values),
                                   delta=1e3 * count * 2**-52)
            self.assertAlmostEqual(
                result["standard_error"],
                statistics.stdev(values) * math.sqrt(result["variance_inflation"] / count))
            self.assertEqual(result["start_weight"], 0)

    def test_a_huge_start_is_forgotten(self):
        result = self.json("mean", "--start", "1e17", input="0.7\n")
        self.assertEqual(result["estimate"], 0.7)
        self.assertIsNone(result["standard_error"])

    def test_a_constant_step_follows_the_recursion(self):
        values = [math.sin(2 * k) for k in range(1000)]
        w, expected = 5.0, []
        for x in values:
            w = (1 - 0.1) * w + 0.1 * x
            expected.append(w)
        options = "--step", "0.1", "--start", 5
        self.assertEqual(self.path(*options, input=lines(values)), expected)
        result = self.json("mean", *options, input=lines(values))
        self.assertAlmostEqual(result["standard_error"],
                               statistics.stdev(values) * math.sqrt(0.1 / (2 - 0.1)))
        self.assertAlmostEqual(result["start_weight"] / 0.9**1000, 1)
        self.assertEqual(result["conditions"][0]["status"], "violated")

    @needs_outside_data
    def test_reproduces_the_numpy_listing(self):
        listing = DATA / "numpy" / "listing_stream.csv"
        with open(listing) as file:
            expected = [float(row["w_next"]) for row in csv.DictReader(file)]
        path = self.path(listing, "--column", "x", "--start", 99)
        self.assertEqual(len(path), 50)
        for ours, theirs in zip(path, expected):
            self.assertAlmostEqual(ours, theirs, delta=1e-13)

    def test_reads_a_column_as_a_spreadsheet_saves_it(self):
        self.write("prices.csv", "\ufeffDay;Unit Cost\r\nMon;1,5\r\nTue;2,5\r\n")
        self.assertEqual(self.json("mean", "prices.csv")["estimate"], 2)
        self.assertIn("Unit Cost", self.mcsa("mean", "prices.csv", "--column", "unit cost").stdout)

    def test_says_what_it_read_and_counts_the_rows_with_a_missing_value(self):
        self.write("wind.csv", "site,gust,note\na,3,\nb,,calm\nc,N/A,\nd,5,NA\ne,nan,\n")
        result = self.json("mean", "wind.csv")
        self.assertEqual([result[key] for key in
                          ("column", "estimate", "count", "skipped", "first_line", "last_line")],
                         ["gust", 4, 2, 3, 2, 6])
        self.assertIn("gust: 2 rows on lines 2 to 6 of wind.csv; 3 more skipped",
                      self.mcsa("mean", "wind.csv").stdout)

    def test_a_gap_in_the_data_does_not_make_the_next_row_a_total(self):
        self.write("gaps.csv", "week,sales\n1,3\n2,5\n3,NA\n4,8\n")
        self.assertEqual(self.json("mean", "gaps.csv", "--column", "sales")["skipped"], 1)
        self.write("apart.csv", "week,sales\n1,3\n2,5\n\n,8\n")
        self.refused("mean", "apart.csv", "--column", "sales", naming="--rows 2")

    def test_the_options_that_a_refusal_names_settle_it(self):
        prose = "A note on run 7\n" * 300 + "1 5\n2 7\n"
        for text, options, mean in [("Run of 3 May\nfit 2 0.1\n\n1 5\n2 7\n", "--skip 3", 6),
                                    ("a,b\n1,5\n2,6\n3,7\n,18\n", "--rows 3", 6),
                                    ("2,2,red,blue\n1,5,0,0\n2,7,1,1\n", "--skip 1", 6)]:
            with self.subTest(text):
                self.refused("mean", "--column", 2, input=text, naming=options)
                result = self.json("mean", "--column", 2, *options.split(), input=text)
                self.assertEqual(result["estimate"], mean)
        self.assertEqual(self.json("mean", "--rows", 4, input="x\n1\n2\n3\n6\n")["estimate"], 3)
        self.assertEqual(self.json("mean", "--skip", 300, "--column", 2, input=prose)["count"], 2)
        self.refused("mean", "--skip", 2, input="1\n2\n", naming="leaves nothing")

    def test_either_reading_of_a_doubtful_table_can_be_had(self):
        late = "plot,rain\n" + "1,\n" * 300 + "1,5\n1,7\n"
        for text, options, mean in [
                ("t\n5\n-99.90\n7\n", "--missing -99.9", 6),
                ("t\n5\n-999\n7\n", "--missing NA", -329),
                ("t\n5\n7\nend of run\n", "--rows 2", 6),
                ("who t\n--- -\na 5\nb 7\n\n(2 rows affected)\n", "--rows 2", 6),
                ("who,t\nTotal,12\na,5\nb,7\n", "--skip 2 --column 2", 6),
                ("site,A\nevery,60\nwho,t\na,5\nb,7\n", "--skip 2", 6)]:
            with self.subTest(text):
                self.refused("mean", input=text, naming=options)
                result = self.json("mean", *options.split(), input=text)
                self.assertAlmostEqual(result["estimate"], mean)
        self.refused("mean", input="t\n5\n..\n7\n", naming="--missing '..'")
        self.assertEqual(self.json("mean", "--missing", "..", input="t\n5\n..\n7\n")["skipped"], 1)
        self.assertEqual(self.json("mean", input="t\n-999\n-801\n")["estimate"], -900)
        self.refused("mean", input=late, naming=["line 302", "plot or rain"])
        self.assertEqual(self.json("mean", "--column", "rain", input=late)["estimate"], 6)

    def test_correlation_widens_the_standard_error(self):
        # Each draw is repeated 20 times, so the mean is that of the 2,000 draws.
        draw = random.Random(2)
        draws = [draw.gauss(0, 1) for _ in range(2000)]
        text = lines(x for x in draws for _ in range(20))
        ratio = self.json("mean", input=text)["standard_error"] * math.sqrt(2000)
        self.assertTrue(0.75 < ratio < 1.4, ratio)
        self.assertIn("correlated", self.mcsa("mean", input=text).stdout)

    def test_steps_that_magnify_the_error_are_bad_news(self):
        done = self.mcsa("mean", "--step", 3, input=lines(range(20)), status=1)
        self.assertIn("diverged", done.stdout)

    def test_plots(self):
        self.mcsa("mean", "--plot", "mean.svg", input=lines(k % 7 for k in range(500)))
        self.assertIn("standard errors", (self.folder / "mean.svg").read_text())

    def test_bad_input_is_refused_and_leaves_no_file(self):
        self.write("bad.csv", "x\n1\n2\noops\n")
        self.refused("mean", "bad.csv", "--csv", "out.csv", naming=["bad.csv", "4", "oops"])
        self.assertFalse((self.folder / "out.csv").exists())
        self.refused("mean", input="", naming="standard input")
        self.refused("mean", "--step", "1/(k-1)", input="1\n", naming="k = 1")
        self.refused("mean", "--step", "1-k/2", input="1\n2\n3\n", naming="negative at k = 3")
        self.refused("mean", "--step", "0,5", input="1\n", naming="decimals take a point")
