"""Recursions x[k+1] = A x + B with continuous draws, and their moments by quadrature."""
import math

import numpy

from tests.typed.grading import Block, Claim

NODES, WEIGHTS = numpy.polynomial.legendre.leggauss(400)


def on_interval(low, high):
    return low + (high - low) * (NODES + 1) / 2, WEIGHTS * (high - low) / 2


def draw(random):
    """A law's text, with points and weights. What is cut off is below 1e-15 of any moment used."""
    centre, width = random.choice([0, 0, 0.5, -1]), random.choice([0.3, 0.5, 1])
    kind = random.choice(["normal", "uniform", "exponential"])
    if kind == "normal":
        z, weights = on_interval(-14, 14)
        return f"normal({centre}, {width})", centre + width * z, \
            weights * numpy.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    if kind == "uniform":
        u, weights = on_interval(0, 1)
        return f"uniform({centre}, {centre} + {width})", centre + width * u, weights
    t, weights = on_interval(0, 150)
    return f"exponential({width}/2)", width * t / 2, weights * numpy.exp(-t)


def term(random, name, points):
    power, factor = random.choice([0, 1, 1, 2]), random.choice([1, 0.5, -0.3])
    function = random.choice(["sin", "cos", "exp", None])
    text, values = f"({factor})*{name}^{power}", factor * points**power
    if not function:
        return text, values
    rate = random.choice([0.3, -0.5] if function == "exp" else [1, 2, -0.5])
    shift = random.choice([0, 0, 1])
    return f"{text}*{function}({rate}*{name} + {shift})", \
        values * getattr(numpy, function)(rate * points + shift)


def continuous_block(random):
    (first, u, u_weights), (second, v, v_weights) = draw(random), draw(random)
    shared = random.random() < 0.5
    (a_text, a), (b_text, b) = term(random, "u", u), term(random, *(("u", u) if shared else
                                                                    ("v", v)))

    def joint(i, j):
        return u_weights @ (a**i * b**j) if shared else (u_weights @ a**i) * (v_weights @ b**j)
    start, last_k = random.choice([0, 1, -0.5]), random.randint(2, 5)
    averaged = random.random() < 0.5
    moments = [1, start, start**2]
    for k in range(1, last_k):
        step = 1 / (k + 1) if averaged else 1
        moments = [sum(math.comb(n, i) * moments[i] * joint(i, n - i) * step**(n - i)
                       for i in range(n + 1)) for n in range(3)]
    left, truth = random.choice([("E[x]", moments[1]), ("E[x^2]", moments[2]),
                                 ("Var[x]", moments[2] - moments[1]**2)])
    size = 1 + moments[2]
    miss = random.choice([0, 0, 0.1, -1e-5]) * size
    return Block([f"u ~ {first}", f"v ~ {second}", f"x[1] = {start}",
                  f"x[k+1] = {a_text}*x + {b_text}{'/(k + 1)' if averaged else ''}"],
                 [Claim(f"{left} = {truth + miss:.12e} +- {1e-8 * size:.1e} at k = {last_k}",
                        not miss, abs(miss))])
