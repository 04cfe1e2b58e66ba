"""What the counterexample to Theorem 2.2 should show."""
from statistics import fmean

from figures.readback.figure import Figure


def describe(figure: Figure) -> None:
    ending = "" if figure.is_narrow() else " keeps the error from 0"
    panel = figure.panel("A step that sees its own noise" + ending, "step k", "error Δ_k", log="x")
    ends = []
    for arm, ink, limit, name in [("peeking", "vermilion", 0.5, "β_k sees η_k limit 1/2"),
                                  ("blind", "blue", 0, "β_k ignores η_k limit 0")]:
        for path in figure.bundle(arm):
            panel.line(ink, figure.data["k"], path)
        ends.append(fmean(path[-1] for path in figure.bundle(arm)))
        panel.level("black dashed", limit)
        panel.tag(ink, ends[-1], name)
    figure.says("Equation 2.11", "alpha_k = 1/k", "eta_k = pm 1", "beta_k is 1/k", "otherwise 0",
                "Theorem 2.2", "tends to 1/2", f"At k = {figure.keys['K']}",
                f"the {figure.keys['shown']} paths of each kind average {ends[0]} and {ends[1]}")
