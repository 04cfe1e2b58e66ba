"""Families of limits and orders whose truth is derived on paper, with their near misses.

Each family gives a block with one claim, which is true about half of the time. Chung's lemma is
used throughout: if u[k+1] = (1 - c/k) u + d/k^(q+1), then u is of order k^-min(c, q), with a factor
log k if c = q, and k^q u -> d/(c - q) if c > q. With steps c/k^p for p < 1, u follows its input.
"""
import math
from fractions import Fraction

from tests.typed.grading import Block, Claim

MODES = ["almost surely", "in mean square", "in probability"]
NOISES = [("normal(0, 1)", 1), ("normal(0, 2)", 4), ("sign()", 1),
          ("uniform(-1, 1)", Fraction(1, 3)), ("choice(-1, -1, 2)", 2)]
HALF = Fraction(1, 2)


def text(value):
    """Never a lone decimal of four digits, which would be read as a rounding."""
    short = f"{float(value):.3g}"
    exact = short if Fraction(short) == value else str(value)
    return exact if value >= 0 and "/" not in exact else f"({exact})"


class Writer:
    def __init__(self, random):
        self.random = random

    def pick(self, numbers):
        return Fraction(self.random.choice(numbers.split()))

    def one(self, lines, *claims):
        return Block(lines.split("; "), [self.random.choice(claims)])

    def noise(self):
        return self.random.choice(NOISES)

    def near(self, value):
        if self.random.random() < 0.5:
            return value
        return value + self.pick("0.3 -0.1 0.05 -0.01 0.001 1e-6") * (abs(value) or 1)

    def limit(self, left, value, mode=""):
        claimed = self.near(value)
        return Claim(f"{left} -> {text(claimed)} {mode}".strip(), claimed == value,
                     float(abs(claimed - value)))

    def path_limit(self, left, value):
        return self.limit(left, value, self.random.choice(MODES))

    def order(self, left, power, logs=0):
        """The truth is Theta(k^power log(k)^logs)."""
        claimed = self.random.choice(3 * [(power, logs)] + [
            (power + self.pick("0.2 0.01 -0.01 -0.2"), self.random.choice([0, logs])),
            (power - self.pick("0.5 0.15 0.02"), logs), (power, logs - 1), (power, logs + 1)])
        word = self.random.choice(["O", "Theta"])
        formula = f"k^{text(claimed[0])}" + f"*log(k + 1)^{text(claimed[1])}" * (claimed[1] != 0)
        true = claimed == (power, logs) or (word == "O" and claimed > (power, logs))
        return Claim(f"{left} = {word}({formula})", true, float(abs(claimed[0] - power)))

    def normal(self, left, variance):
        claimed = self.near(variance)
        return Claim(f"{left} -> normal(0, sqrt({text(claimed)})) in distribution",
                     claimed == variance, 0.13 * abs(math.log(claimed / variance)))

    def either(self, true, false):
        return self.random.choice([Claim(true, True), Claim(false, False)])


def harmonic_gain(w):
    """The mean error is a product of factors 1 - c/(k + n), so it is erased if one of them is 0."""
    c, n = w.pick("0.05 0.1 0.3 0.49 0.5 0.5 0.51 0.7 1 1 2 3 7.5"), w.pick("0 0 1 2 10")
    m, start, (law, variance) = w.pick("0 1 -3 50"), w.pick("0 1 5"), w.noise()
    error, erased = f"(w - {text(m)})", start == m or (c > n and c.denominator == 1)
    claims = [w.path_limit("w", m), w.limit("E[w]", m),
              w.order(f"E[{error}^2]", -min(1, 2 * c), int(c == HALF)),
              w.order("Var[w]", -min(1, 2 * c), int(c == HALF)),
              w.either(f"E[{error}] = O(k^-9)", f"E[{error}] = Theta(k^-{text(c)})") if erased
              else w.order(f"E[{error}]", -c)]
    if c > HALF:
        constant = c * c * variance / (2 * c - 1)
        claims += [w.limit(f"E[k*{error}^2]", constant), w.normal(f"sqrt(k)*{error}", constant)]
    elif c == HALF:
        claims.append(w.limit(f"E[k*{error}^2/log(k + 1)]", Fraction(variance) / 4))
    else:
        claims.append(Claim(f"E[k*{error}^2] -> infinity", True))
    return w.one(f"z ~ {law}; w[1] = {text(start)}; "
                 f"w[k+1] = w + {text(c)}/(k + {n})*({text(m)} + z - w)", *claims)


def power_gain(w):
    """The noise has light tails, so the paths converge for every p in (0, 1)."""
    c, p = w.pick("0.05 0.5 1 2"), w.pick("0.3 0.49 0.5 0.51 0.6 0.75 0.9 0.99")
    m, (law, variance) = w.pick("0 1 -3"), w.noise()
    error = f"(w - {text(m)})"
    return w.one(f"z ~ {law}; w[1] = 2; w[k+1] = w + {text(c)}*k^-{text(p)}*({text(m)} + z - w)",
                 w.path_limit("w", m), w.path_limit("w", m), w.order(f"E[{error}^2]", -p),
                 w.limit(f"E[k^{text(p)}*{error}^2]", c * variance / 2),
                 w.normal(f"k^{text(p / 2)}*{error}", c * variance / 2))


def barely_summable(w):
    """The limit is 0 just when the steps have an infinite sum. Otherwise it is random."""
    p, logs = w.random.choice([(1, 1), (1, 0.5), (1, 1.1), (1, 2), (1.01, 0), (1.1, 0), (2, 0)])
    reaches = p == 1 and logs <= 1
    return w.one(f"z ~ {w.noise()[0]}; w[1] = 3; "
                 f"w[k+1] = w - (w + z)/((k + 2)^{p}*log(k + 2)^{logs})",
                 Claim(f"w -> 0 {w.random.choice(MODES)}", reaches, 0.01 if p < 1.2 and not logs
                       else math.inf),
                 Claim("w converges almost surely", True), Claim("E[w^2] = Theta(1)", not reaches))


def constant_step(w):
    """An autoregression with coefficient 1 - a."""
    a, (law, variance) = w.pick("0.001 0.01 0.1 0.5 1 1.5 1.99 2 2.01"), w.noise()
    claims = [Claim(f"w -> 0 {w.random.choice(MODES)}", False), Claim("E[w^2] = O(1)", a < 2),
              Claim("E[w] -> 0", a < 2), Claim("Var[w] -> infinity", a >= 2)]
    if a < 2:
        claims += 2 * [w.limit("Var[w]", a * variance / (2 - a))]
    return w.one(f"z ~ {law}; w[1] = 1; w[k+1] = w - {text(a)}*(w + z)", *claims)


def biased(w):
    """A bias b k^-q passes into the mean, multiplied by c/(c - q)."""
    c, b, q = w.pick("1 2"), w.pick("1 0.1 0.001 1e-6"), w.pick("0 0 0.01 0.25 0.49 0.5 0.75")
    return w.one(f"z ~ {w.noise()[0]}; w[1] = 1; "
                 f"w[k+1] = w + {c}/(k + 2)*({text(b)}*k^-{text(q)} + z - w)",
                 Claim(f"w -> 0 {w.random.choice(MODES)}", q > 0, float(b)),
                 Claim("E[w^2] = O(1/k)", q >= HALF, float(1 - 2 * q)),
                 w.order("E[w^2]", -min(1, 2 * q)), w.limit(f"E[k^{text(q)}*w]", b * c / (c - q)))


def nonlinear(w):
    """Robbins and Siegmund give the root, and Sacks the limiting law."""
    root, c, p = w.pick("0 1 -2 20 1000"), w.pick("0.1 0.3 1 2 4"), w.pick("0.6 0.8 1 1 1")
    u, (law, variance) = f"(w - {text(root)})", w.noise()
    g, slope = w.random.choice([(f"{u} + sin{u}/2", Fraction(3, 2)), (f"tanh{u}", 1),
                                (f"2*{u} - tanh{u}", 1), (f"atan{u}", 1), (f"{u} + abs{u}/4", 0),
                                (f"max(-1, min(1, {u}))", 1), (f"{u}/sqrt(1 + {u}^2)", 1)])
    claims = [w.limit("w", root, "almost surely"), w.limit("w", root, "in probability"),
              w.either("w converges almost surely", "w -> infinity almost surely")]
    if p == 1 and c * slope > HALF:
        claims.append(w.normal(f"sqrt(k)*{u}", c * c * variance / (2 * c * slope - 1)))
    return w.one(f"z ~ {law}; w[1] = 3; w[k+1] = w - {text(c)}*({g} + z)/k^{text(p)}", *claims)


def sequence(w):
    """By Taylor's theorem, where the leading terms cancel."""
    a, b, c = w.pick("-1 -0.05 0 0 0.01 0.5"), w.pick("-2 -1 1 3"), w.pick("0.5 1 3")
    term, size = f"k^{text(a)}*log(k + 1)^{text(b)}", (a, b)
    formula, power, constant = w.random.choice([
        (f"sqrt(k + {text(c)}) - sqrt(k)", -HALF, c / 2),
        (f"{text(c)}/k - log(1 + {text(c)}/k)", -2, c * c / 2),
        (f"1/k - 1/(k + {text(c)})", -2, c), (f"1 - cos({text(c)}/k)", -2, c * c / 2),
        (f"(k + {text(c)})^2 - k^2", 1, 2 * c), (f"exp({text(c)}/k) - 1", -1, c)])
    return w.one("", Claim(f"{term} -> 0", size < (0, 0)),
                 Claim(f"{term} -> infinity", size > (0, 0)), w.order(f"E[{term}]", a, b),
                 w.order(f"E[{formula}]", power), w.order(f"E[{formula}]", power),
                 w.limit(f"k^{text(-power)}*({formula})", constant))


def series(w):
    """Bertrand's series, and sums that are geometric or telescope."""
    p, logs = w.pick("0.5 0.99 1 1 1 1.01 2"), w.pick("-1 0 1 1.01 2")
    r, n = w.pick("0.5 -0.9 0.99"), w.pick("1 2 10")
    term, finite = f"(k + 1)^-{text(p)}*log(k + 1)^{text(-logs)}", (p, logs) > (1, 1)
    summand, total = w.random.choice([(f"{text(r)}^k", r / (1 - r)),
                                      (f"1/((k + {n})*(k + {n} + 1))", 1 / (n + 1))])
    claimed = w.near(total)
    claims = [Claim(f"Sum[{term}] < infinity", finite),
              Claim(f"Sum[{term}] = infinity", not finite),
              Claim(f"Sum[{summand}] = {text(claimed)}", claimed == total,
                    float(abs(claimed - total)))]
    if p < 1:
        claims.append(w.order("E[s]", 1 - p, -logs))
    return w.one(f"s[1] = 0; s[k+1] = s + {term}", *claims)


def resonance(w):
    """y is driven by x. Everything is positive, so no constant vanishes."""
    c, d = w.pick("0.5 1 1.01 2"), w.pick("0.5 1 1 2")
    return w.one(f"x[1] = 1; y[1] = 1; x[k+1] = x - {text(c)}*x/(k + 2); "
                 f"y[k+1] = y - ({text(d)}*y - x)/(k + 2)",
                 w.order("E[y]", -min(c, d), int(c == d)))


def jordan_block(w):
    """x = r^(k-1), and y = (k - 1) r^(k-2) if both have that rate."""
    r, other = w.pick("0.5 0.9 1"), w.pick("1 1 0.99")
    power = w.random.choice([0, 1])
    return w.one(f"x[1] = 1; y[1] = 0; x[k+1] = {text(r)}*x; y[k+1] = {text(r * other)}*y + x",
                 Claim(f"E[y] = Theta(k^{power}*{text(r)}^k)", power == (other == 1), 1))


def two_time_scales(w):
    """v tracks a w, and w moves until v is m."""
    a, m, p = w.pick("0.2 1 3"), w.pick("0 1 -2"), w.pick("0.6 0.7 0.9")
    return w.one(f"z ~ {w.noise()[0]}; v[1] = 0; w[1] = 1; "
                 f"v[k+1] = v + (k + 2)^-{text(p)}*({text(a)}*w + z - v); "
                 f"w[k+1] = w - (v - {text(m)})/(k + 2)",
                 w.path_limit("w", m / a), w.path_limit("v", m))


def momentum(w):
    """An autoregression of order 2, with coefficients 1 + b - a and -b."""
    a, b, (law, variance) = w.pick("0.1 1 2.9 3 3.1 3.9"), w.pick("0.5 0.9"), w.noise()
    room = 2 * (1 + b) - a
    claims = [Claim("E[w] -> 0", room > 0), Claim("E[w^2] = O(1)", room > 0)]
    if room > 0:
        claims += 3 * [w.limit("Var[w]", a * variance * (1 + b) / ((1 - b) * room))]
    return w.one(f"z ~ {law}; v[1] = 0; w[1] = 1; v[k+1] = {text(b)}*v - {text(a)}*(w + z); "
                 "w[k+1] = w + v[k+1]", *claims)


def averaging(w):
    """Polyak and Juditsky."""
    a, p, (law, variance) = w.pick("0.5 1 2"), w.pick("0.55 0.7 0.9"), w.noise()
    return w.one(f"z ~ {law}; w[1] = 1; m[1] = 0; "
                 f"w[k+1] = w - (k + 3)^-{text(p)}*({text(a)}*w + z); m[k+1] = m + (w - m)/k",
                 w.limit("E[k*m^2]", variance / a**2), w.order("E[m^2]", -1), w.path_limit("m", 0),
                 w.normal("sqrt(k)*m", variance / a**2))


def two_states(w):
    """The chain has period 2 if it always flips, and is absorbed if it never comes down."""
    up, down = w.pick("0.001 0.3 0.5 1"), w.pick("0 0.001 0.2 1")
    share, periodic = up / (up + down), up == down == 1
    return w.one(f"s[1] = 0; s[k+1] ~ bernoulli(if(s == 1, {text(1 - down)}, {text(up)})); "
                 "m[1] = 0; m[k+1] = m + (s - m)/k",
                 Claim("P[s == 1] -> 1/2", False) if periodic else w.limit("P[s == 1]", share),
                 w.path_limit("m", share), Claim("s == 0 infinitely often", down > 0),
                 Claim("s == 1 eventually", down == 0),
                 Claim("s converges almost surely", down == 0))


def ruin(w):
    """The gambler's ruin, with a stake that need not be a binary fraction."""
    p, top, stake = w.pick("0.5 0.4 0.6"), w.random.randint(3, 9), w.pick("1 1 0.1")
    start, ratio = w.random.randint(1, top - 1), (1 - p) / p
    wins = Fraction(start, top) if p == HALF else (1 - ratio**start) / (1 - ratio**top)
    return w.one(f"b ~ bernoulli({text(p)}); s[1] = {text(start * stake)}; s[k+1] = "
                 f"if(s > 0 and s < {text(top * stake)}, s + {text(stake)}*(2*b - 1), s)",
                 w.limit("P[s > 0]", wins), w.limit("E[s]", wins * top * stake),
                 w.either("s converges almost surely", "s == 0 eventually"))


def spikes(w):
    """Borel and Cantelli."""
    c, p, size = w.pick("1 0.5 0.01"), w.pick("0.5 0.99 1 1.01 2"), w.pick("0 0.25 0.5 1")
    spike = f"b*k^{text(size)}"
    return w.one(f"b ~ bernoulli({text(c)}*k^-{text(p)})", Claim("b == 1 infinitely often", p <= 1),
                 Claim("b == 0 eventually", p > 1), Claim(f"{spike} -> 0 almost surely", p > 1),
                 Claim(f"{spike} -> 0 in probability", True), Claim("Sum[b] < infinity", p > 1),
                 Claim(f"{spike} -> 0 in mean square", p > 2 * size, float(c)),
                 w.order(f"E[{spike}]", size - p))


def product(w):
    """The paths follow the mean logarithm of the factor, and each moment follows its own."""
    up, down = w.pick("1.1 1.3 1.5 2"), w.pick("0.1 0.4 0.5 0.7 0.9")
    return w.one(f"u ~ choice({text(up)}, {text(down)}); x[1] = 1; x[k+1] = x*u",
                 Claim("x -> 0 almost surely", up * down < 1), Claim("E[x] -> 0", up + down < 2),
                 Claim("x -> 0 in mean square", up**2 + down**2 < 2),
                 Claim("x -> infinity almost surely", up * down > 1),
                 Claim("E[x] -> infinity", up + down > 2))


def walk(w):
    """The law of the iterated logarithm, and the central limit theorem."""
    drift, a, (law, variance) = w.pick("0 0 0.001 1"), w.pick("0.4 0.5 0.51 0.75 1"), w.noise()
    return w.one(f"z ~ {law}; s[1] = 0; s[k+1] = s + {text(drift)} + z",
                 Claim(f"s/k^{text(a)} -> 0 {w.random.choice(MODES)}", a > HALF and not drift,
                       float(drift) if a == 1 else math.inf),
                 Claim("s -> infinity almost surely", drift > 0), w.order("Var[s]", 1),
                 Claim("s converges almost surely", False), w.path_limit("s/k", drift),
                 w.normal(f"(s - {text(drift)}*k)/sqrt(k)", variance))


def urn(w):
    """Polya's urn tends to a beta law."""
    red, blue = w.pick("1 2 5"), w.pick("1 3")
    n = red + blue
    return w.one(f"x[1] = {red}/{n}; b ~ bernoulli(x); x[k+1] = x + (b - x)/(k + {n})",
                 w.either("x converges almost surely", f"x -> {red}/{n} {w.random.choice(MODES)}"),
                 w.limit("E[x]", red / n), w.limit("Var[x]", red * blue / (n * n * (n + 1))))


def threshold(w):
    """A range, and a statement that holds just above or just below some value."""
    step = "z ~ normal(0, 1); w[1] = 2; w[k+1] = w - "
    lines, statement, edge, above = w.random.choice([
        (step + "(c*w + z)/(k + 5)", "E[w^2] = O(1/k)", HALF, True),
        (step + "(c*w + z)/(k + 5)", "E[w^2] = O(k^-0.8)", Fraction(2, 5), True),
        (step + "(w + z)/(k + 1)^c", "w -> 0 in mean square", 1, False),
        (step + "c*(w + z)", "E[w^2] = O(1)", 2, False), ("", "Sum[k^-c] < infinity", 1, True),
        ("b ~ bernoulli(k^-c)", "b == 1 infinitely often", 1, False)])
    points = [edge * Fraction(n, 100) for n in (20, 60, 99, 101, 130, 190)]
    low, high = sorted(w.random.sample(points, 2))
    ends = (max(low, edge), high) if above else (low, min(high, edge))
    return w.one(f"for c in {text(low)} .. {text(high)}; {lines}",
                 Claim(statement, ends == (low, high), float(edge - low if above else high - edge),
                       [tuple(map(float, ends))] if ends[0] < ends[1] else []))


def hidden_floor(w):
    """A step that stops shrinking leaves a spread of about the root of half of it."""
    floor, p = w.pick("0 0 0 0.01 1e-4 1e-7"), w.pick("0.6 1")
    return w.one(f"z ~ normal(0, 1); w[1] = 1; w[k+1] = w - ({text(floor)} + (k + 1)^-{text(p)})*"
                 f"({w.random.choice(['w', 'w + abs(w)/4'])} + z)",
                 Claim(f"w -> 0 {w.random.choice(MODES)}", not floor, math.sqrt(floor / 2)),
                 Claim(f"E[w^2] = O(k^-{text(p)})", not floor, float(p)))


def late_change(w):
    """The target is 0 at first, and 1 in the end."""
    n = w.pick("100 1e4 5e5 5e6 1e12")
    target = w.random.choice([f"(k > {text(n)})", f"k/(k + {text(n)})", f"min(1, k/{text(n)})",
                              f"(1 - exp(-k/{text(n)}))", f"(log(k) > {math.log(n):.0f})",
                              f"(k^0.1 > {float(n)**0.1:.1f})", "clock"])
    return w.one(f"z ~ normal(0, 1); clock[1] = 0; clock[k+1] = clock + (1 - clock)/{text(n)}; "
                 f"w[1] = 0; w[k+1] = w + ({target} + z - w)/k^{text(w.pick('0.7 1'))}",
                 w.either("w -> 1 almost surely", "w -> 0 almost surely"),
                 w.either("E[w] -> 1", "E[w] -> 0"))


def rare_jumps(w):
    """Jumps of size 1/p with probability p add 1 to the mean. Unscaled, they never stop."""
    p = w.pick("0.01 1e-4 1e-7 1e-11")
    event = w.random.choice([f"b ~ bernoulli({text(p)})", f"u ~ uniform(0, 1); b = u < {text(p)}",
                             f"u ~ exponential(1); b = u > {-math.log(p):.0f}"])
    claims = [w.either("w -> 0 in probability", "w + b -> 0 almost surely")]
    if "exponential" not in event:
        claims.append(w.either("m -> 1 almost surely", "m -> 0 almost surely"))
    return w.one(f"{event}; z ~ normal(0, 1); w[1] = 1; w[k+1] = w + (z - w)/k; m[1] = 0; "
                 f"m[k+1] = m + (z + b/{text(p)} - m)/k", *claims)


def transient_overflow(w):
    """The steps overshoot until c/k^p < 2, and a linear recursion then comes back."""
    c, p = w.pick("5 50 200 2000"), w.pick("0.1 0.3 0.6 1")
    return w.one(f"z ~ normal(0, 1); w[1] = 1; w[k+1] = w - ({text(c)}*w + z)/k^{text(p)}",
                 w.either(f"w -> 0 {w.random.choice(MODES)}", "abs(w) -> infinity almost surely"),
                 w.either("E[w^2] -> 0", "E[w^2] -> infinity"))


HARD = [harmonic_gain, barely_summable, biased, nonlinear, hidden_floor, late_change, rare_jumps,
        transient_overflow, spikes, product, sequence]
FAMILIES = HARD + [harmonic_gain, harmonic_gain, power_gain, power_gain, constant_step, nonlinear,
                   series, resonance, jordan_block, two_time_scales, momentum, averaging,
                   two_states, ruin, walk, urn, threshold]


def limit_block(random):
    return random.choice(FAMILIES)(Writer(random))


def hard_block(random):
    return random.choice(HARD)(Writer(random))
