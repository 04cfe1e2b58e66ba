"""Generated problems for root and sgd, with answers that do not come from mcsa.

Each answer is known by construction or comes from NumPy. A maker takes a NumPy generator.
"""
import math
import statistics
from types import SimpleNamespace

import numpy as np


def fit(formula, columns, loss, best, unit=math.inf):
    """`loss` is the mean loss in NumPy, and `best` its minimiser, or None if it has none.

    `unit` is an excess loss that would be a poor fit, wherever the descent started.
    """
    return SimpleNamespace(formula=formula, columns=columns, loss=loss, best=best, unit=unit)


def size(draw, decades):
    return float(10 ** draw.uniform(-decades, decades))


def design(draw, most=5):
    """A standard design with an intercept, and the same in units that are far from standard."""
    count = draw.integers(1, most + 1)
    rows = draw.integers(15 * count + 20, 200)
    z = draw.normal(size=(rows, count)) + draw.uniform(0, 2) * draw.normal(size=(rows, 1))
    if draw.random() < 0.3:
        z[:, 0] = np.exp(z[:, 0] / 2)
    z = (z - z.mean(0)) / z.std(0)
    raw = (z + draw.choice([0, 3, 300], count)) * 10 ** draw.uniform(-4, 5, count)
    return np.c_[np.ones(rows), z], np.c_[np.ones(rows), raw]


def regression(formula, raw, y, loss, predictions, unit=None):
    """A loss on residuals is its own unit. That of a log-likelihood is 1."""
    columns = {f"c{j}": raw[:, j] for j in range(1, raw.shape[1])} | {"y": y}
    units = np.abs(raw).max(0)
    if predictions is None:
        return fit(formula, columns, None, None)
    best = np.linalg.lstsq(raw / units, predictions, None)[0] / units
    return fit(formula, columns, lambda w: np.mean(loss(raw @ w)), best,
               unit or np.mean(loss(predictions)))


def least_squares(draw):
    z, raw = design(draw)
    y = (z @ draw.normal(size=z.shape[1]) + size(draw, 0.5) * draw.normal(size=len(z)))
    y = (y + draw.choice([0, 50])) * size(draw, 4)
    if draw.random() < 0.2:
        raw = np.c_[raw, 2 * raw[:, -1]]
    return regression("(linear - y)^2", raw, y, lambda p: (p - y) ** 2,
                      z @ np.linalg.lstsq(z, y, None)[0])


def by_newton(z, y, mean, variance, start):
    w = np.r_[start, np.zeros(z.shape[1] - 1)]
    for _ in range(60):
        p = z @ w
        w = w - np.linalg.solve(z.T * variance(p) @ z, z.T @ (mean(p) - y))
    return z @ w


def sigmoid(p):
    return (1 + np.tanh(p / 2)) / 2


def logistic(draw):
    z, raw = design(draw)
    y = (draw.random(len(z)) < sigmoid(z @ draw.normal(size=z.shape[1]))) * 1.0
    # Some rows come with both labels, so that no plane separates the classes.
    twice = slice(z.shape[1])
    z, raw, y = np.r_[z, z[twice]], np.r_[raw, raw[twice]], np.r_[y, 1 - y[twice]]
    best = by_newton(z, y, sigmoid, lambda p: sigmoid(p) * sigmoid(-p), 0)
    return regression("log(1 + exp(linear)) - y*linear", raw, y,
                      lambda p: np.logaddexp(0, p) - y * p, best, 1)


def poisson(draw):
    z, raw = design(draw, 3)
    y = draw.poisson(np.exp(draw.uniform(1, 5) + z @ draw.uniform(-0.3, 0.3, z.shape[1]))) * 1.0
    return regression("exp(linear) - y*linear", raw, y, lambda p: np.exp(p) - y * p,
                      by_newton(z, y, np.exp, np.exp, math.log(y.max())), 1)


def separable(draw):
    z, raw = design(draw, 3)
    y = (z[:, 1] > np.median(z[:, 1])) * 1.0
    if draw.random() < 0.5:  # Only one group is pure, so only its weight has no limit.
        raw[:, 1] = y
        y = np.maximum(y, draw.random(len(y)) < 0.5)
    return regression("log(1 + exp(linear)) - y*linear", raw, y,
                      lambda p: np.logaddexp(0, p) - y * p, None)


def absolute_error(draw):
    """Each point has a row on the plane, one above it and one below, so the plane is best."""
    z, raw = design(draw)
    plane = (z @ draw.normal(size=z.shape[1]) + draw.choice([0, 20])) * size(draw, 3)
    noise = plane.std() * draw.exponential(size=(2, len(z)))
    y = np.r_[plane, plane + noise[0], plane - noise[1]]
    return regression("abs(linear - y)", np.tile(raw, (3, 1)), y, lambda p: np.abs(p - y),
                      np.tile(plane, 3))


CURVES = (
    ("w1*x^w2", lambda w, x: w[0] * x ** w[1], lambda d, s: [size(d, 2), d.uniform(0.3, 2.5)]),
    ("w1*exp(-w2*x)", lambda w, x: w[0] * np.exp(-w[1] * x),
     lambda d, s: [size(d, 3), d.uniform(-2, 4) / s]),
    ("w1*x/(w2 + x)", lambda w, x: w[0] * x / (w[1] + x),
     lambda d, s: [size(d, 3), d.uniform(0.1, 0.6) * s]),
    ("w1/(1 + exp(w2 - w3*x))", lambda w, x: w[0] * sigmoid(w[2] * x - w[1]),
     lambda d, s: [size(d, 3), d.uniform(2, 4), d.uniform(6, 10) / s]),
)


def curve(draw):
    """Rows come in pairs, as far above the curve as below it, so the curve is best."""
    text, model, parameters = CURVES[draw.integers(len(CURVES))]
    span = float(10 ** draw.uniform(0, 3))
    x = np.tile(draw.uniform(0.03, 1, draw.integers(10, 40)) * span, 2)
    best = np.array(parameters(draw, span))
    noise = draw.uniform(0.02, 0.2) * model(best, x).std() * draw.normal(size=len(x) // 2)
    y = model(best, x) + np.r_[noise, -noise]
    return fit(f"({text} - y)^2", {"x": x, "y": y}, lambda w: np.mean((model(w, x) - y) ** 2), best,
               np.mean(noise**2))


def two_forms(draw):
    """Two independent linear forms of w1 and w2: as text, as a function, and their common zero."""
    a = (np.eye(2) + draw.uniform(-0.6, 0.6, (2, 2))) * [size(draw, 2), size(draw, 2)]
    best = draw.normal(size=2) * 3 / np.diag(a)
    texts = [f"({float(p)!r}*w1 + {float(q)!r}*w2 - {float(b)!r})"
             for (p, q), b in zip(a, a @ best)]
    return texts, lambda w: a @ (w - best), best


def exact(shapes, bounded):
    def make(draw):
        text, shape = shapes[draw.integers(len(shapes))]
        (u, v), forms, best = two_forms(draw)
        return fit(text.replace("U", u).replace("V", v), None, lambda w: shape(*forms(w)),
                   best if bounded else None)
    return make


kinked_or_flat = exact((
    ("abs(U) + 3*abs(V)", lambda u, v: abs(u) + 3 * abs(v)),
    ("max(abs(U), abs(V)) + 1", lambda u, v: max(abs(u), abs(v)) + 1),
    ("10*abs(U) + V^2", lambda u, v: 10 * abs(u) + v**2),
    ("max(abs(U) - 0.1, 0) + max(abs(V) - 0.1, 0)",
     lambda u, v: max(abs(u) - 0.1, 0) + max(abs(v) - 0.1, 0)),
    ("U^4 + V^2", lambda u, v: u**4 + v**2),
    ("U^2 + 5", lambda u, v: u**2 + 5),
    ("sqrt(1 + U^2) + sqrt(1 + V^2)", lambda u, v: math.hypot(1, u) + math.hypot(1, v))), True)

no_minimum = exact([(text, None) for text in (
    "U^2 - V^2", "U^2 + V^3", "U*V", "abs(U) + V", "abs(U) - abs(V)", "U^2 + exp(V)",
    "abs(U) + 1/(1 + V^2)", "U^2 + log(abs(V))", "U^2 + 1 + softplus(V)", "-U^2 - V^2",
    "U^2 - 1/V^2")], False)


def equation(formula, root, *options, scale=1.0, sd=math.inf):
    """`root` is the only one, or None. It may be missed by a small share of `scale`.

    Where g meets the conditions of Theorem 2.1, `sd` is that of the noise over g's least slope.
    The best steps then leave an error of sd/sqrt(K). The paths, or those of the remedy, must arrive
    if with K = 10,000 even ten times that is within the 40% that `near-root` allows.
    """
    must_arrive = root is not None and 10 * sd / 100 <= 0.4 * max(1, abs(root))
    return SimpleNamespace(formula=formula, root=root, options=options, scale=scale,
                           must_arrive=must_arrive)


def rising(draw):
    root, slope = float(draw.normal()) * size(draw, 3), size(draw, 2.5)
    shape = draw.choice(["D", "D + 0.5*sin(D)", "D^3", "tanh(D)", "cbrt(D)", "max(D, 3*D)",
                         "sign(D)", "-D", "D/(1 + abs(D))"])
    noise, sd = (("none", 0), ("normal:1", 1), ("uniform:0.01", 0.01 / math.sqrt(3)),
                 ("t:3", math.sqrt(3)))[draw.integers(4)]
    least = {"D": 1, "-D": 1, "D + 0.5*sin(D)": 0.5, "max(D, 3*D)": 1}.get(shape)
    return equation(f"{slope!r}*({shape.replace('D', f'(w - {root!r})')})", root, "--noise", noise,
                    sd=sd / (slope * least) if least else math.inf)


def no_root(draw):
    shape = draw.choice(["D^2 + 0.001", "exp(D)", "1/D", "(D > 0) - 0.3", "floor(D) - 0.5",
                         "D + 0.001*((D > 0) - 0.5)", "exp(-abs(D))", "tanh(abs(D)) - 1",
                         "atan(1/D)", "D + 1/D", "sigmoid(D) + max(D, 0)"])
    place = float(draw.normal()) * size(draw, 1)
    return equation(f"{size(draw, 2)!r}*({shape.replace('D', f'(w - {place!r})')})", None,
                    "--noise", draw.choice(["none", "normal:0.1"]))


def normal_mean(draw):
    mean, sd = float(draw.normal()) * size(draw, 2), size(draw, 1.5)
    law = statistics.NormalDist(mean, sd)
    a, width, level = mean + sd * float(draw.normal()), sd * size(draw, 2) / 100, draw.random()
    # Each has its root, and a bound on the sd of a sample where g is w less a constant.
    formula, root, spread = (
        (f"w - (x > {a!r})*(x < {a + width!r})", law.cdf(a + width) - law.cdf(a), 0.5),
        (f"w - (abs(x - {a!r}) < {width!r})", law.cdf(a + width) - law.cdf(a - width), 0.5),
        (f"(x <= w) - {level!r}", law.inv_cdf(level), math.inf),
        (f"w - max(x - {a!r}, 0)", sd**2 * law.pdf(a) + (mean - a) * (1 - law.cdf(a)), sd),
        (f"w - exp(4*(x - {mean!r})/{sd!r})", math.exp(8), math.exp(16)),
        (f"w - log(abs(x - {mean!r}))", math.log(sd) - (np.euler_gamma + math.log(2)) / 2,
         math.pi / math.sqrt(8)),
        (f"w - 1/(x - {a!r})", None, None),
        (f"w - 1/(x - {a!r})^2", None, None),
        (f"w - exp(((x - {mean!r})/{sd!r})^2/2)", None, None),
        (f"w - tan(x/{sd!r})", None, None),
        ("(x <= w)", None, None))[draw.integers(11)]
    return equation(formula, root, "--sample", f"normal:{mean!r},{sd!r}",
                    scale=sd if "<= w" in formula else 1e-3, sd=spread)
