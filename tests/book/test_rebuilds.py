"""What make would redo after each kind of edit, in a copy of the built tree."""
import re
import shutil
import subprocess
from pathlib import Path

from harness import MCSA, ROOT, CommandTest

PAGE, EVIDENCE = "book/index.html", "evidence/verify.json"
SOURCES = "share/mcsa/mcsa-source.tar.gz"  # packed again after any edit


class Rebuilds(CommandTest):
    def setUp(self):
        super().setUp()
        for name in ("Makefile", "LICENSE"):
            shutil.copy2(ROOT / name, self.folder)
        for name in ("src", "proofs_checks", "figures", "chapters"):
            shutil.copytree(ROOT / name, self.folder / name)
        shutil.copytree(Path(MCSA).parent, self.folder / "build", symlinks=True,
                        ignore=shutil.ignore_patterns("tests", "lint"))

    def redone(self, *arguments):
        done = subprocess.run(["make", "--dry-run", "--trace", "BUILD=build", *arguments],
                              cwd=self.folder, text=True, capture_output=True, check=True)
        return set(re.findall(r"target 'build/([^']*)'", done.stdout)) - {SOURCES}

    def after_editing(self, pattern):
        sorted(self.folder.glob(pattern))[0].touch()
        return self.redone()

    def test_a_second_make_does_nothing(self):
        self.assertEqual(self.redone(), set())

    def test_prose_and_style_rerun_no_simulation(self):
        for pattern in ("chapters/02-*/*.md", "chapters/pandoc/*.css", "chapters/confirmed.txt"):
            self.assertEqual(self.after_editing(pattern), {PAGE})

    def test_adding_or_removing_prose_rewrites_the_page(self):
        next(self.folder.glob("chapters/02-*/*.md")).unlink()
        self.assertEqual(self.redone(), {PAGE})

    def test_a_drawing_script_redraws_one_figure(self):
        redone = self.after_editing("figures/ch02/fig_2_1.gp")
        self.assertEqual({Path(name).stem for name in redone}, {"fig-2-1", "index"})
        self.assertFalse([name for name in redone if name.endswith(".csv")])

    def test_code_reruns_the_evidence(self):
        self.assertLessEqual({EVIDENCE, "evidence/outside/02-monte-carlo.done", PAGE},
                             self.after_editing("src/sa/mean.c"))

    def test_the_effort_reruns_the_checks_alone(self):
        self.assertEqual(self.redone("EFFORT=1.5"), {EVIDENCE, PAGE})

    def test_the_seed_reruns_everything_random_and_compiles_nothing(self):
        redone = self.redone("SEED=271828")
        self.assertLessEqual({EVIDENCE, "evidence/outside/02-monte-carlo.done", PAGE}, redone)
        self.assertTrue([name for name in redone if "fig-2-2" in name])
        self.assertFalse([name for name in redone if name.endswith(".o")])

    def test_the_walk_through_adds_a_claim_and_a_figure(self):
        guide = (ROOT / "docs" / "adding-a-claim.md").read_text()
        files = re.findall(r"`([\w/.-]+)`:\n\n```\w+\n(.*?)```", guide, re.DOTALL)
        self.assertEqual([self.write(name, text).suffix for name, text in files],
                         [".md", ".c", ".c", ".gp", ".py"])
        for command in ("make -s BUILD=build program confirm", "build/mcsa verify start-fades",
                        "make -s BUILD=build record-hashes",
                        "make -s BUILD=build reproduce ONLY=start-fades"):
            done = subprocess.run(command.split(), cwd=self.folder, text=True, capture_output=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("start-fades", (self.folder / "chapters/confirmed.txt").read_text())
