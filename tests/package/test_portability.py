"""The build on systems other than this one, as far as they can be imitated here."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import MCSA, ROOT


def run(*command, **options):
    done = subprocess.run(command, cwd=ROOT, text=True, capture_output=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


class Portability(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def test_a_sleef_without_cinz_builds_with_a_warning_and_computes(self):
        real = re.search(r"\S*/sleef\.h", run("cc", "-M", "src/base/sine.c", "-Isrc")).group()
        (self.folder / "sleef.h").write_text(re.sub(r".*cinz_.*", "", Path(real).read_text()))
        sources = [*ROOT.glob("src/base/elementary*.c"), ROOT / "src/base/sine.c",
                   ROOT / "tests/base/test_elementary.c", ROOT / "tests/support/testing.c"]
        objects = [self.folder / "obj" / path.relative_to(ROOT).with_suffix(".o")
                   for path in sources]
        said = run("make", f"BUILD={self.folder}", f"CPPFLAGS=-I{self.folder}", "CFLAGS=-O0",
                   *objects)
        self.assertIn("no cinz_ functions", said)
        run("cc", *objects, Path(MCSA).parent / "lib/libmcsa.a", "-o", self.folder / "test",
            "-lcmocka", "-lsleef", "-lgsl", "-lgslcblas", "-lm", "-pthread")
        self.assertNotIn("cinz_", run("nm", self.folder / "test"))
        self.assertIn("PASSED", run(self.folder / "test"))

    def test_a_bare_mac_asks_homebrew_for_its_formulas(self):
        stand_ins = {"uname": "echo Darwin", "brew": 'echo "Homebrew got: $*"', "cc": "exit 1"}
        for name, script in stand_ins.items():
            (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.folder / name).chmod(0o755)
        environment = dict(os.environ, PATH=f"{self.folder}:{os.environ['PATH']}", CC="cc")
        said = run("sh", "src/packages.sh", "install", "program", env=environment)
        formulas = set(re.search(r"Homebrew got: install (.*)", said).group(1).split())
        self.assertLessEqual({"gsl", "sleef", "jansson", "libcsv", "libzip"}, formulas)
        self.assertEqual([name for name in formulas if re.search("-dev|libc6", name)], [])
