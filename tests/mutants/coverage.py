"""Which test runs which line, and the branches that none takes: python -m tests.mutants.coverage

A test is one claim, one figure, one unit program, or one file of Python or of typed claims. Make
gives the choice of files and tests, in the environment.
"""
import hashlib
import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.mutants.variant import BUILD, MAIN, Variant, from_make, run

WORK = BUILD / "mutants"
CORES = sorted(os.sched_getaffinity(0))
PROVER = Path("tests/typed/test_proofs.c")
MOST_SECONDS = 300


class Test(namedtuple("Test", "name main script")):
    """The script is given the program that is linked from `main`, as $MCSA."""

    def run(self, variant, seconds, **more):
        with tempfile.TemporaryDirectory(dir=variant.folder) as scratch:
            environment = {name: value for name, value in os.environ.items() if "MAKE" not in name}
            environment.update(more, MCSA=variant.program(self.main), OUT=scratch, SEED="1",
                               PYTHONPATH="tests/support", CMOCKA_TEST_ABORT="1",
                               ASAN_OPTIONS="exitcode=99:symbolize=0:hard_rss_limit_mb=3000:"
                                            "allocator_may_return_null=1:malloc_context_size=2:"
                                            "quarantine_size_mb=1:replace_str=0")
            return run(["sh", "-ec", self.script], environment, seconds)


def claims():
    listed = json.loads(subprocess.check_output([BUILD / "mcsa", "list", "--json"]))["claims"]
    return [Test(claim["id"], MAIN, f'"$MCSA" verify {claim["id"]} --seed "$SEED"')
            for claim in listed]


def all_tests():
    python = f'"{sys.executable}" -B -m'
    figures = [Test(name, MAIN, f'{python} figures.reproduce "$MCSA" "$OUT" {name}')
               for name in from_make("FIGURES")]
    files = [Test(name, Path(name), '"$MCSA"') if name.endswith(".c") else
             Test(name, PROVER, f'"$MCSA" {name}') if name.endswith(".md") else
             Test(name, MAIN, f"{python} unittest --failfast {name}")
             for name in from_make("TESTS") if Path(name) != PROVER]
    return claims() + figures + files


def chosen_files():
    """A folder stands for its C files."""
    return [file for path in map(Path, from_make("MUTATE"))
            for file in (sorted(path.rglob("*.[ch]")) if path.is_dir() else [path])
            if file.exists()]


def counts_in(folder, variant):
    """{file: {line: [whether it ran, and whether each of its branches was taken]}}"""
    for data in folder.rglob("*.gcda"):
        data.with_suffix(".gcno").symlink_to(
            variant.folder / data.relative_to(folder).with_suffix(".gcno"))
    printed = subprocess.run(["gcov", "--json-format", "--stdout", "--branch-probabilities",
                              *folder.rglob("*.gcda")], capture_output=True, text=True).stdout
    counts = {}
    for file in (file for report in printed.splitlines() for file in json.loads(report)["files"]):
        for line in file["lines"]:
            merge(counts, file["file"], str(line["line_number"]),
                  [line["count"] > 0, *(branch["count"] > 0 for branch in line["branches"])])
    return counts


def merge(counts, file, line, taken):
    before = counts.setdefault(file, {}).get(line, [])
    counts[file][line] = [any(before[i:i + 1] + taken[i:i + 1])
                          for i in range(max(len(before), len(taken)))]


def measure(test, variant, free_cores):
    """On one core, since threads would lose each other's counts."""
    core = free_cores.get()
    os.sched_setaffinity(0, {core})
    folder = WORK / f"counts-{core}"
    shutil.rmtree(folder, ignore_errors=True)
    passed, seconds = test.run(variant, MOST_SECONDS, GCOV_PREFIX=folder,
                               GCOV_PREFIX_STRIP=str(len(variant.folder.parts) - 1))
    record = {"passed": passed, "seconds": seconds, "counts": counts_in(folder, variant)}
    free_cores.put(core)
    return record


def record_path(test, files):
    """A record is kept while the program, the test and the choice of files stay the same."""
    own = [BUILD / test.main.with_suffix("")] if test.main != MAIN else []
    scripts = [path for path in [Path(test.name), *Path("figures").rglob("*.[gpt][pyx]*")]
               if path.is_file() and (test.main == MAIN or path == Path(test.name))]
    digest = hashlib.sha256(repr([test, files]).encode())
    for path in [*(own or [BUILD / "bin/mcsa"]), *files, *scripts]:
        digest.update(path.read_bytes())
    return WORK / "records" / f"{digest.hexdigest()}.json"


def coverage_of(tests, files):
    """{test: its record}, for the tests that pass as things are."""
    paths = {test: record_path(test, files) for test in tests}
    missing = [test for test in tests if not paths[test].exists()]
    if missing:
        print(f"Finding the lines that {len(missing)} tests run", flush=True)
        (WORK / "records").mkdir(parents=True, exist_ok=True)
        variant, free_cores = Variant(WORK / "covered"), queue.Queue()
        for core in CORES:
            free_cores.put(core)
        with ThreadPoolExecutor(len(CORES)) as pool:
            list(pool.map(lambda file: variant.replace(file, "--coverage"),
                          [file for file in files if file.suffix == ".c"]))
            variant.program(MAIN)
            for test, record in zip(missing, pool.map(
                    lambda test: measure(test, variant, free_cores), missing)):
                paths[test].write_text(json.dumps(record))
    records = {test: json.loads(paths[test].read_text()) for test in tests}
    for test in tests:
        if not records[test]["passed"]:
            print(f"FAILS with no bug planted, and is left out: {test.name}")
            paths[test].unlink()
    return {test: record for test, record in records.items() if record["passed"]}


def main():
    files, total = chosen_files(), {}
    for record in coverage_of(all_tests(), files).values():
        for file, lines in record["counts"].items():
            for line, taken in lines.items():
                merge(total, file, line, taken)
    ran, branches = [], []
    for file in files:
        for number, text in enumerate(file.read_text().splitlines(), 1):
            if taken := total.get(str(file), {}).get(str(number)):
                ran.append(taken[0])
                branches += taken[1:]
                if not all(taken):
                    what = f"{sum(taken[1:])} of {len(taken) - 1} ways" if taken[0] else "never run"
                    print(f"{file}:{number}: {what}: {text.strip()}")
    print(f"The tests run {sum(ran)} of {len(ran)} lines, "
          f"and take {sum(branches)} of {len(branches)} branches.")


if __name__ == "__main__":
    main()
