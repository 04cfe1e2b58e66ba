"""What Figure 2.2 should show. Its paths are worked out afresh from the samples."""
import math

from figures.readback.figure import Figure


def describe(figure: Figure) -> None:
    keys = figure.keys
    mu, sigma, start, n = keys["mu"], keys["sigma"], keys["start"], int(keys["n"])
    panel = figure.panel("Steps 1/k settle; constant steps keep moving", "iteration k", "w_k")
    inks = ["orange", "blue", "black thick"] if keys["detailed"] else \
        ["orange", "sky", "vermilion thick"]
    for ink, alpha in zip(inks, (keys["alpha1"], keys["alpha2"], None)):
        w = [start]
        for k, x in enumerate(figure.data["x"], 1):
            w.append(w[-1] - (alpha or 1 / k) * (w[-1] - x))
        panel.line(ink, range(1, n + 2), w)
        name = tag = "α_k = 1/k"
        if alpha:
            band = sigma * math.sqrt(alpha / (2 - alpha))
            panel.band(ink, panel.across, (mu - band, mu + band))
            figure.says(f"{band} for alpha = {alpha}")
            name, tag = f"constant α = {alpha}", f"α = {alpha} ±{band}"
        if keys["detailed"]:
            panel.tag(ink.split()[0], w[-1], tag)
        else:
            panel.legend(ink, name)
    panel.level("black dashed", mu)
    panel.tag("", mu, "E[X]")
    panel.note("grey", "shaded: stationary band")
    panel.note("grey", "±σ√(α / (2 - α))")
    figure.says("Equation 2.9", f"of {n} normal samples with mean {mu}", f"sigma = {sigma}",
                f"w_1 = {start}", "alpha_k = 1/k (thick)", r"\sigma\sqrt{\alpha/(2-\alpha)}",
                f"spends {100 * math.erfc(math.sqrt(0.5))}% of its time outside",
                f"over {n} steps, all starting at {start}", f"1/k flattens out near {mu}",
                f"constant steps {keys['alpha1']} and {keys['alpha2']}")
