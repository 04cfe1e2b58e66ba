"""What the figure of Theorem 2.1's hypotheses should show."""
from figures.readback.figure import Figure

ROOT, ELSEWHERE, NEVER = "settles at the root", "settles elsewhere", "never settles"


def describe(figure: Figure) -> None:
    keys, data = figure.keys, figure.data
    K, radius = keys["K"], keys["radius"]
    variants = [
        ("normal", "All hold: normal noise", ROOT),
        ("heavy", "All hold: heavy-tailed noise", ROOT),
        ("flat", "No slope floor: g = 0 for |Δ| ≤ 10", ELSEWHERE),
        ("steep", "No slope cap: g = Δ + Δ^3", "can blow up"),
        ("summable", "Steps too small: α_k = 1/(k + 2)^2", ELSEWHERE),
        ("constant", f"Steps never shrink: α_k = {keys['alpha']}", NEVER),
        ("biased", f"Biased noise: mean {keys['bias']}", ELSEWHERE if keys["bias"] else ROOT),
        ("growing", "Growing noise: variance k", NEVER)]
    last_row = variants[-1:] if figure.is_narrow() else variants[-2:]
    inside = {name: 100 - 100 * data[f"leaving_{name}"][0] for name, _, _ in variants}
    for name, heading, fate in variants:
        x_label = "step k" if (name, heading, fate) in last_row else ""
        ink = "blue" if heading.startswith("All hold") else "vermilion"
        if name == "steep":
            panel = figure.panel(heading, x_label, "|Δ_k|", log="xy")
            panel.band("grey", (K / 10, K), (panel.upward[0], radius))
            for path in figure.bundle(name):
                # A path that overflows has no more numbers.
                panel.line(ink, data["k"][:len(path)], (min(abs(w), 1e99) for w in path),
                           may_leave=True)
        else:
            panel = figure.panel(heading, x_label, "Δ_k", log="x")
            panel.band("grey", (K / 10, K), (-radius, radius))
            panel.level("black dashed", 0)
            for path in figure.bundle(name):
                panel.line(ink, data["k"], path)
        panel.note("grey", fate)
        panel.tag("", radius if name == "steep" else 0, f"{inside[name]}% in box")

    figure.says("w_k - w^* of Equation 2.10",
                f"on {keys['shown']} paths from Delta_1 = {keys['start']}",
                "Theorem 2.1", r"g = 2\Delta + \sin", "steps 1/(k+1)", "variance 1", "t_3",
                "conditions 1, 2 and 3", f"share of {keys['R']} paths that stay within {radius}",
                f"nine tenths of {K} steps",
                f"constant step {keys['alpha']} it is {inside['constant']}%")
