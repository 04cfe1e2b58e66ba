"""Small random recursions from the whole scalar grammar, and their laws in exact fractions.

Nothing here is shared with src/. A formula is its text, with a function that gives its value.
"""
import math
import operator
from collections import defaultdict, namedtuple
from fractions import Fraction

from tests.typed.grading import Block, Claim

MOST_OUTCOMES, MOST_BITS, LARGEST = 3000, 400, 10**6
NUMBERS = ["0", "1", "1", "2", "3", "0.5", "0.25", "0.1", "0.1", "0.2", "0.3", "0.7", "1.1",
           "(1/3)", "(-1)", "(-0.1)"]
CHANCES = ["0.5", "0.5", "0.3", "0.6", "0.1", "(1/3)", "0", "1"]
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
               "==": operator.eq, "!=": operator.ne}
ARITHMETIC = [("({} + {})", operator.add), ("({} - {})", operator.sub), ("({}*{})", operator.mul)]
CONTINUOUS = 3 * ARITHMETIC + [
    ("({}/(1 + {}^2))", lambda a, b: a / (1 + b * b)), ("({}/k + {})", None),
    ("min({}, {})", min), ("max({}, {})", max), ("abs({})", abs), ("(-{})", operator.neg),
    ("({}^2)", lambda a: a**2), ("pow({}, 3)", lambda a: a**3), ("sqrt({}^2)", abs),
    ("((2 + abs({}))**-1)", lambda a: 1 / (2 + abs(a)))]

# This is true for every u, but no exact method can see that. It leaves a claim to simulation.
VEIL_DRAW, VEIL = "veil ~ uniform(0, 1)", "abs(sin(9*veil) - veil^2) < 1.99"

Formula = namedtuple("Formula", "text value varies")
Law = namedtuple("Law", "text outcomes")  # outcomes(names) is a list of (value, probability)


class TooLarge(Exception):
    pass


def number(text):
    value = Fraction(text.strip("()"))
    return Formula(text, lambda names: value, False)


def name(text):
    return Formula(text, lambda names: names[text], True)


def applied(form, function, *operands):
    return Formula(form.format(*(operand.text for operand in operands)),
                   lambda names: Fraction(function(*(each.value(names) for each in operands))),
                   any(operand.varies for operand in operands))


def written(value):
    return f"({value.numerator}/{value.denominator})"


class Recursion:
    """`starts` and `lines` are lists of (name, Formula or Law), in the order of the text."""

    def __init__(self, random):
        self.random, self.starts, self.lines, self.tied = random, [], [], False
        self.smooth = random.random() < 0.3
        self.states = ["x", "y", "z"][:random.choice([1, 1, 2, 2, 3])]
        self.known = []
        for state in self.states:
            start = self.law(0) if random.random() < 0.3 else self.arithmetic(1)
            self.starts.append((state, start))
            self.known.append(name(state))
        self.known += [name("k")] + [name(state) for state in self.states]
        for draw in ["a", "b"][:random.choice([0, 1, 1, 1, 2, 2])]:
            self.define(draw, self.law(1))
        if random.random() < 0.3:
            self.define("q", self.formula(2, varying=True))
        for state in self.states:
            self.define(f"{state}[k+1]", self.update(state))

    def define(self, defined, meaning):
        self.lines.append((defined, meaning))
        if isinstance(meaning, Law) or meaning.varies:
            self.known += [name(defined)] * (2 if isinstance(meaning, Law) else 1)

    def leaf(self):
        if self.known and self.random.random() < 0.65:
            return self.random.choice(self.known)
        return number(self.random.choice(NUMBERS))

    def arithmetic(self, depth):
        if depth == 0 or self.random.random() < 0.6:
            return self.leaf()
        return applied(*self.random.choice(ARITHMETIC), self.leaf(), self.leaf())

    def noting_ties(self, function, gap):
        def noted(*values):
            self.tied |= gap(*values) == 0
            return function(*values)
        return noted

    def condition(self, depth):
        kind = self.random.random()
        if depth > 0 and kind < 0.2:
            form, function = self.random.choice([("({} and {})", min), ("({} or {})", max)])
            return applied(form, function, self.condition(depth - 1), self.condition(depth - 1))
        if depth > 0 and kind < 0.27:
            return applied("(not {})", operator.not_, self.condition(depth - 1))
        sign, function = self.random.choice(list(COMPARISONS.items()))
        return applied(f"({{}} {sign} {{}})", self.noting_ties(function, operator.sub),
                       self.formula(depth, varying=True), self.formula(0))

    def jump(self, depth):
        """A formula that is not continuous."""
        def fraction(a):
            return a % 1
        operand, divisor = self.formula(depth, varying=True), self.random.choice(["2", "0.3"])
        return self.random.choice([
            lambda: self.condition(depth),
            lambda: applied("if({}, {}, {})", lambda c, a, b: a if c else b, self.condition(depth),
                            operand, self.formula(depth)),
            lambda: applied("if({}, {}, {})", self.noting_ties(lambda c, a, b: a if c else b,
                                                               lambda c, a, b: c),
                            operand, self.leaf(), self.leaf()),
            lambda: applied("floor({})", self.noting_ties(math.floor, fraction), operand),
            lambda: applied("ceil({})", self.noting_ties(math.ceil, fraction), operand),
            lambda: applied("sign({})", self.noting_ties(lambda a: (a > 0) - (a < 0), abs),
                            operand),
            lambda: applied("mod({}, {})", self.noting_ties(operator.mod, operator.mod), operand,
                            number(divisor))])()

    def formula(self, depth, varying=False):
        if depth == 0 or self.random.random() < 0.15:
            made = self.leaf()
        elif not self.smooth and self.random.random() < 0.25:
            made = self.jump(depth - 1)
        else:
            form, function = self.random.choice(ARITHMETIC if self.smooth else CONTINUOUS)
            operands = [self.formula(depth - 1) for _ in range(form.count("{}"))]
            made = applied(form, function, *operands) if function else applied(
                "({}/{} + {})", lambda a, k, b: a / k + b, operands[0], name("k"), operands[1])
        return made if made.varies or not varying else self.random.choice(self.known)

    def law(self, depth):
        kind = self.random.choice(["sign", "coin", "coin", "choice"])
        if kind == "sign":
            return Law("sign()", lambda names: [(Fraction(s), Fraction(1, 2)) for s in (-1, 1)])
        if kind == "choice":
            values = [self.formula(0) for _ in range(self.random.choice([1, 2, 3, 3]))]
            return Law(f"choice({', '.join(value.text for value in values)})",
                       lambda names: [(v.value(names), Fraction(1, len(values))) for v in values])
        chance = number(self.random.choice(CHANCES))
        if depth > 0 and self.random.random() < 0.4:
            chance = self.formula(depth, varying=True)

        def outcomes(names):
            p = Fraction(min(max(chance.value(names), 0), 1))
            return [(Fraction(1), p), (Fraction(0), 1 - p)]
        return Law(f"bernoulli({chance.text})", outcomes)

    def update(self, state):
        kind, now = self.random.random(), name(state)
        if kind < 0.1:
            return self.law(1)
        if kind < 0.3 and not self.smooth:  # a purse, which stops at 0
            return applied("if({0} > 0, {0} - 0.1*{1}, {0})",
                           self.noting_ties(lambda x, d: x - d / 10 if x > 0 else x,
                                            lambda x, d: x), now, self.leaf())
        if kind < 0.5:
            return applied("{0} + ({1} - {0})/{2}", lambda x, target, k: x + (target - x) / k,
                           now, self.formula(1), name("k"))
        return self.formula(self.random.choice([1, 2, 2, 3]))

    def text(self):
        lines = [(f"{state}[1]", start) for state, start in self.starts] + self.lines
        return [f"{defined} {'~' if isinstance(meaning, Law) else '='} {meaning.text}"
                for defined, meaning in lines]

    def outcomes_at(self, last_k):
        """For each step, every way in which the names can fall, with its probability."""
        law = spread([({}, Fraction(1))], self.starts)
        for k in range(1, last_k + 1):
            step = spread([({**names, "k": Fraction(k)}, p) for names, p in law], self.lines)
            yield step
            merged = defaultdict(Fraction)
            for names, p in step:
                merged[tuple(names[f"{state}[k+1]"] for state in self.states)] += p
            law = [(dict(zip(self.states, values)), p) for values, p in merged.items()]


def checked(value):
    if abs(value) > LARGEST or value.denominator.bit_length() > MOST_BITS:
        raise TooLarge
    return value


def spread(outcomes, lines):
    for defined, meaning in lines:
        ways = meaning.outcomes if isinstance(meaning, Law) else \
            lambda names: [(meaning.value(names), 1)]
        outcomes = [({**names, defined: checked(value)}, p * q)
                    for names, p in outcomes for value, q in ways(names) if q]
        if len(outcomes) > MOST_OUTCOMES:
            raise TooLarge
    return outcomes


def law_of(formula, outcomes):
    law = defaultdict(Fraction)
    for names, p in outcomes:
        law[checked(formula.value(names))] += p
    return law


def mean(law):
    return sum(value * p for value, p in law.items())


def variance(law):
    return sum(value**2 * p for value, p in law.items()) - mean(law)**2


def about_a_value(random, left, truth, steps):
    """A true statement or a near miss. A value of many digits is given with a tolerance."""
    miss = random.choice([Fraction(1, 10), Fraction(1, 50), Fraction(1, 10**5)]) * (1 + abs(truth))
    shift = random.choice([0, 0, miss, -miss])
    value = truth + shift
    if value.denominator > 10**9 or abs(value.numerator) > 10**14:
        value = value.limit_denominator(10**6) if abs(value) < 10**8 else Fraction(round(value))
        tolerance = abs(value - truth - shift) * 2 + Fraction(1, 10**12)
        right, excess = f"= {written(value)} +- {float(tolerance):.2e}", abs(value - truth)
        return Claim(f"{left} {right} {steps}", excess <= tolerance, float(excess))
    sign = random.choice(["==", "==", "==", "<=", ">=", "<", ">"])
    return Claim(f"{left} {sign.replace('==', '=')} {written(value)} {steps}",
                 COMPARISONS[sign](truth, value), float(abs(shift)))


def about_a_mean(recursion, steps, veiled):
    random = recursion.random
    k = random.randint(max(1, len(steps) - 2), len(steps))
    word = random.choice(["E", "E", "Var", "P"])
    subject = recursion.condition(1) if word == "P" else recursion.formula(random.randint(0, 2))
    text = subject.text
    if veiled:
        text = f"{text} and {VEIL}" if word == "P" else f"if({VEIL}, {text}, 0)"
    measure = variance if word == "Var" else mean
    truths = [measure(law_of(subject, step)) for step in steps[:k]]
    if random.random() < 0.15:
        other = recursion.formula(1)
        sign, right = random.choice(["<=", ">=", "<", ">"]), mean(law_of(other, steps[k - 1]))
        return Claim(f"{word}[{text}] {sign} E[{other.text}] at k = {k}",
                     COMPARISONS[sign](truths[-1], right), float(abs(truths[-1] - right)))
    if random.random() < 0.15 and max(truths).denominator < 10**6 and max(truths) < LARGEST:
        miss = random.choice([0, Fraction(1, 20)])
        return Claim(f"{word}[{text}] <= {written(max(truths) - miss)} for k = 1 .. {k}",
                     not miss, float(miss))
    return about_a_value(random, f"{word}[{text}]", truths[-1], f"at k = {k}")


def about_every_path(recursion, steps):
    """The largest value is reached and not passed. A search may miss a path that is rare."""
    subject = recursion.formula(1, varying=True)
    laws = [law_of(subject, step) for step in steps]
    top = max(max(law) for law in laws)
    sign, miss = recursion.random.choice([("<=", 0), ("<=", 0), ("<", 0), ("<=", Fraction(1, 99))])
    if top.denominator > 10**6 or max(law.get(top, 0) for law in laws) < Fraction(1, 200):
        return about_a_mean(recursion, steps, False)
    return Claim(f"always k > {len(steps)} or {subject.text} {sign} {written(top - miss)}",
                 sign == "<=" and not miss, 0 if sign == "<" else math.inf)


def enumerated(random):
    """A recursion that is small enough, and its outcomes at each of a few steps."""
    while True:
        recursion = Recursion(random)
        try:
            return recursion, list(recursion.outcomes_at(random.randint(2, 6)))
        except TooLarge:
            continue


def many_coins(random):
    """A weighted sum of dozens of coins, whose law comes from convolution."""
    coins = [(random.choice([1, 2, 3, -1]), random.choice(CHANCES))
             for _ in range(random.randint(9, 40))]
    k, law = random.randint(2, 3), {0: Fraction(1)}
    for weight, chance in coins * (k - 1):
        p, before, law = Fraction(chance.strip("()")), law, defaultdict(Fraction)
        for value, q in before.items():
            law[value] += q * (1 - p)
            law[value + weight] += q * p
    total = " + ".join(f"({weight})*c{i}" for i, (weight, _) in enumerate(coins))
    lines = [f"c{i} ~ bernoulli({chance})" for i, (_, chance) in enumerate(coins)]
    left, truth = random.choice([("E[s]", mean(law)), ("Var[s]", variance(law)),
                                 ("E[s^2]", variance(law) + mean(law)**2)])
    return Block(lines + ["s[1] = 0", f"s[k+1] = s + {total}"],
                 [about_a_value(random, left, truth, f"at k = {k}")])


def discrete_block(random):
    if random.random() < 0.02:
        return many_coins(random)
    while True:
        recursion, steps = enumerated(random)
        try:
            claims = [about_a_mean(recursion, steps, False)]
            other = random.random()
            if other < 0.25:
                claims.append(about_a_mean(recursion, steps, True))
            elif other < 0.4:
                claims.append(about_every_path(recursion, steps))
            return Block([VEIL_DRAW] + recursion.text(), claims)
        except TooLarge:
            continue
