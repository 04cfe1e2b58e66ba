"""What the figure of epsilon's cost should show."""
from statistics import fmean

from figures.grid_world import GridWorld
from figures.readback.figure import Figure


def describe(figure: Figure) -> None:
    keys, data = figure.keys, figure.data
    world = GridWorld(keys["gamma"], keys["forbidden"])
    optimal, epsilons = fmean(world.optimal), data["epsilon"]
    best = figure.exact("best", (world.average_value(e, lambda s, q: max(q)) for e in epsilons))
    # Optimal policies that tie can soften differently, and the figure may take any of them.
    taken = [int(a) if a in best else best[0]
             for a, best in zip(figure.unchecked["exact_optimal_action"], world.best_actions)]
    figure.exact("optimal_action", taken)
    softened = figure.exact("softened", (
        world.average_value(e, lambda s, q: q[taken[s]]) for e in epsilons))
    values = figure.panel("Exploring costs value", "ε", "average value")
    values.level("black dashed", optimal)
    values.tag("", optimal, "optimal")
    values.line("blue", epsilons, best)
    values.symbols("dot", "blue", data["estimate_epsilon"], data["estimate"])
    values.tag("blue", best[-1], "best ε-greedy")
    values.line("vermilion dashed", epsilons, softened)
    values.tag("vermilion", softened[-1], "softened optimum")

    visits = figure.panel("Exploring buys visits", "pairs, most visited first",
                          "visits in one episode", log="y")
    for i, ink in enumerate(["pale vermilion", "vermilion dashed", "vermilion dotted"], 1):
        counts = [count for count in data[f"visits_epsilon{i}"] if count > 0]
        missed = 125 - len(counts)
        visits.line(ink, range(1, len(counts) + 1), counts)
        visits.tag(ink if i == 1 else "vermilion", counts[-1],
                   f"ε = {keys[f'epsilon{i}']} {missed} missed")

    figure.says(f"gamma = {keys['gamma']} and reward {keys['forbidden']}",
                f"from {keys['N']} episodes", f"falls from {optimal}",
                f"From {optimal}, they fall to {best[-1]} and {softened[-1]}",
                f"at varepsilon = {keys['epsilon_max']}.", f"episode of {keys['steps']} steps",
                "the 125 state-action pairs", f"varepsilon = {keys['epsilon3']} it misses {missed}",
                f"epsilon {keys['epsilon3']}, {missed} of 125")
