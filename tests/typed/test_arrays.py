"""Vectors and matrices, against NumPy and exact enumeration on generated blocks."""
import itertools
import math
import os
import random

import numpy as np

from harness import CommandTest

SEED = int(os.environ.get("SEED") or 1)
SIZE = 3


class Formulas:
    """Random formulas as (text, function of the names' values). All stay bounded and smooth, but
    for the indices, which depend on k alone."""

    def __init__(self, generator):
        self.generator = generator

    def pick(self, depth, leaves, branches):
        template, function, *parts = self.generator.choice(branches if depth else leaves)
        made = [part(max(depth - 1, 0)) for part in parts]
        return (template.format(*(text for text, _ in made)),
                lambda at: function(at, *(value(at) for _, value in made)))

    def constant(self, *shape):
        value = np.reshape([self.generator.randint(-8, 8) / 4 for _ in range(math.prod(shape))],
                           shape)
        return f"({value.tolist()})", lambda _: value

    def index(self, _):
        shift = self.generator.randrange(SIZE)
        return self.generator.choice([
            (f"{shift + 1}", lambda _: shift),
            (f"mod(k + {shift}, {SIZE}) + 1", lambda at: (at["k"] + shift) % SIZE),
            ("argmax(sin(k*[1, 2, 3]))", lambda at: np.argmax(np.sin(at["k"] * np.r_[1, 2, 3])))])

    def scalar(self, depth):
        s, v, m, i = self.scalar, self.vector, self.matrix, self.index
        return self.pick(depth, [("x", lambda at: at["x"]), self.constant()], [
            ("dot({}, {})", lambda _, a, b: a @ b, v, v),
            ("(transpose({})*{}*{})", lambda _, a, b, c: a @ b @ c, v, m, v),
            ("norm({})", lambda _, a: np.linalg.norm(a), self.generator.choice([v, m])),
            ("sum({})", lambda _, a: a.sum(), v), ("mean({})", lambda _, a: a.mean(), m),
            ("max({})", lambda _, a: a.max(), m), ("min({})", lambda _, a: a.min(), v),
            ("max({}, {}, {})", lambda _, *a: max(a), s, s, s),
            ("Phi({})", lambda _, a: (1 + math.erf(a / math.sqrt(2))) / 2, s),
            ("{}({})", lambda _, a, j: a[j], v, i),
            ("{}({}, {})", lambda _, a, j, n: a[j, n], m, i, i)])

    def vector(self, depth):
        s, v, m, i = self.scalar, self.vector, self.matrix, self.index
        return self.pick(depth, [("w", lambda at: at["w"]), self.constant(SIZE)], [
            ("({}*{})", lambda _, a, b: a @ b, m, v), ("({}*{})", lambda _, a, b: a @ b, v, m),
            ("({}*{} - {})", lambda _, a, b, c: a * b - c, v, v, s),
            ("[{}, {}, {}]", lambda _, *a: np.array(a), s, s, s),
            ("min({}, {})", lambda _, a, b: np.minimum(a, b), v, s),
            ("{}({}, :)", lambda _, a, j: a[j], m, i), ("{}(:, {})", lambda _, a, j: a[:, j], m, i),
            ("solve(sin({}) + 4*[[0, 1, 0], [0, 0, 1], [1, 0, 0]], {})",
             lambda _, a, b: np.linalg.solve(np.sin(a) + 4 * np.roll(np.eye(3), 1, 1), b), m, v)])

    def matrix(self, depth):
        s, v, m = self.scalar, self.vector, self.matrix
        return self.pick(depth, [("M", lambda at: at["M"]), self.constant(SIZE, SIZE)], [
            ("({}*{})", lambda _, a, b: a @ b, m, m), ("transpose({})", lambda _, a: a.T, m),
            ("outer({}, {})", lambda _, a, b: np.outer(a, b), v, v),
            ("({}*transpose({}))", lambda _, a, b: np.outer(a, b), v, v),
            ("({}^2 + {})", lambda _, a, b: a**2 + b, m, s),
            ("[{}, {}, {}]", lambda _, *a: np.array(a), v, v, v),
            ("inv(4*eye(3) + cos({}))", lambda _, a: np.linalg.inv(4 * np.eye(3) + np.cos(a)), m)])


class Arrays(CommandTest):
    def final(self, text, steps=1, paths=1):
        return self.json("simulate", "-", "--steps", steps, "--paths", paths,
                         input=text)["runs"][0]["final"]

    def claims(self, text):
        return self.json("check", "-", "--steps=300", "--effort=0.25", input=text)["claims"]

    def test_generated_recursions_agree_with_numpy(self):
        for case in range(40):
            make = Formulas(random.Random(f"{SEED} {case}"))
            x, w, m, entry = make.scalar(2), make.vector(2), make.matrix(2), make.scalar(1)
            row, i, j = make.vector(1), make.index(0), make.index(0)
            text = (f"x[k+1] = atan({x[0]})\nw[k+1] = atan({w[0]})\nw[k+1]({i[0]}) = {entry[0]}\n"
                    f"M[k+1] = atan({m[0]})\nM[k+1]({j[0]}, :) = atan({row[0]})\n"
                    "w[1] = [0.5, -1, 2]\nx[1] = w(2)\nM[1] = outer(w, w + 1)/4")
            at = {"w": np.r_[0.5, -1, 2], "x": -1.0}
            at["M"] = np.outer(at["w"], at["w"] + 1) / 4
            for k in (1, 2, 3):
                at["k"] = k
                new = {name: np.arctan(made[1](at)) for name, made in zip("xwM", (x, w, m))}
                new["w"][i[1](at)] = entry[1](at)
                new["M"][j[1](at)] = np.arctan(row[1](at))
                at = new
            final = self.final(text, steps=3, paths=1 + case % 2)
            self.assertEqual(list(final)[1:5], ["w(1)", "w(2)", "w(3)", "M(1, 1)"])
            np.testing.assert_allclose([state["mean"] for state in final.values()],
                                       np.r_[at["x"], at["w"], at["M"].ravel()], 1e-7, 1e-7,
                                       err_msg=text)

    def test_means_and_covariances_of_generated_chains_agree_with_enumeration(self):
        for case in range(6):
            generator = np.random.default_rng([SEED, case])
            weights = generator.integers(0, 4, (3, 3)) + np.eye(3, dtype=int)
            a, b = generator.integers(-2, 3, (2, 2)), generator.integers(-3, 4, (3, 2))
            chances, ends = [], []
            for path in itertools.product(range(3), repeat=3):
                w, s, chance = np.r_[1, -1], 0, 1
                for following in path:
                    chance *= weights[s, following] / weights[s].sum()
                    w, s = a @ w + b[following], following
                chances.append(chance)
                ends.append(w)
            mean = np.average(ends, 0, chances)
            covariance = np.cov(np.transpose(ends), aweights=chances, bias=True)
            off = 0.3 * (1 + covariance.trace())
            claims = self.claims(
                f"P0 = {weights.tolist()}\nB = {b.tolist()}\nnext ~ categorical(P0(s, :))\n"
                f"s[1] = 1\ns[k+1] = next\nw[1] = [1, -1]\nw[k+1] = {a.tolist()}*w + B(next, :)\n"
                f"claim E[w] = {mean.tolist()} +- 1e-7 at k = 4\n"
                f"refute E[w] = {mean.tolist()} + [0, {off}] +- 1e-7 at k = 4\n"
                f"claim Cov[w] = {covariance.tolist()} +- 1e-7 at k = 4\n"
                f"refute Cov[w] = {covariance.tolist()} + [[0, 0], [{off}, 0]] +- 1e-7 "
                "at k = 4")
            self.assertIn("entry (2):", claims[1]["evidence"])
            self.assertIn("entry (2, 1):", claims[3]["evidence"])

    def test_the_new_laws_have_their_means_and_spreads(self):
        """A sampled value is allowed 6.5 standard errors."""
        paths = 40000
        for law, mean, variance in [
                ("beta(2, 3)", 0.4, 0.04), ("beta(0.05*k, 0.05)", 0.5, 0.25 / 1.1),
                ("categorical([1, 0, 3, 0])", 2.5, 0.75), ("categorical(k, 1, 1)", 2, 2 / 3),
                ("categorical([k, 0*k, 0*k])", 1, 0), ("choice([1, 2, 6])", 3, 14 / 3)]:
            final = self.final(f"w[1] = 0\nw[k+1] ~ {law}", paths=paths)["w"]
            allowed = 6.5 * math.sqrt(variance / paths)
            self.assertAlmostEqual(final["mean"], mean, delta=allowed, msg=law)
            self.assertAlmostEqual(final["sd"], math.sqrt(variance), delta=allowed, msg=law)
        final = self.final("z ~ normal([1, 5], [1, 2])\nc ~ choice([1, 0], [0, 1])\n"
                           "w[1] = zeros(2)\nw[k+1] = [z(1) + z(2), sum(c)]", paths=paths)
        self.assertAlmostEqual(final["w(1)"]["sd"], math.sqrt(5), delta=6.5 * math.sqrt(5 / paths))
        self.assertEqual((final["w(2)"]["mean"], final["w(2)"]["sd"]), (1, 0))

    def test_one_entry_refutes_a_statement_about_many(self):
        block = "z ~ normal(zeros(20), 1)\nw[1] = zeros(20)\nw[k+1] = w + (sin(z + w/9) - w)/k\n"
        claims = self.claims(block + "refute E[w] = eye(20)(13, :)/5 at k = 10\n"
                             "claim always abs(w) <= 1\nrefute always w <= 1 - eye(20)(20, :)")
        self.assertIn("entry (13):", claims[0]["evidence"])

    def test_a_recursion_that_rounding_changes_is_not_simulated(self):
        block = ("z ~ normal(0, 1)\nw[1] = 0\nw[k+1] = w + (sin(z + w) + {} - w)/k\n"
                 "claim E[w] = 0 at k = 20")
        for constant in ("sign(sin(pi))", "(1 + 1e-20 - 1)*1e20 - 1", "argmax([0.3, 0.1*3]) - 1",
                         "[1, 0](floor(0.3/0.1) - 1)", "0/(0.1 + 0.2 - 0.3)"):
            text = f"```mcsa\n{block.format(constant)}\n```"
            report = self.mcsa("check", "-", input=text, status=1)
            self.assertRegex(report.stdout, r"inconclusive.*\s+rounding may change", constant)

    def test_the_new_words_may_still_be_names(self):
        final = self.final("model = 2\nplot[1] = model\nsum = 3\nPhi = [[1, 2], [3, 4]]\nmax = 1\n"
                           "plot[k+1] = plot*[sum + 1] + Phi(2, 1) + max(max, 0) + min[5, 6]")
        self.assertEqual(final["plot"]["mean"], 17)

    def test_a_line_goes_on_after_a_comma(self):
        text = "A = [[1, 2],  # a row\n\n     [3, {}]]\nw[1] = sum(A)\nw[k+1] = w"
        self.assertEqual(self.final(text.format(4))["w"]["mean"], 10)
        for entry, place in ("oops", ":3:10: unknown"), ("[4, 5](k + 2)", ":3:16: at k = 1"):
            wrong = text.format(entry).replace("sum(A)", "0") + " + sum(A)"
            self.assertIn(place, self.mcsa("simulate", "-", input=wrong, status=2).stderr)

    def test_mistakes_are_explained_with_their_lines(self):
        start = "w[1] = [1, 2]\n"
        for text, cause in [
                ("w[k+1] = w + [1, 2, 3]", "a vector of 2 and a vector of 3"),
                ("w[k+1] = eye(3)*w", "a 3 by 3 matrix and a vector of 2"),
                ("w[k+1] = eye(2)", "the left side is a vector of 2"),
                ("w[k+1] = [[1, 2], [3]]*w", "do not fit"), ("w[k+1] = w(0)", "from 1 to 2"),
                ("w[k+1] = w(0.3/0.1 - 1)", "index 1.9999999999999996"),
                ("w[k+1](1.5) = 0", "index 1.5"), ("w[k+1] = w(1, 1)", "one index"),
                ("w[k+1] = w[2]", "round brackets"), ("w[k+1] = w(k)", "at k = 3, the index 3"),
                ("w[k+1][2] = 1", "round brackets"),
                ("w[k+1](k - 1) = 1", "at k = 1, the index 0"),
                ("w[k+1] = inv([[0.1, 0.3], [0.2, 0.6]])*w", "no inverse"),
                ("w[k+1] = zeros(k)", "a size"), ("w[k+1] = zeros(1e9)", "at most 1024"),
                ("v[1] = zeros(199)\nv[k+1] = v\nw[k+1] = w", "at most 200 states"),
                ("w[k+1] ~ categorical([0, 0])", "sum of the weights"),
                ("w[k+1] = per_state(0)", "needs a model")]:
            error = self.mcsa("simulate", "-", input=start + text, status=2).stderr
            self.assertRegex(error, r":2:\d+: ", text)
            self.assertIn(cause, error, text)
        self.final(start + "w[k+1] = if(k <= 2, w(k), 0)", steps=5)
