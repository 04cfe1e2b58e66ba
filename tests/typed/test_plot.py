"""A block's plot, and the pictures of statements. A mean is allowed 6.5 standard errors."""
import csv

from harness import CommandTest


class Plot(CommandTest):
    def draw(self, text):
        (self.folder / "b.mcsa").write_text(text)
        report = self.json("check", "b.mcsa", "--figures", "out", "--effort", 0.25)
        with open(self.folder / "out/b-plot.csv") as file:
            return report, list(csv.DictReader(file)), (self.folder / "out/b-plot.svg").read_text()

    def test_a_curve_against_a_count_has_each_path_s_first_arrival(self):
        report, rows, picture = self.draw(
            "for alpha in 0.2, 0.5\nhit ~ bernoulli(alpha)\nhits[1] = 0\nhits[k+1] = hits + hit\n"
            'plot E[k] for hits = 0 .. 10; title "a_b `c` {d}", ylabel "waiting", size 4, 3')
        self.assertEqual(report["plots"],
                         [{"id": "b", "file": "b.mcsa", "line": 5, "figure": "out/b-plot.svg"}])
        self.assertEqual(len(rows), 22)
        for row in rows:
            self.assertAlmostEqual(float(row["value"]), 1 + int(row["hits"]) / float(row["alpha"]),
                                   delta=6.5 * float(row["standard_error"]))
        for text in "α = 0.2", "α = 0.5", "a_b `c` {d}", "waiting", 'width="4in"':
            self.assertIn(text, picture)

    def test_quantities_are_means_variances_or_medians(self):
        _, rows, picture = self.draw("x_1 ~ exponential(k)\n"
                                     "plot E[x_1], Var[x_1], x_1 for k = 1 .. 50; xlog, ylog")
        last = {row["quantity"]: float(row["value"]) for row in rows if row["k"] == "50"}
        for name, value, allowed in ("E[x_1]", 50, 3), ("Var[x_1]", 2500, 400), ("x_1", 34.66, 3):
            self.assertAlmostEqual(last[name], value, delta=allowed)
            self.assertIn(name, picture)

    def test_a_plot_that_cannot_be_drawn_is_refused(self):
        for line, cause in [("plot w", "which steps"), ("plot w for k = 1 .. 9; grid", "xlabel"),
                            ("plot w for k = 1 .. 9\nplot w for k = 1 .. 9", "one plot"),
                            ("plot zeros(13) for k = 1 .. 9", "at most 12"),
                            ("for a in 1, 2, 3\nplot zeros(5) for k = 1 .. 9", "has 15")]:
            self.assertIn(cause, self.mcsa("check", "-", input="w[1] = 0\nw[k+1] = w\n" + line,
                                           status=2).stderr)

    def test_simulate_names_what_its_plot_leaves_out(self):
        done = self.mcsa("simulate", "-", "--plot", "a.svg", "--steps", 5,
                         input="w[1] = zeros(14)\nw[k+1] = w + 1")
        self.assertIn("leaves out w(13), w(14)", done.stderr)
        self.assertIn("Not shown: w(13), w(14)", (self.folder / "a.svg").read_text())
