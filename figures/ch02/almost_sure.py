"""What the figure of the twin recursions should show."""
import math

from figures.readback.figure import Figure

TWINS = [("gaussian", "normal", "blue", "dot"), ("spike", "spike", "vermilion", "ring")]


def describe(figure: Figure) -> None:
    keys, data = figure.keys, figure.data
    radius = keys["radius"]
    headings = "Normal noise: paths settle", "Spike noise: jumps never stop"
    for heading, (twin, _, ink, _) in zip(headings, TWINS):
        paths = figure.panel(heading, "step k", "extremes of Δ_k", log="x")
        paths.band("grey", (1, keys["K"]), (-radius, radius))
        paths.tag("", radius, f"tube ±{radius}")
        for path in figure.bundle(twin):
            paths.line(ink, data["k"], path)

    variance = [0.0]
    for k in range(1, int(keys["K"])):
        variance.append((1 - 1 / math.sqrt(k)) ** 2 * variance[-1] + 1 / k)
    exact = figure.exact("square", (variance[int(k) - 1] for k in data["k_square"]))
    squares = figure.panel("The mean square is the same", "step k", "mean square error", log="xy")
    shares = figure.panel("The chance of leaving differs", "window from n to 10n",
                          "share that leave", log="x")
    # The first error is 0, which a logarithmic axis does not have.
    times = data["k_square"][1:]
    squares.line("black dashed", times, exact[1:])
    for twin, name, ink, symbol in TWINS:
        squares.symbols(symbol, ink, times, data[f"square_{twin}"][1:])
        squares.tag(ink, exact[-1], name)
        leaving = data[f"leaving_{twin}"]
        shares.line("vermilion dashed" if twin == "spike" else ink, data["n"], leaving)
        shares.symbols(symbol, ink, data["n"], leaving)
        shares.tag(ink, leaving[-1], name)

    normal, spike = 100 * data["leaving_gaussian"][-1], 100 * data["leaving_spike"][-1]
    figure.says(r"\Delta_{k+1} = (1-\alpha_k)\Delta_k - \alpha_k\eta_k",
                "alpha_k = k^-1/2", "probability 1/k", "variance 1",
                f"{keys['shown']} paths of each", f"|Delta| < {radius}",
                f"square of {keys['R']} paths", "from n to 10n", "must tend to 0",
                f"ends at {normal}% and {spike}%",
                f"{normal} percent for normal noise and {spike} percent for spikes")
