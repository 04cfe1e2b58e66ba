"""Plant bugs one at a time, and see that each is noticed: python -m tests.mutants.mutants COUNT

The bugs are a sample, chosen by $SEED, of every small change to the files in $MUTATE. With COUNT
"listed" they are those of listed.py instead, which `verify` must catch alone.
"""
import functools
import os
import random
import re
import shutil
import subprocess
import sys
import threading
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.mutants import listed
from tests.mutants.coverage import CORES, WORK, all_tests, chosen_files, claims, coverage_of
from tests.mutants.operators import mutants_of
from tests.mutants.variant import MAIN, Variant, affected_sources

CAUGHT, SAME_CODE, EQUIVALENT = "caught", "same object code", "equivalent"
SURVIVED, NOT_RUN, INVALID = "SURVIVED", "NEVER RUN", "does not compile"
WANTED_SHARE = 0.95
LIKELIEST = 2  # tests, for a bug that is said to change nothing
STARTING_SECONDS = 0.1  # to link and start a test


def known_equivalents():
    by_file = defaultdict(set)
    text = "".join(map(Path.read_text, Path(__file__).with_name("equivalent").iterdir()))
    for file, entry in re.findall(r"^  (\S+): (.*)", text, re.M):
        by_file[file].add(entry)
    return by_file


def own_folder(name):
    return WORK / f"{name}-{threading.get_ident()}"


@functools.cache
def sound_code(source):
    return Variant(own_folder("sound")).compile(source, ["-O2"]).read_bytes()


def lines_run(record, file, among=None):
    counts = record["counts"].get(str(file), {})
    return [taken[0] for line, taken in counts.items() if not among or int(line) in among]


def tests_reaching(mutant, sources, coverage):
    """Those that run the statement, or else its file: a constant has no count, nor has a drawing.
    A header's function is counted only where the chosen files call it, so it has no such proof."""
    for place in [(mutant.path, mutant.lines), (mutant.path.with_suffix(".c"),)]:
        found = {test: lines_run(record, *place) for test, record in coverage.items()}
        reaching = [test for test in found if any(found[test]) or test.main in sources]
        if any(found.values()) and (reaching or mutant.path.suffix == ".c"):
            return reaching
    return list(coverage)


class Trial:
    def __init__(self, coverage, budget):
        self.coverage, self.budget = coverage, budget
        self.catches = Counter()  # by test, in a file and in its folder
        self.equivalents = known_equivalents()

    def cost_of_a_catch(self, test, path):
        """Seconds over a guess at the chance. It sets the order of the tests, and nothing else."""
        run_in_file = lines_run(self.coverage[test], path) or [True]
        named = path.stem in test.name.replace("-", "_")
        beside = path.parent.name in Path(test.name).parent.parts
        merit = 1 + 40 * named + 10 * beside + 5 * (test.main != MAIN) + \
            10 * self.catches[path, test] + 2 * self.catches[path.parent, test]
        return (self.coverage[test]["seconds"] + STARTING_SECONDS) / merit / \
            (0.1 + sum(run_in_file) / len(run_in_file))

    def first_to_fail(self, mutant, variant, tests):
        spent = 0
        for tried, test in enumerate(tests):
            if spent > self.budget:
                return SURVIVED, f"the first {tried} of {len(tests)} tests"
            passed, seconds = test.run(variant, 2 + 3 * self.coverage[test]["seconds"])
            if not passed:
                self.catches.update([(mutant.path, test), (mutant.path.parent, test)])
                return CAUGHT, test.name
            spent += seconds + STARTING_SECONDS
        return SURVIVED, f"{len(tests)} tests"

    def outcome(self, mutant):
        variant, sources = Variant(own_folder("mutant"), mutant), affected_sources(mutant)
        try:
            if sources and all(variant.compile(source, ["-O2"]).read_bytes() == sound_code(source)
                               for source in sources):
                return SAME_CODE, ""
            tests = tests_reaching(mutant, sources, self.coverage)
            if not tests:
                return NOT_RUN, ""
            for source in sources:
                variant.replace(source)
        except subprocess.CalledProcessError:
            return INVALID, ""
        tests.sort(key=lambda test: self.cost_of_a_catch(test, mutant.path))
        if not self.equivalents[str(mutant.path)] & {mutant.change, mutant.line}:
            return self.first_to_fail(mutant, variant, tests)
        outcome, by = self.first_to_fail(mutant, variant, tests[:LIKELIEST])
        return (EQUIVALENT, "") if outcome == SURVIVED else (outcome, by)


def try_in_turn(trial, mutants, count):
    """Until so many have compiled. The sample does not depend on the number of cores."""
    totals = Counter()
    with ThreadPoolExecutor(len(CORES)) as pool:
        while batch := mutants[:count - totals.total() + totals[INVALID]]:
            mutants = mutants[len(batch):]
            for mutant, (outcome, by) in zip(batch, pool.map(trial.outcome, batch)):
                totals[outcome] += 1
                print(f"{outcome:17}{mutant.path}:{mutant.line_at(mutant.start)}: {mutant.change}",
                      f"({by})" if by else "", flush=True)
    for folder in [*WORK.glob("sound-*"), *WORK.glob("mutant-*")]:
        shutil.rmtree(folder)
    return totals


def main(count):
    files, is_listed = chosen_files(), count == "listed"
    if is_listed:
        mutants = listed.mutants()
        files = sorted({mutant.path for mutant in mutants})
    else:
        mutants = [mutant for file in files for mutant in mutants_of(file, file.read_text())]
        random.Random(int(os.environ["SEED"])).shuffle(mutants)
    mutants = [mutant for mutant in mutants if re.search(
        os.environ["ONLY"], f"{mutant.path}:{mutant.line_at(mutant.start)}: {mutant.change}")]
    if not mutants:
        sys.exit("There is nothing to change in those files.")
    trial = Trial(coverage_of(claims() if is_listed else all_tests(), files),
                  float("inf" if is_listed else os.environ["PATIENCE"]))
    totals = try_in_turn(trial, mutants, len(mutants) if is_listed else int(count))
    planted = totals.total() - (0 if is_listed else totals[INVALID])
    settled = totals[CAUGHT] + totals[SAME_CODE] + totals[EQUIVALENT]
    print(f"Of {planted} bugs from {len(mutants)}: {totals[CAUGHT]} caught, {totals[SAME_CODE]} "
          f"with the same object code, {totals[EQUIVALENT]} listed as equivalent, "
          f"{totals[SURVIVED]} survived, {totals[NOT_RUN]} never run.\n"
          f"Caught or shown to change nothing: {settled / max(planted, 1):.1%}")
    return 0 if planted and settled >= (1 if is_listed else WANTED_SHARE) * planted else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
