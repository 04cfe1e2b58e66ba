"""mcsa simulate. A sampled value is allowed 6.5 standard errors, exceeded once in 1e10."""
import csv
import math

from harness import CommandTest

PATHS = 40000


class Simulate(CommandTest):
    def runs(self, text, *options, steps=1, paths=PATHS, status=0):
        return self.json("simulate", "-", "--steps", steps, "--paths", paths, *options,
                         input=text, status=status)["runs"]

    def test_each_law_has_its_mean_and_spread(self):
        for law, mean, sd in [("normal(k, 3*k)", 2, 6), ("uniform(1, 4)", 2.5, math.sqrt(0.75)),
                              ("bernoulli(1/(k + 2))", 0.25, math.sqrt(3) / 4), ("sign()", 0, 1),
                              ("exponential(2)", 2, 2), ("t(10)", 0, math.sqrt(1.25)),
                              ("t(5*k)", 0, math.sqrt(1.25)), ("choice(1, 3)", 2, 1),
                              ("choice(0, 0, k + 1)", 1, math.sqrt(2))]:
            final = self.runs(f"w[1] = 0\nw[k+1] ~ {law}", steps=2)[0]["final"]["w"]
            allowed = 6.5 * sd / math.sqrt(PATHS)
            self.assertAlmostEqual(final["mean"], mean, delta=allowed, msg=law)
            self.assertAlmostEqual(final["sd"], sd, delta=1.5 * allowed, msg=law)

    def test_states_are_updated_at_once(self):
        text = "a[k+1] = b\nb[k+1] = a + b\na[1] = 0\nb[1] = a + 1\nclaim always a < 0"
        final = self.runs(text, steps=10, paths=1)[0]["final"]
        self.assertEqual((final["a"]["mean"], final["b"]["median"]), (55, 89))

    def test_combinations_share_their_draws_on_any_threads(self):
        text = "for a in 1, 2\nfor b in 0 .. 4\nz ~ t(4)\nw[1] = b\nw[k+1] = w + a*z"
        runs = self.runs(text, "--threads", 1, steps=20, paths=300)
        self.assertEqual([tuple(run["parameters"].values()) for run in runs],
                         [(a, b) for a in (1, 2) for b in (0, 2, 4)])
        self.assertEqual(runs[3]["final"]["w"]["q95"], 2 * runs[0]["final"]["w"]["q95"])
        self.assertEqual(runs, self.runs(text, "--threads", 3, "--csv", "a.csv", "--plot", "a.svg",
                                         steps=20, paths=300))
        with open(self.folder / "a.csv") as table:
            last = list(csv.DictReader(table))[-1]
        self.assertEqual((last["k"], float(last["sd"])), ("21", runs[-1]["final"]["w"]["sd"]))
        self.assertIn("a = 2, b = 4", (self.folder / "a.svg").read_text())

    def test_one_more_path_leaves_the_others_as_they_were(self):
        """The two means give the new path's value, and the sums of squares must then agree."""
        text = "z ~ normal(0, 1)\nu ~ uniform(0, 1)\nw[1] ~ t(4)\nw[k+1] = w + z*u"
        for count in 1, 2, 8:
            sums, squares = [], []
            for paths in count, count + 1:
                final = self.runs(text, steps=600, paths=paths)[0]["final"]["w"]
                sums.append(paths * final["mean"])
                squares.append(paths * final["mean"]**2 + (paths - 1) * (final["sd"] or 0)**2)
            self.assertAlmostEqual(squares[1] - squares[0], (sums[1] - sums[0])**2)

    def test_choices_by_the_step_share_their_parts(self):
        text = ("x = sin(w)\ny = cos(x)\nw[1] = 1\nv[1] = 0\n"
                "w[k+1] = if(mod(k, 3) == 0, exp(x), if(k < 300, y + v, tanh(w)))\n"
                "v[k+1] = if(mod(k, 2) == 0, v/2, y/9)")
        w, v = 1, 0
        for k in range(1, 601):
            y = math.cos(math.sin(w))
            otherwise = y + v if k < 300 else math.tanh(w)
            w, v = otherwise if k % 3 else math.exp(math.sin(w)), y / 9 if k % 2 else v / 2
            if k in (4, 5, 6, 299, 600):
                final = self.runs(text, steps=k, paths=40)[0]["final"]
                self.assertAlmostEqual(final["w"]["mean"], w)
                self.assertAlmostEqual(final["v"]["mean"], v)

    def test_lost_paths_are_counted(self):
        final = self.runs("w[1] = 1\nw[k+1] = sqrt(w - 2)", paths=7, status=1)[0]["final"]["w"]
        self.assertEqual((final["not_finite"], final["mean"]), (7, None))

    def test_refusals(self):
        block = "```mcsa\nw[1] = 0\nw[k+1] = w\n```\n"
        self.refused("simulate", "-", input=2 * block, naming="--only line-1")
        self.refused("simulate", "-", input="a = 1", naming="no state")
        self.refused("simulate", "-", "--paths", 0, input=block, naming="at least 1")
        self.refused("simulate", "-", "--steps", "1e15", input=block, naming="most work")
