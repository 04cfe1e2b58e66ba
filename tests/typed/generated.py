"""Generates typed claims with known answers, and counts mcsa's verdicts by basis.

usage: python3 -m tests.typed.generated MCSA KIND COUNT SEED [OPTION OF check]...

It prints each wrong verdict as a block to paste, and then exits 1.
"""
import sys
from random import Random

from tests.typed.grading import by_basis, described, graded
from tests.typed.moments import continuous_block
from tests.typed.recursions import discrete_block

QUICK = ("--steps", 100, "--effort", 0.25)
KINDS = {"discrete": (discrete_block, QUICK), "continuous": (continuous_block, QUICK)}


def results_of(mcsa, kind, count, seed, *options):
    make, usual = KINDS[kind]
    blocks = [make(Random(f"{kind} {seed} {i}")) for i in range(int(count))]
    return graded(mcsa, blocks, "--seed", seed, *(options or usual))


def main(*arguments):
    results = []
    for result in results_of(*arguments):
        results.append({key: result[key] for key in ("basis", "grade")})
        if result["grade"] == "wrong":
            print(described(result), flush=True)
    print(by_basis(results))
    return any(result["grade"] == "wrong" for result in results)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
