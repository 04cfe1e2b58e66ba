"""Rerun every check on many seeds: calibrate.py MCSA SEEDS FIRST_SEED [VERIFY OPTION...]

Counts false alarms and escaped controls, and tests the p-values and intervals themselves. Its own
tests share a false-alarm rate of 1e-6.
"""
import json
import math
import os
import random
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

RATE = 1e-6


def verify(program, seed, options):
    done = subprocess.run([program, "verify", "--json", "--threads=1", f"--seed={seed}", *options],
                          stdout=subprocess.PIPE)
    if done.returncode not in (0, 1):
        sys.exit(f"verify could not run with seed {seed}")
    return json.loads(done.stdout)


def tests_by_name(runs):
    """Each statistical test that should pass, with its evidence from every seed."""
    tests = defaultdict(list)
    for run in runs:
        for claim in run["claims"]:
            for place, evidence in enumerate(claim["evidence"]):
                if evidence["kind"] == "statistical":
                    tests[claim["id"], evidence["arm"], evidence["label"], place].append(evidence)
    return tests


def excess_of_small_values(values):
    return max((i + 1) / len(values) - value for i, value in enumerate(sorted(values)))


def dkw(distance, count):
    """Dvoretzky, Kiefer and Wolfowitz: the chance of a one-sided distance this large."""
    return math.exp(-2 * count * max(distance, 0) ** 2)


def uniformity(values):
    distance = max(excess_of_small_values(values), excess_of_small_values([1 - v for v in values]))
    return min(1, 2 * dkw(distance, len(values)))


def randomised(evidence, coin):
    """Uniform under an exact null law, even a discrete one."""
    below, at_most = evidence["null_cdf"]
    return below + coin.random() * (at_most - below)


def covers(evidence):
    low, high = evidence["interval"]
    return low <= evidence["expected"] <= high


def chernoff(share, count, rate):
    """A bound on the chance of so low a share of successes, if their rate is at least `rate`."""
    if share >= rate:
        return 1
    divergence = sum(a * math.log(a / b) for a, b in [(share, rate), (1 - share, 1 - rate)] if a)
    return math.exp(-count * divergence)


def summarise(title, p_values, level):
    """Print the least of a family of p-values, and return how many are below the level."""
    if p_values:
        print(f"{title}: {len(p_values)}, least p = {min(p_values.values()):.2g}")
    faults = [name for name, p in p_values.items() if not p > level]
    for name in faults:
        print(f"  FAULT in {name}")
    return len(faults)


def judge_tests(tests, coverage, coin):
    uniforms = {name: [randomised(e, coin) for e in seen]
                for name, seen in tests.items() if all("null_cdf" in e for e in seen)}
    bounds = {name: dkw(excess_of_small_values([e["p_value"] for e in seen]), len(seen))
              for name, seen in tests.items() if name not in uniforms}
    shares = {name: sum(map(covers, seen)) / len(seen)
              for name, seen in tests.items() if all("interval" in e for e in seen)}
    # Different claims draw independently, so one test from each can be pooled.
    pooled = sum({name[0]: values for name, values in uniforms.items()}.values(), [])
    level = RATE / (len(tests) + len(shares) + 1)
    faults = summarise("Exact null laws tested for uniformity",
                       {name: uniformity(values) for name, values in uniforms.items()}, level)
    faults += summarise(f"Pools of {len(pooled)} independent p-values",
                        {"the pool": uniformity(pooled)}, level)
    faults += summarise("Bounds tested for being conservative", bounds, level)
    faults += summarise("Intervals tested for coverage",
                        {name: chernoff(share, len(tests[name]), coverage)
                         for name, share in shares.items()}, level)
    print(f"Coverage of the {coverage:.0%} intervals: {sum(shares.values()) / len(shares):.1%} "
          f"in all, and from {min(shares.values()):.1%} to {max(shares.values()):.1%} each")
    return faults


def judge_verdicts(runs):
    claims = [(run["seed"], claim) for run in runs for claim in run["claims"]]
    evidence = [e for _, claim in claims for e in claim["evidence"]]
    arms = [arm for _, claim in claims for arm in claim["controls"] + claim["counterexamples"]]
    alarms, escapes = sum(e["rejected"] for e in evidence), sum(not a["rejected"] for a in arms)
    surprises = [(seed, claim) for seed, claim in claims if claim["verdict"] != claim["recorded"]]
    print(f"Seeds: {len(runs)}\nVerdicts not as recorded: {len(surprises)} of {len(claims)}\n"
          f"False alarms: {alarms} in {len(evidence)} comparisons\n"
          f"Escaped controls and counterexamples: {escapes} of {len(arms)}")
    for seed, claim in surprises:
        print(f"  FAULT: mcsa verify {claim['id']} --seed {seed} gives {claim['verdict']}")
    return alarms + escapes + len(surprises)


def main(program, count, first_seed, *options):
    seeds = [(int(first_seed) + 1 + i) % 2**64 for i in range(int(count))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = list(pool.map(lambda seed: verify(program, seed, options), seeds))
    faults = judge_verdicts(runs)
    faults += judge_tests(tests_by_name(runs), runs[0]["coverage"], random.Random(first_seed))
    print(f"Faults: {faults}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
