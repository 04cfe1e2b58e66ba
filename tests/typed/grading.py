"""Puts typed claims with known answers to mcsa, and grades its verdicts."""
import json
import math
import subprocess
from collections import Counter, namedtuple

BATCH = 500
BASES = ("theorem", "exact", "bounded", "trend")
GRADES = ("right", "inconclusive", "within resolution", "wrong")

# A false claim is `off` by so much. Simulation may pass one that is within its resolution.
Claim = namedtuple("Claim", "text true off holds_for", defaults=(math.inf, None))
Block = namedtuple("Block", "lines claims")


def check(mcsa, *arguments, text=None):
    done = subprocess.run([mcsa, "check", "--json", *map(str, arguments)], input=text, text=True,
                          capture_output=True)
    if not done.stdout:
        raise RuntimeError(f"exit {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)["claims"]


def has_range(result, expected):
    found = result.get("holds_for")
    if expected is None or found is None:
        return True
    return len(found) == len(expected) and all(
        math.isclose(a, b, abs_tol=1e-6) for ends in zip(found, expected) for a, b in zip(*ends))


def grade(result, claim):
    if result.get("fault") or not has_range(result, claim.holds_for):
        return "wrong"
    if result["verdict"] == "inconclusive":
        return "inconclusive"
    if (result["verdict"] == "holds") == claim.true:
        return "right"
    sampled = result["basis"] in ("bounded", "trend")
    excused = sampled and not claim.true and claim.off <= (result["resolution"] or 0)
    return "within resolution" if excused else "wrong"


def source(block, claims):
    return "\n".join(block.lines + [f"claim {claim.text}" for claim in claims])


def graded(mcsa, blocks, *options):
    """mcsa's result for each claim of the blocks, with its `grade` and its `source`."""
    for first in range(0, len(blocks), BATCH):
        batch = blocks[first:first + BATCH]
        text = "".join(f"```mcsa\n{source(block, block.claims)}\n```\n" for block in batch)
        asked = [(block, claim) for block in batch for claim in block.claims]
        for result, (block, claim) in zip(check(mcsa, "-", *options, text=text), asked,
                                          strict=True):
            yield {**result, "grade": grade(result, claim), "source": source(block, [claim]),
                   "true": claim.true}


def described(result):
    return f"{result['grade']}: {result['verdict']} ({result['method']})\n" \
        f"{result['source']}\n# {result['evidence']}\n"


def wrong(results):
    return "\n".join(described(result) for result in results if result["grade"] == "wrong")


def share(results, wanted):
    return sum(result["grade"] == wanted for result in results) / len(results)


def table(heading, rows):
    """`rows` maps a name to its results."""
    lines = [[heading, *map(str.capitalize, GRADES)], ["---"] * (1 + len(GRADES))]
    for name, results in rows.items():
        counts = Counter(result["grade"] for result in results)
        lines.append([name, *(str(counts[each]) for each in GRADES)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def by_basis(results):
    return table("Basis", {basis: [result for result in results if result["basis"] == basis]
                           for basis in BASES})
