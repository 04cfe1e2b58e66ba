"""Includes point one way."""
import re
import subprocess
import tempfile
import unittest
from graphlib import TopologicalSorter
from pathlib import Path

from harness import MCSA, ROOT

ROWS = re.findall(r"^\| (`(?:src/|figures|proofs_checks)[^|]*)\|",
                  (ROOT / "docs/architecture.md").read_text(), re.M)
DEPTH = {folder: depth for depth, row in enumerate(ROWS) for folder in re.findall(r"(\w+)`", row)}
STUDENTS_FILES = list((ROOT / "src/course/support").glob("*.[ch]"))


def includes(path):
    return re.findall(r'^#include "(.*)"', path.read_text(), re.M)


def modules():
    """What each module includes. A module is a source file and its header."""
    graph = {}
    for top in "src", "proofs_checks", "figures":
        for path in set((ROOT / top).rglob("*.[ch]")) - {*STUDENTS_FILES, ROOT / "src/mcsa.h"}:
            name = str(path.relative_to(ROOT).with_suffix("")).removeprefix("src/")
            graph.setdefault(name, set()).update(includes(path))
    return graph


def unit_of(source):
    """Simplifying a function needs signs, and finding a sign needs to simplify."""
    return "src/algebra/expression" if source.startswith("src/algebra/expression/") else source


def calls(build):
    """For each source file of the library, the others whose symbols it uses."""
    library = [folder for folder in DEPTH if DEPTH[folder] >= DEPTH["typed"]]
    defined_in, needed = {}, {}
    for path in (path for folder in library for path in ROOT.glob(f"src/{folder}/**/*.c")):
        source = path.relative_to(ROOT)
        listing = subprocess.check_output(["nm", "-gP", build / "obj" / source.with_suffix(".o")])
        symbols = [line.split()[:2] for line in listing.decode().splitlines()]
        needed[str(source)] = [name for name, kind in symbols if kind == "U"]
        defined_in.update({name: str(source) for name, kind in symbols if kind != "U"})
    graph = {}
    for source, names in needed.items():
        graph.setdefault(unit_of(source), set()).update(
            unit_of(defined_in[name]) for name in names if name in defined_in)
    return {unit: used - {unit} for unit, used in graph.items()}


class Layers(unittest.TestCase):
    def test_the_table_has_every_folder_and_includes_point_down_it(self):
        graph = modules()
        self.assertEqual({module.split("/")[0] for module in graph}, set(DEPTH))
        for module, included in graph.items():
            own = module.split("/")[0]
            for folder in {other.split("/")[0] for other in included} - {own}:
                self.assertGreater(DEPTH[folder], DEPTH[own], f"{module} includes {folder}")

    def test_no_files_of_the_library_call_each_other_in_a_circle(self):
        graph = calls(Path(MCSA).parent)
        self.assertIn("src/random/law.c", graph["src/sa/process.c"])
        TopologicalSorter(graph).prepare()

    def test_every_header_can_be_included_beside_every_other(self):
        headers = {path for top in ("src", "proofs_checks", "figures")
                   for path in (ROOT / top).rglob("*.h")} - set(STUDENTS_FILES)
        with tempfile.TemporaryDirectory() as build:
            flags = subprocess.check_output(
                ["make", "-s", f"BUILD={build}", "--eval=flags: ; @: $(info $(LANGUAGE))", "flags"],
                cwd=ROOT, text=True)
        done = subprocess.run(f"cc {flags.strip()} -Wall -Werror -fsyntax-only -x c -", shell=True,
                              input="".join(f'#include "{path}"\n' for path in sorted(headers)),
                              cwd=ROOT, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_no_source_names_a_chapter_s_folder(self):
        for path in (ROOT / "src").rglob("*"):
            if path.is_file():
                self.assertNotRegex(path.read_bytes(), rb"ch\d\d|\d\d-monte-carlo", path)

    def test_what_students_are_given_stands_alone(self):
        included = {header for path in STUDENTS_FILES for header in includes(path)}
        self.assertEqual(included, {"course.h", "runner.h"})

    def test_model_free_code_cannot_read_a_model(self):
        learners = [*(ROOT / "src/mc").glob("*.[ch]"), ROOT / "src/mdp/sampler.h",
                    ROOT / "src/mdp/policy.h", ROOT / "src/mdp/epsilon_greedy.h"]
        seen = {header for path in learners for header in includes(path)
                if header.startswith(("mdp/", "solver/"))}
        self.assertEqual(seen, {"mdp/epsilon_greedy.h", "mdp/policy.h", "mdp/sampler.h"})
