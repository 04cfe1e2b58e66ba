"""What make redoes after an edit."""
import os
import shutil
import subprocess

from harness import ROOT, CommandTest
from tests.figures.pictures import NAMES

STAND_IN = """#!/bin/sh
cd "$4"
if [ "$5" = --redraw ]; then touch "$2.svg" "$2.png" "$2.pdf"
else touch "$2.json" "$2.csv" "_$2.qmd"; fi
"""


class Rules(CommandTest):
    """Runs the real rules on a copy of the sources, with a stand-in for the program."""

    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "Makefile", self.folder)
        for folder in "src", "figures":
            shutil.copytree(ROOT / folder, self.folder / folder)
        (self.folder / "proofs_checks").mkdir()
        self.write("program", STAND_IN).chmod(0o755)

    def steps(self, *words):
        """The (step, figure) pairs that make runs. Afterwards every file is a minute older."""
        done = subprocess.run(["make", "figures", "MCSA=./program", "-o", "./program", *words],
                              cwd=self.folder, env={"PATH": os.environ["PATH"]}, check=True,
                              text=True, capture_output=True)
        for path in self.folder.rglob("*"):
            os.utime(path, ns=(0, path.stat().st_mtime_ns - 60 * 10 ** 9))
        lines = (line.split() for line in done.stdout.splitlines() if line.startswith("  "))
        return {(step, os.path.basename(path).split(".")[0].lstrip("_")) for step, path in lines}

    def test_only_what_changed_is_redone(self):
        drawn = {("draw", name) for name in NAMES}
        everything = drawn | {("simulate", name) for name in NAMES}
        self.assertEqual(self.steps(), everything)
        self.assertEqual(self.steps(), set())
        (self.folder / "figures/ch02/fig_2_1.gp").touch()
        self.assertEqual(self.steps(), {("draw", "fig-2-1")})
        (self.folder / "figures/style.gp").touch()
        self.assertEqual(self.steps(), drawn)
        self.assertEqual(self.steps("RNG=mt19937"), everything)
        self.assertEqual(self.steps("RNG=mt19937", "SEED=1"), everything)
