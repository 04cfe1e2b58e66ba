"""Reading a figure back accepts a right one on any seed, and names what is wrong with another."""
import random
import re
import shutil
from pathlib import Path

from figures.readback.figure import faults_of
from figures.readback.wording import prose_faults
from figures.reproduce import hash_of, make, read_back
from harness import MCSA, ROOT, CommandTest
from tests.figures.pictures import NAMES, quick

# A figure, a script that it loads, a text there and a wrong one, and the fault to be found.
WRONG_DRAWINGS = [
    ("fig-2-2", "ch02/fig_2_2.gp", "band = value", "band = 0.5*value", "missing: sky band"),
    ("fig-2-2", "ch02/fig_2_2.gp", "band1 < band2", "band1 > band2", "missing: sky band"),
    ("fig-2-2", "ch02/fig_2_2.gp", "band behind", "band front", "missing: orange line"),
    ("fig-2-2", "ch02/fig_2_2.gp", "every stride", "every 2", "missing: orange line"),
    ("fig-2-2", "ch02/fig_2_2.gp", "typed(alpha1)", "typed(alpha2)", "missing: orange legend"),
    ("fig-2-2", "ch02/fig_2_2.gp", "LOW = LOW - pad", "LOW = mu", "cut off: orange line"),
    ("fig-2-2", "ch02/fig_2_2.gp", "plot mu", "plot 2, mu", "unexpected:"),
    ("fig-2-1", "ch02/fig_2_1.gp", "'error_'.i", "'exact_error_'.i", "missing: blue dot"),
    ("fig-2-1", "style.gp", "'10^{%T}'", "'2^{%T}'", "cannot be read"),
    ("no-way-back", "ch02/no_way_back.gp", "[1, 2,", "[2, 1,", "missing: blue tag"),
    ("no-way-back", "ch02/no_way_back.gp", "x_axis('log'", "x_axis('linear'", "ticks"),
    ("mc-basic-grid", "grid.gp", "[0, 1, 0, -1]", "[0, -1, 0, 1]", "missing: grey arrow"),
    ("mc-basic-grid", "grid.gp", "& ~int", "& int", "unexpected: vermilion cross"),
]


class ReadBack(CommandTest):
    def test_every_figure_is_as_described_on_another_seed(self):
        for name in NAMES:
            with self.subTest(name):
                self.assertEqual(
                    read_back(Path(MCSA), self.folder / name, *quick(name), "--seed", "1"), [])

    def test_axes_make_room_for_unusual_data(self):
        for name, settings in [("almost-sure", "K=100 R=10 shown=1"),
                               ("three-descents", "points=2 k0=100 K=10 R=1")]:
            with self.subTest(name):
                self.assertEqual(read_back(Path(MCSA), self.folder / name, *settings.split()), [])

    def test_a_wrong_drawing_is_named(self):
        program = self.folder / "bin/mcsa"
        program.parent.mkdir()
        shutil.copy(MCSA, program)
        (self.folder / "share/mcsa").mkdir(parents=True)
        (self.folder / "share/mcsa/chapters").symlink_to(ROOT / "chapters")
        scripts = shutil.copytree(ROOT / "figures", self.folder / "share/mcsa/figures")
        for name, script, right, wrong, fault in WRONG_DRAWINGS:
            with self.subTest(wrong):
                text = (scripts / script).read_text()
                (scripts / script).write_text(text.replace(right, wrong))
                make(program, self.folder / name, "--format", "svg", *quick(name))
                (scripts / script).write_text(text)
                self.assertIn(fault, "\n".join(faults_of(self.folder / name)))

    def test_each_number_of_a_caption_is_checked(self):
        self.mcsa("figure", "fig-2-1", "--format", "svg", *quick("fig-2-1"))
        record = self.folder / "fig-2-1.json"
        text = record.read_text()
        start, end = re.search(r'"caption": .*', text).span()
        for number in re.compile(r"[\d.]*\d").finditer(text, start, end):
            with self.subTest(number[0]):
                wrong = f"{1.02 * float(number[0]):.3g}"
                record.write_text(text[:number.start()] + wrong + text[number.end():])
                self.assertTrue(faults_of(self.folder / "fig-2-1"))

    def test_a_number_is_right_if_it_is_rounded_however_it_is_typeset(self):
        generator = random.Random(1)
        for _ in range(200):
            value = generator.uniform(-10, 10) * 10.0 ** generator.randint(-12, 12)
            digits, power = f"{value:.2e}".split("e")
            for shown in f"{value:.3g}", rf"${digits} \times 10^{{{int(power)}}}$":
                self.assertEqual(prose_faults(f"it is {shown}.", [f"is {value}"]), [])
                for other in -value, 1.02 * value, 10 * value:
                    self.assertTrue(prose_faults(f"it is {shown}.", [f"is {other}"]))

    def test_the_hash_has_every_bit_of_the_simulated_columns_alone(self):
        usual = hash_of(self.write("a.csv", "k,exact_w,w\n1,0.5,2\n"))
        self.assertEqual(hash_of(self.write("a.csv", "k,exact_w,w\n1,0.6,2\n")), usual)
        self.assertNotEqual(hash_of(self.write("a.csv", "k,w\n1,2.0000000000000004\n")), usual)
