"""What Figure 2.1 should show."""
import math
from statistics import linear_regression

from figures.readback.figure import Figure


def fitted_slope(xs: list[float], ys: list[float]) -> tuple[float, float]:
    """On logarithmic axes, with its standard error."""
    xs, ys = [math.log(x) for x in xs], [math.log(y) for y in ys]
    slope, intercept = linear_regression(xs, ys)
    residual = sum((y - intercept - slope * x) ** 2 for x, y in zip(xs, ys)) / (len(xs) - 2)
    return slope, math.sqrt(residual / sum((x - sum(xs) / len(xs)) ** 2 for x in xs))


def describe(figure: Figure) -> None:
    keys, data = figure.keys, figure.data
    T, r, detailed = keys["T"], keys["r"], keys["detailed"]
    left = figure.panel("Truncation bias falls like γ^T", "horizon T", "bias", log="y")
    right = figure.panel("Sampling error falls like N^-1/2", "episodes N", "root mean square error",
                         log="xy")
    relative, digits, fits, deviations = [], [], [], []
    for i, gamma, ink, symbol in (1, keys["gamma"], "blue", "dot"), \
                                 (2, keys["gamma2"], "vermilion", "ring"):
        horizons, episodes, errors = data[f"T_{i}"], data[f"N_{i}"], data[f"error_{i}"]
        bias = figure.exact(f"bias_{i}", (gamma ** (t + 1) * r / (1 - gamma) for t in horizons))
        deviation = keys["sigma"] * math.sqrt((1 - gamma ** (2 * T + 2)) / (1 - gamma ** 2))
        law = figure.exact(f"error_{i}", (deviation / math.sqrt(n) for n in episodes))
        deviations.append(deviation)
        relative.append(gamma ** (T + 1))
        digits.append(max(0, -(T + 1) * math.log10(gamma) - math.log10(2)))
        fits.append(fitted_slope(episodes, errors))
        figure.says(f"{bias[-1]} for gamma = {gamma}", f"{bias[-1]} at discount {gamma}")

        line = "vermilion dashed" if i == 2 and not detailed else ink
        left.line(line, horizons, bias, may_leave=bias[-1] < 1e-30)
        if i == 1 or detailed:
            right.line("black dashed", episodes, law)
            right.symbols(symbol, ink, episodes, errors)
        if detailed:
            shortfalls = data[f"bias_{i}"]
            left.symbols(symbol, ink, horizons[:len(shortfalls)], shortfalls)
            left.tag(ink, bias[-1], f"γ = {gamma} {bias[-1]}")
            right.tag(ink, law[-1], f"γ = {gamma} slope {fits[-1][0]}")
        else:
            left.legend(line, f"γ = {gamma}: {digits[-1]} digits")

    figure.says("Equation 2.7", f"mean bar r = {r} and standard deviation {keys['sigma']}",
                r"the bias \gamma^{T+1}\bar r/(1-\gamma)", f"At T = {T}", f"grows to {T}",
                f"relative errors of {relative[0]} and {relative[1]}",
                f"leave {digits[0]} and {digits[1]} correct", f"of {keys['R']} estimates",
                "slope -1/2 (dashed)")
    if detailed:
        figure.says("(lines), and the shortfall of one noiseless episode (dots)",
                    f"slopes are {fits[0][0]} and {fits[1][0]}",
                    f"standard errors {fits[0][1]} and {fits[1][1]}",
                    f"deviation {deviations[0]} in the first case and {deviations[1]} in")
    else:
        left.note("grey", f"at T = {T}")
        right.note("blue", f"γ = {keys['gamma']}, T = {T}")
        right.legend("black dashed", "slope -1/2")
        figure.says(f"at gamma = {keys['gamma']} (dots)",
                    f"slope is {fits[0][0]}, with standard error {fits[0][1]}")
