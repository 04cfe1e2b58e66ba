"""The self-check in a notebook, on Windows, and against work that misbehaves."""
import json
import os
import subprocess
import sys
from unittest import mock

from tests.course.coursework import HALF, PART, CourseTest, edited, in_c

KERNEL = """import json, sys, time
from IPython.core.interactiveshell import InteractiveShell
clock, shell = time.time, InteractiveShell.instance()
for cell in json.load(sys.stdin):
    shell.run_cell(cell, store_history=True)
assert time.time is clock
"""
INDEXES = """def exact_value(moves, q):
    assert [type(x) for x in moves[0] + q[0][:1]] == [int] * 3 + [float] * 4
    def value(s):
        return sum(p * (r + (value(to) if to >= 0 else 0)) for at, a, to, p, r, _ in by_state[s]
                   if a == q[s].index(max(q[s])))
    by_state, value = [[] for _ in q], __import__("functools").cache(value)
    for move in moves:
        by_state[move[0]].append(move)
    return value(0)
"""


class SelfCheck(CourseTest):
    def scores_in_kernel(self, folder, cells):
        done = subprocess.run([sys.executable, "-c", KERNEL], input=json.dumps(cells), cwd=folder,
                              env=os.environ | {"IPYTHONDIR": str(self.folder / "ipython")},
                              capture_output=True, text=True, check=True)
        return [line.split()[0] for line in done.stdout.splitlines() if "points on the" in line]

    def test_the_notebook_alone_checks_its_present_code_and_gets_its_marks(self):
        path = self.hand_out(self.small_assignment(), "python") / "solution.ipynb"
        notebook = json.loads(path.read_text())
        first, blank, last = ("".join(cell["source"]) for cell in notebook["cells"][1:])
        alone = self.write("colab/solution.ipynb", "").parent
        cells = [first, blank, last, "%%time\n" + HALF, last, HALF.replace("2", "3"), last]
        self.assertEqual(self.scores_in_kernel(alone, cells), ["0", "10", "0"])
        notebook["cells"].append({"cell_type": "code", "source": HALF})
        path.write_text(json.dumps(notebook))
        self.assertIn("10 of 10", self.self_check(path.parent).stdout)
        for work in (path, path.parent):
            result = self.grade("halves", work)[0]
            self.assertEqual((result["score"], result["status"]), (10, "graded"))
        self.refused("assignment", "new", "halves", "--language", "python", "--out", path.parent,
                     naming="solution.ipynb holds other work")

    def test_each_run_in_one_kernel_reads_the_file_again(self):
        folder = self.hand_out(self.small_assignment(), "python")
        cells = ["%run check.py", "%%writefile solution.py\n" + HALF, "%run check.py"]
        self.assertEqual(self.scores_in_kernel(folder, cells), ["0", "10"])

    def test_an_endless_loop_gets_a_message_and_the_rest_is_checked(self):
        loops = "def step_sizes(*_):\n    while True:\n        pass\n"
        in_a_loop = "#define step_sizes unused\n" + in_c("robbins-monro") + (
            "#undef step_sizes\nList step_sizes(double a, double b, double c, int d) { for (;;); }")
        for language, file, text in [("python", "solution.py", loops + PART),
                                     ("c", "solution.c", in_a_loop)]:
            folder = self.hand_out("robbins-monro", language)
            (folder / file).write_text(text)
            with mock.patch.dict(os.environ, CHECK_SECONDS="1"):
                said = self.self_check(folder).stdout
            self.assertRegex(said, r"(?s)step_sizes.*endless loop.*steps_qualify.*of 10 points")

    def test_what_is_printed_is_shown_in_any_console(self):
        folder = self.hand_out(self.small_assignment(), "python")
        work = edited(HALF, "    return", "    print('x → y')\n    return")
        (folder / "solution.py").write_bytes(work.encode())
        with mock.patch.dict(os.environ, PYTHONIOENCODING="cp1252"):
            self.assertRegex(self.self_check(folder).stdout, r"(?s)x \? y.*10 of 10")

    def test_arguments_have_the_types_that_the_example_shows(self):
        folder = self.hand_out("blackjack", "python")
        self.assertRegex((folder / "handout.html").read_text(),
                         r"moves=\[\[0, 0, -?\d+, [\d.]*\.\d+, -?\d+\.\d+, 0\.0\]")
        (folder / "solution.py").write_text(INDEXES)
        self.assertIn("exact_value\n  passed", self.self_check(folder).stdout)
