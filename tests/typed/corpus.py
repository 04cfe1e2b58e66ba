"""Runs typed claims with known answers on several seeds, and counts the verdicts.

usage: python3 -m tests.typed.corpus MCSA SEEDS FILE... [-- OPTION OF check...]

The answer is the statement's own word, `claim` or `refute`, unless the paragraph above its block
starts with **Holds or **Refuted. A false statement that ends in `# off by 0.001` may pass by
simulation, within its resolution. It exits 1 if any verdict is wrong.
"""
import math
import re
import sys
from pathlib import Path

from tests.typed.grading import Claim, by_basis, check, described, grade, table


def answers_in_prose(text):
    pattern = r"^\*\*(Holds|Refuted)(?:(?!```).)*?```\{\.mcsa #([\w-]+)"
    return {name: word.lower() for word, name in re.findall(pattern, text, re.M | re.S)}


def graded(mcsa, path, *options):
    text = Path(path).read_text()
    answers, lines = answers_in_prose(text), text.splitlines()
    results = check(mcsa, path, *options)
    for result in results:
        line = lines[result["line"] - 1]
        off = re.search(r"# off by (\S+)$", line)
        true = answers.get(result["id"], result["recorded"]) == "holds"
        result["grade"] = grade(result, Claim(line, true, float(off[1]) if off else math.inf))
        result["source"] = f"{path}:{result['line']}: {result['id']}: {line}"
    return results


def share_by_theorem(results):
    """Of the limits and orders."""
    limits = [result for result in results
              if re.search(r"->|converges|\b(O|Theta)\(|^Sum", result["statement"])]
    return sum(result["basis"] == "theorem" and result["verdict"] != "inconclusive"
               for result in limits) / max(1, len(limits))


def main(mcsa, seeds, *rest):
    paths = rest[:rest.index("--")] if "--" in rest else rest
    rows = {Path(path).name: [result for seed in range(1, 1 + int(seeds)) for result in
                              graded(mcsa, path, "--seed", seed, *rest[len(paths) + 1:])]
            for path in paths}
    results = [result for row in rows.values() for result in row]
    print(*(described(result) for result in results if result["grade"] != "right"), sep="\n")
    print(table("Claims", rows), by_basis(results), sep="\n\n")
    print(f"\nA theorem decides {share_by_theorem(results):.0%} of the limits and orders.")
    return any(result["grade"] == "wrong" for result in results)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
