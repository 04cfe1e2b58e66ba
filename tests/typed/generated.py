"""Generates typed claims with known answers, and counts mcsa's verdicts by basis.

usage: python3 -m tests.typed.generated MCSA KIND COUNT SEED [OPTION OF check]...

It prints each wrong verdict as a block to paste, and then exits 1. The kind `both` judges each
limit with theorems and without, and prints those on which the two disagree.
"""
import sys
from collections import Counter
from random import Random

from tests.typed.families import hard_block, limit_block
from tests.typed.grading import by_basis, described, graded
from tests.typed.moments import continuous_block
from tests.typed.recursions import discrete_block

QUICK = ("--steps", 100, "--effort", 0.25)
KINDS = {"discrete": (discrete_block, QUICK), "continuous": (continuous_block, QUICK),
         "limits": (limit_block, ()), "hard": (hard_block, ("--no-theorems",))}


def results_of(mcsa, kind, count, seed, *options):
    make, usual = KINDS[kind]
    blocks = [make(Random(f"{kind} {seed} {i}")) for i in range(int(count))]
    return graded(mcsa, blocks, "--seed", seed, *usual, *options)


def both_methods(mcsa, count, seed, *options):
    """Pairs of results for one claim: by theorem, and by simulation."""
    pairs = zip(results_of(mcsa, "limits", count, seed, *options),
                results_of(mcsa, "limits", count, seed, *options, "--no-theorems"))
    return [pair for pair in pairs if pair[0]["basis"] == "theorem"]


def contradict(proved, sampled):
    return {proved["verdict"], sampled["verdict"]} == {"holds", "refuted"} and \
        sampled["grade"] != "within resolution"


def compare_methods(mcsa, *arguments):
    pairs = both_methods(mcsa, *arguments)
    for pair in pairs:
        if contradict(*pair):
            print(*map(described, pair), sep="")
    counts = Counter((proved["verdict"], sampled["verdict"]) for proved, sampled in pairs)
    for (proved, sampled), count in sorted(counts.items()):
        print(f"{proved} by theorem, {sampled} by simulation: {count}")
    print(f"contradictions beyond the resolution: {sum(contradict(*pair) for pair in pairs)}")
    return any(contradict(*pair) for pair in pairs)


def main(mcsa, kind, *arguments):
    if kind == "both":
        return compare_methods(mcsa, *arguments)
    results = []
    for result in results_of(mcsa, kind, *arguments):
        results.append({key: result[key] for key in ("basis", "grade")})
        if result["grade"] == "wrong":
            print(described(result), flush=True)
    print(by_basis(results))
    return any(result["grade"] == "wrong" for result in results)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
