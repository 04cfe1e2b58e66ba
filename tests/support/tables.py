"""Transition tables for the tests of solve, estimate and learn."""
import random


def table(rows, paying="reward"):
    """Each row is (state, action, next state, probability, reward), or (terminal state,)."""
    lines = [",".join(map(str, row)) + "," * (5 - len(row)) for row in rows]
    return "\n".join([f"state,action,next_state,probability,{paying}"] + lines) + "\n"


def random_rows(states, actions, successors):
    draw = random.Random(0)
    return [(s, a, draw.randrange(states), 1 / successors, round(draw.uniform(-1, 1), 3))
            for s in range(states) for a in range(actions) for _ in range(successors)]
