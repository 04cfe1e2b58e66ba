"""What the figure of MC Basic on a grid should show."""
from figures.grid_world import CELLS, MOVES, SIDE, GridWorld
from figures.readback.figure import Figure


def describe(figure: Figure) -> None:
    keys, data = figure.keys, figure.data
    world = GridWorld(keys["gamma"], keys["forbidden"])
    figure.exact("optimal_value", world.optimal)
    figure.exact("optimal_arrows", (sum(1 << a for a in best) for best in world.best_actions))
    correct = {}
    for key in "T1", "T2", "T3", "T4", "T5", "T6":
        chosen = [[a for a in range(len(MOVES)) if int(flags) >> a & 1]
                  for flags in data[f"arrows_{key}"]]
        right = [set(actions) <= set(best) for actions, best in zip(chosen, world.best_actions)]
        correct[key] = sum(right)
        panel = figure.panel(f"T = {keys[key]}: {correct[key]} of 25 correct", cells=SIDE)
        for state, cell in enumerate(CELLS):
            x, y = state % SIDE + 1, state // SIDE + 1
            if cell != ".":
                panel.band("sky" if cell == "T" else "orange",
                           (x - 0.5, x + 0.5), (y - 0.5, y + 0.5))
            panel.symbols("note", "black", [x], [y], str(round(data[f"value_{key}"][state], 9)))
            ink = "black" if len(chosen[state]) == 1 else "grey"
            for move in (list(MOVES)[action] for action in chosen[state]):
                if move == "stay":
                    panel.symbols("ring", ink, [x], [y])
                else:
                    panel.symbols("arrow", ink, [x], [y], move)
            if not right[state]:
                panel.symbols("cross", "vermilion", [x], [y])

    row, column = divmod(CELLS.index("T"), SIDE)
    figure.says("T + 1 rewards", f"gamma = {keys['gamma']}", "pays 1 if it ends on the target",
                f"(row {row + 1}, column {column + 1})", f", {keys['forbidden']} on a forbidden",
                "-1 if it hits", f"At T = {keys['T3']}, {correct['T3']} of the 25", "have value 0",
                f"grows from {keys['T1']} to {keys['T6']}",
                f"goes from {correct['T1']} to {correct['T6']} of 25")
