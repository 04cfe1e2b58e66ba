"""mcsa sgd: stochastic gradient descent on a typed loss."""
import math
import random
import re
import statistics

from harness import CommandTest

Z = 6.2  # a normal variable is this far out with probability below 1e-9


def least_squares(xs, ys):
    x_mean, y_mean = statistics.fmean(xs), statistics.fmean(ys)
    slope = (sum((x - x_mean) * (y - y_mean) for x, y in zip(xs, ys))
             / sum((x - x_mean) ** 2 for x in xs))
    return [y_mean - slope * x_mean, slope]


class Sgd(CommandTest):
    def sgd(self, loss, *arguments, status="near-root"):
        result = self.json("sgd", "--loss", loss, *arguments, status=int(status != "near-root"))
        self.assertEqual(result["status"], status)
        return result

    def table(self, header, *columns):
        rows = (",".join(map(repr, row)) for row in zip(*columns))
        return "--data", self.write("data.csv", "\n".join((header, *rows)) + "\n")

    def line(self, mean, sd, rows=300, header="x,y"):
        draw = random.Random(3)
        xs = [draw.gauss(mean, sd) for _ in range(rows)]
        ys = [2 + 3 * (x - mean) / sd + draw.gauss(0, 1) for x in xs]
        return self.table(header, xs, ys), least_squares(xs, ys)

    def assert_close(self, found, expected):
        self.assertEqual(len(found), len(expected))
        for ours, theirs in zip(found, expected):
            self.assertAlmostEqual(ours, theirs, delta=1e-7 * abs(theirs))

    def test_half_the_squared_error_is_mean_estimation(self):
        for batch in (1, 16):
            result = self.sgd("(w - x)^2/2", "--sample", "normal:1,2", "--batch", batch,
                              "--steps", 100, "--start", 99)
            sd = 2 / math.sqrt(100 * batch)
            self.assertEqual(result["parameters"]["step"], "1/k")
            self.assertAlmostEqual(result["final"]["mean"], 1, delta=Z * sd / math.sqrt(1000))
            self.assertAlmostEqual(result["final"]["sd"] / sd, 1, delta=Z / math.sqrt(2000))
            self.assertEqual([each["status"] for each in result["conditions"]], ["met"] * 3)

    def test_with_no_samples_the_descent_is_exact(self):
        result = self.sgd("w1^2 + 2*w2^2", "--start", "1,-4", "--step", 0.125, "--steps", 2,
                          status="not-yet")
        self.assertEqual([each["mean"] for each in result["final"]], [0.75**2, -4 * 0.5**2])

    def test_regression_reaches_least_squares(self):
        data, exact = self.line(0, 1, rows=20000)
        result = self.sgd("(w1 + w2*x - y)^2", *data, "--csv", "w.csv", "--plot", "w.svg")
        self.assert_close(result["root"], exact)
        for final, target in zip(result["final"], exact):
            self.assertAlmostEqual(final["mean"], target, delta=Z * final["standard_error"])
        self.assertEqual([each["status"] for each in result["conditions"]],
                         ["met", "met", "violated"])
        self.assertIn("\nw2,1001,1000,", (self.folder / "w.csv").read_text())
        self.assertIn("minimiser", (self.folder / "w.svg").read_text())

    def test_badly_scaled_data_is_fitted_in_its_own_units(self):
        for mean, sd in ((170, 10), (5e5, 1e5), (0, 1e-3), (1.7e9, 1e5)):
            data, exact = self.line(mean, sd, header="Body Height,y")
            result = self.sgd("(w1 + w2*body_height - y)^2", *data)
            self.assert_close(result["root"], exact)
            for final, target in zip(result["final"], exact):
                self.assertAlmostEqual(final["median"], target, delta=final["sd"] / 2)
            loss = result["loss"]
            self.assertLess(loss["final"], 0.01 * loss["start"] + 0.99 * loss["minimum"])

    def test_the_default_is_the_plain_recursion_in_the_reported_unknowns(self):
        data, _ = self.line(170, 10)
        default = self.sgd("(w1 + w2*x - y)^2", *data, "--start", "5,-1", "--paths", 200)
        (a, b), (c, d) = default["change_of_unknowns"]
        loss = f"((5 + {a!r}*w1 + {b!r}*w2) + (-1 + {c!r}*w1 + {d!r}*w2)*x - y)^2"
        options = (f"--{key}={default['parameters'][key]}" for key in ("step", "batch", "steps"))
        plain = self.sgd(loss, *data, *options, "--paths", 200)
        self.assertIsNone(plain["change_of_unknowns"])
        u, v = (each["mean"] for each in plain["final"])
        self.assert_close([each["mean"] for each in default["final"]],
                          [5 + a * u + b * v, -1 + c * u + d * v])

    def test_a_weak_signal_gets_a_batch_unless_one_is_given(self):
        data = self.table("x", [-1, 1.2])
        result = self.sgd("(w - x)^2", *data, "--paths", 200)
        self.assertGreater(result["parameters"]["batch"], 1)
        self.assertIn("the batch", result["method"])
        self.assertLess(result["loss"]["final"] - 1.21, 0.01 / 100)
        fixed = self.sgd("(w - x)^2", *data, "--paths", 200, "--batch", 1, "--steps", 1000)
        self.assertEqual((fixed["parameters"]["batch"], fixed["parameters"]["steps"]), (1, 1000))

    def test_a_power_law_from_zero(self):
        xs = [20.0, 90.0, 300.0, 450.0, 700.0]
        data = self.table("x,y", xs * 2, [0.2 * x**1.5 + e for e in (-9, 9) for x in xs])
        result = self.sgd("(y - w1*x^w2)^2", *data, "--paths", 200)
        for final, exact in zip(result["final"], (0.2, 1.5)):
            self.assertAlmostEqual(final["median"], exact, delta=exact / 20)

    def test_linear_stands_for_the_other_columns(self):
        draw = random.Random(5)
        rows = [(i, draw.random(), draw.random()) for i in range(30)]
        self.write("data.csv", 'id,"a ""b""",town,y,non linear\n' + "".join(
            f"{i},{a},Ely,{4 + 2 * a - 3 * b},{b}\n" for i, a, b in rows))
        result = self.sgd("(Linear - y)^2", "--data", "data.csv")
        self.assert_close(result["root"], [4, 2, -3])
        self.assertEqual([each["term"] for each in result["final"]],
                         ["intercept", 'a "b"', "non linear"])
        self.assertEqual(result["left_out"], "id (an index), town (not numbers)")
        result = self.sgd('(w1*"non linear" + linear - y)^2', "--data", "data.csv")
        self.assert_close(result["root"], [-3, 4, 2])
        self.refused("sgd", "--loss", "(w + linear - y)^2", "--data", "data.csv", naming="w1")

    def test_linear_keeps_a_quantity_called_k_and_reads_true_as_one(self):
        flags = [True, False, False, True, False, True]
        for ks in [2.5, 1.0, 7.25, 4.0, 3.5, 9.0], [12, 30, 7, 41, 18, 25]:
            ys = [1 + 2 * k + 3 * flag for k, flag in zip(ks, flags)]
            result = self.sgd("(linear - y)^2", *self.table("K,member,y", ks, flags, ys))
            self.assert_close(result["root"], [1, 2, 3])
        result = self.sgd("(linear - y)^2", *self.table("k,member,y", range(6), flags, ys))
        self.assertEqual(result["left_out"], "k (an index)")

    def test_the_minimiser_keeps_its_digits_from_a_very_far_start(self):
        table = self.write("line.csv", "a,y\n0,1.3\n1,2.9\n2,5.3\n3,6.9\n")
        answer = self.json("sgd", "--loss", "(linear - y)^2", "--data", table, "--start", 1e40)
        for found, least_squares in zip(answer["root"], [1.22, 1.92]):
            self.assertAlmostEqual(found, least_squares)

    def test_a_start_at_which_one_row_makes_most_of_the_loss(self):
        rows = [f"{(i / 50 - 1) ** 9 * 4},{i % 4}" for i in range(100)]
        table = self.write("counts.csv", "\n".join(["a,y", *rows]))
        answer = self.json("sgd", "--loss", "exp(linear) - y*linear", "--data", table,
                           "--start", 3, "--paths", 100)
        self.assertLess(answer["loss"]["final"] - answer["loss"]["minimum"], 0.02)

    def test_a_far_start_does_not_excuse_a_poor_fit(self):
        data, _ = self.line(0, 1)
        for loss in "(linear - y)^2", "abs(linear - y)", "(linear - y)*((linear > y) - 0.9)":
            found = self.sgd(loss, *data, "--start", 1e6, "--paths", 128)["loss"]
            self.assertLess(found["final"], 1.05 * found["minimum"])
        self.sgd("(linear - y)^2", *data, "--start", 1e6, "--step", "1/(k+9)", status="not-yet")

    def test_a_column_called_linear_is_that_column(self):
        self.assertAlmostEqual(self.sgd("(w - linear)^2", *self.table("linear", [1, 3]))["root"], 2)

    def test_many_unknowns_fit_on_a_page(self):
        draw = random.Random(6)
        columns = [[draw.gauss(5, 1) for _ in range(60)] for _ in range(11)]
        data = self.table(",".join(f"column{j}" for j in range(10)) + ",y", *columns)
        terms = " + ".join(f"w{j + 1}*column{j}" for j in range(10))
        self.sgd(f"(w0 + {terms} - y)^2", *data, "--paths", 100, "--plot", "w.svg")
        picture = (self.folder / "w.svg").read_text()
        self.assertLess(float(re.search(r'height="(\S+)in"', picture)[1]), 9)
        for phrase in (">w10<", "Loss (w0", "y)^2<", "minimiser"):
            self.assertIn(phrase, picture)

    def test_harmonic_steps_overflow_on_such_data(self):
        data, _ = self.line(170, 10)
        result = self.sgd("(w1 + w2*x - y)^2", *data, "--step", "1/k", status="diverged")
        self.assertEqual(result["diverged"], 1000)
        self.assertIsNone(result["final"][0]["mean"])
        self.assertEqual(result["remedy_options"], {"step": None})

    def test_logistic_regression_in_each_spelling(self):
        # With one binary column, the fit is the log odds of each group: 1 in 4, and 3 in 4.
        data = self.table("x,y", [0] * 4 + [1] * 4, [1, 0, 0, 0, 1, 1, 1, 0])
        for loss in ("log(1 + exp(Z)) - y*Z", "log(1 + exp(-(2*y - 1)*Z))",
                     "-y*log(1/(1 + exp(-Z))) - (1 - y)*log(1 - 1/(1 + exp(-Z)))"):
            loss = loss.replace("Z", "(w0 + w1*x)")
            result = self.sgd(loss, *data, "--paths", 200)
            self.assert_close(result["root"], [-math.log(3), 2 * math.log(3)])

    def test_separable_classes_have_no_minimum(self):
        data = self.table("x,y", [-2, -1, 1, 3], [-1, -1, 1, 1])
        result = self.sgd("log(1 + exp(-y*(w1 + w2*x)))", *data, status="not-yet")
        self.assertIsNone(result["root"])
        self.assertIsNone(result["remedy"])

    def test_losses_with_kinks(self):
        self.assertAlmostEqual(self.sgd("abs(w - x)", "--sample", "normal:1,1")["root"], 1)
        data = self.table("x,y", [-2, -1, 0, 1, 2], [-3, -1, 1, 30, 5])
        result = self.sgd("abs(w1 + w2*x - y)", *data, "--step", "5/k")
        for found, exact in zip(result["root"], (1, 2)):
            self.assertAlmostEqual(found, exact, places=4)

    def test_a_kinked_loss_has_a_minimiser_only_if_it_is_bounded(self):
        self.assertIsNone(self.sgd("abs(w1) + w2", status="not-yet")["root"])
        result = self.sgd("abs(w1 - 1) + (w2 - 2)^2", "--step", 3, status="diverged")
        self.assertAlmostEqual(result["root"][1], 2, places=3)

    def test_a_curvature_that_is_infinite_for_one_sample(self):
        self.assertAlmostEqual(self.sgd("abs(w - x)^1.5", "--sample", "normal:1,2")["root"], 1)

    def test_a_convex_loss_that_overflows_is_not_said_to_fall(self):
        for first in range(0, 8):
            rows = "".join(f"{(first - i) % 8 / 2},{i % 3}\n" for i in range(200))
            (self.folder / "counts.csv").write_text("a,y\n" + rows)
            result = self.sgd("exp(linear) - y*linear", "--data", "counts.csv", "--paths", 16)
            self.assertIn("grows without bound", result["conditions"][0]["reason"])

    def test_a_repeated_column_breaks_condition_one_but_not_the_fit(self):
        data, exact = self.line(0, 1)
        result = self.sgd("(w0 + w1*x + w2*x - y)^2", *data)
        self.assertEqual(result["conditions"][0]["status"], "violated")
        self.assertAlmostEqual(result["root"][1] + result["root"][2], exact[1])

    def test_a_concave_loss_diverges(self):
        for loss in ("-(w - x)^2", "-(w1 - x)^2 - (w2 - x)^2"):
            result = self.sgd(loss, "--sample", "normal:1,1", status="diverged")
            self.assertIn("no minimum was found", result["reason"])

    def test_a_start_on_a_saddle_is_pointed_out(self):
        for problem in (("(w1*w2 - x)^2", "--sample", "normal:1,1"), ("w^4 - w^2",)):
            result = self.sgd(*problem, "--start", 0, status="not-yet")
            self.assertIn("zero at the start", result["reason"])
            self.sgd(*problem, "--start", result["remedy_options"]["start"])

    def curve(self, xs, model, error):
        """Rows lie as far above the model as below it, so that it is the best fit."""
        return self.table("x,y", xs * 2, [model(x) + e for e in (-error, error) for x in xs])

    def test_another_start_is_taken_where_zero_is_a_saddle_or_undefined(self):
        xs = [5.0, 20.0, 45.0, 70.0, 110.0]
        data = self.curve(xs, lambda x: 30 * (1 - math.exp(-x / 40)), 0.5)
        for model, best in (("w1*(1 - exp(-w2*x))", 1 / 40), ("w1*(1 - exp(-x/w2))", 40)):
            result = self.sgd(f"({model} - y)^2", *data, "--paths", 200)
            self.assert_close(result["root"], [30, best])
            self.assertNotEqual(result["parameters"]["start"], [0, 0])
        self.refused("sgd", "--loss", "(exp(-x/w) - y)^2", *data, "--start", 0, naming="start")

    def test_growth_on_calendar_years_has_a_minimum(self):
        data = self.curve([1995.0, 2003.0, 2010.0, 2021.0], lambda x: 2e-15 * 1.02**x, 3)
        brief = "--step", 0, "--steps", 1, "--paths", 1
        result = self.sgd("(w1*exp(w2*x) - y)^2", *data, *brief, status="not-yet")
        self.assertAlmostEqual(result["root"][1], math.log(1.02))
        # At 0 this one underflows all around, which is no minimum.
        result = self.sgd("(w1*w2^x - y)^2", *data, *brief, status="not-yet")
        self.assertNotEqual(result["root"], [0, 0])

    def test_the_powers_of_a_year_are_not_taken_for_redundant(self):
        xs = [float(x) for x in range(1992, 2024, 2)]
        data = self.curve(xs, lambda x: (x - 2000) ** 3, 5000)
        result = self.sgd("(w0 + w1*x + w2*x^2 + w3*x^3 - y)^2", *data, "--paths", 200)
        self.assertAlmostEqual(result["root"][3], 1, places=4)

    def test_a_gentle_slope_does_not_end_where_rounding_hides_it(self):
        for loss in ("(w1 - 1)^2 + 1e-9*w2", "(w1 - 3*w2)^2 + 1e-12*w2"):
            self.assertIsNone(self.json("sgd", "--loss", loss, status=1)["root"], loss)

    def test_headings_in_single_quotes(self):
        result = self.sgd("(linear - GRADE)^2", *self.table("'GPA','GRADE'", [1, 2, 4], [3, 5, 9]))
        self.assertEqual(result["columns"], ["GPA", "GRADE"])

    def test_a_zero_gradient_is_not_a_minimum(self):
        for loss in ("-w^4", "w^5", "w1*w2*w3", "w1^2 - w2^4", "-abs(w)", "0*w",
                     "(w2 - w1^2)*(w2 - 3*w1^2)", "abs(w1 + w2) - abs(w1 - w2)/999"):
            self.assertIsNone(self.sgd(loss, status="not-yet")["root"], loss)
        for loss in ("w^4", "abs(w)", "exp(w) - 1 - w", "w1^2 + w2^4", "max(w, 0)"):
            self.sgd(loss)

    def test_a_curved_valley_that_falls_for_ever_has_no_minimum(self):
        result = self.json("sgd", "--loss", "w1^2 + (1 - w1*w2)^2", "--start", 1, status=1)
        self.assertIsNone(result["root"])

    def test_the_largest_number_of_unknowns(self):
        draw = random.Random(4)
        columns = [[draw.gauss(0, 1) for _ in range(200)] for _ in range(64)]
        ys = [sum(j * x for j, x in enumerate(row)) for row in zip(*columns)]
        data = self.table(",".join(f"x{j}" for j in range(64)) + ",y", *columns, ys)
        loss = "(" + "+".join(f"w{j}*x{j}" for j in range(64)) + " - y)^2"
        result = self.sgd(loss, *data, "--step", "1/(k+200)", "--steps", 10, "--paths", 100,
                          status="not-yet")
        for j, found in enumerate(result["root"]):
            self.assertAlmostEqual(found, j)

    def test_bad_input(self):
        self.write("gaps.csv", "x,y,note\n1,2,a\n2,high,b\n3,4,c\n")
        sample = "--sample", "normal:0,1"
        self.refused("sgd", *sample, naming="needs --loss")
        self.refused("sgd", "--loss", "(w*x - y)^2", "--data", "gaps.csv", naming=["gaps.csv", "3"])
        self.refused("sgd", "--loss", "(w1 + w2*x)^2", *sample, "--start", "1,2,3",
                     naming="has 2 unknowns")
        self.refused("sgd", "--loss", "(w - x)^2", *sample, "--batch", 0, naming="batch")
        self.refused("sgd", "--loss", "(w - log(x))^2", *sample, naming="for some samples")
