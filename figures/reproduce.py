"""Makes each figure afresh, compares its simulated data with the recorded hash, and reads its
picture and caption back: at both widths, and in detail if it has that choice."""
import argparse
import csv
import hashlib
import json
import subprocess
import sys
from pathlib import Path

from figures.readback.figure import FIGURES, faults_of

HASHES = FIGURES / "hashes.txt"


def hash_of(table: Path) -> str:
    """Columns named exact_... come from linear solves and the C library, whose last bits vary."""
    with open(table, newline="") as file:
        simulated = [column for column in zip(*csv.reader(file))
                     if not column[0].startswith("exact_")]
    text = "".join(",".join(row) + "\n" for row in zip(*simulated))
    return hashlib.sha256(text.encode()).hexdigest()


def make(program: Path, stem: Path, *options: str) -> None:
    subprocess.run([program, "figure", stem.name, "--out", stem.parent, *options],
                   check=True, stdout=subprocess.DEVNULL)


def read_back(program: Path, stem: Path, *settings: str) -> list[str]:
    """Leaves the usual data in place. What a variation repeats of the first faults is left out."""
    make(program, stem, "--format", "svg", *settings)
    faults = faults_of(stem)
    make(program, stem, "--format", "svg", "--redraw", "--stack")
    faults += [f"stacked, {fault}" for fault in faults_of(stem) if not faults]
    if json.loads(stem.with_suffix(".json").read_text())["parameters"].get("detailed") == 0:
        detailed = read_back(program, stem.parent / "detailed" / stem.name, *settings, "detailed=1")
        faults += [f"detailed, {fault}" for fault in detailed if fault not in faults]
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="otherwise every figure")
    parser.add_argument("--record", action="store_true", help="rewrite the hashes instead")
    given = parser.parse_args()
    every = sorted(path.stem.replace("_", "-") for path in FIGURES.glob("ch*/*.gp"))
    if given.record:
        for name in every:
            make(given.program, given.folder / name, "--format", "none")
        HASHES.write_text("".join(f"{hash_of(given.folder / f'{name}.csv')}  {name}\n"
                                  for name in every))
        return 0

    recorded = {name: digest for digest, name in map(str.split, HASHES.read_text().splitlines())}
    failed = False
    for name in given.names or sorted({*every, *recorded}):
        try:
            faults = read_back(given.program, given.folder / name)
            if hash_of(given.folder / f"{name}.csv") != recorded.get(name):
                faults.append("its data is not as recorded; if you meant that: make record-hashes")
        except subprocess.CalledProcessError:
            faults = ["it cannot be made"]
        print(f"{name:26}{'DIFFERS' if faults else 'same'}", *faults, sep="\n    ", flush=True)
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
