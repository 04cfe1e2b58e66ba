"""Correct functions in untidy files, and regrading work that seeds its own generator."""
import json
import textwrap

from tests.course.coursework import HALF, CourseTest, failures

UNTIDY = {
    "asks": "name = input('Name? ')\n",
    "exits": "import sys\nsys.exit(1)\n",
    "asserts": "assert 1 == 2\n",
    "magic": "%matplotlib inline\n!pip install x\nif True:\n    %time 1\nfiles = !ls\n",
    "imports": "import not_installed\nfrom nowhere import thing\n",
    "loops": "while True:\n    try:\n        print(input())\n    except Exception:\n        pass\n",
    "future": "from __future__ import annotations\ndef helper(x: Unknown): pass\nhelper(1)\n",
}
PLOTS = """import matplotlib.pyplot as plt
def half(x):
    figure, axes = plt.subplots()
    axes.plot([x])
    plt.show()
    return x / 2
"""
BARS = """from tqdm.auto import tqdm, trange
def half(x):
    bar = tqdm([x], desc="x")
    bar.set_description("y")
    with tqdm(total=1) as other:
        other.update()
    return sum(bar) / sum(trange(1, 2), 1)
"""
POOL = """import multiprocessing, random, numpy
def draws(_):
    return random.random(), numpy.random.default_rng().random()
def half(x):
    results = multiprocessing.SimpleQueue()
    for _ in range(2):
        multiprocessing.Process(target=lambda: results.put(draws(0))).start()
    assert not set(results.get()) & set(results.get())
    with multiprocessing.Pool(2) as pool:
        pool.map(draws, range(2))
    return x / 2
"""
CLOCKED_PYTHON = """import datetime, os, random, time, numpy
early = random.Random(time.time_ns()).random() + numpy.random.default_rng().random()
def half(x):
    random.seed()
    seeds = [time.time(), time.perf_counter(), datetime.datetime.now().microsecond, os.urandom(8)]
    return (early + random.random() + random.Random().random() + numpy.random.rand()
            + sum(random.Random(seed).random() for seed in seeds))
"""
CLOCKED_C = """#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
double half(double x) {
    struct timeval day;
    struct timespec fine;
    gettimeofday(&day, 0);
    clock_gettime(CLOCK_REALTIME, &fine);
    srand(time(0) ^ clock() ^ day.tv_usec ^ fine.tv_nsec);
    return rand();
}
"""


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "markdown", "source": ["def half(x): 0"]}] + [
        {"cell_type": "code", "source": cell.splitlines(True), "outputs": []} for cell in cells]})


class Loading(CourseTest):
    def test_correct_functions_keep_their_marks(self):
        texts = {f"{name}.py": before + HALF for name, before in UNTIDY.items()}
        texts |= {"plots.py": PLOTS, "bars.py": BARS, "pool.py": POOL,
                  "latin.py": b"# caf\xe9\n" + HALF.encode(),
                  "cells.ipynb": notebook("%%bash\nls -l /", "def broken(:", HALF, "half?")}
        for name, result in self.grade_texts(self.small_assignment(), texts).items():
            self.assertEqual(failures(result), {}, name)

    def test_a_notebook_runs_as_jupyter_would_run_it(self):
        old = HALF.replace("2", "3")
        uses = "def half(x):\n    return np.divide(x, two)\n"
        blank = 'def half(x):\n    """Halves."""\n    raise NotImplementedError\n'
        books = {"indented": [textwrap.indent(HALF, "  ")],
                 "continued": ["!pip install a \\\n  b c\n" + HALF],
                 "timed": ["%time import numpy as np", "two = %time 1 + 1", "%%time\n" + uses],
                 "disabled": [HALF, "%%script false\n" + old, "# Old\n%%script false\n" + old],
                 "saved": [HALF, "%%writefile old.py\n" + old, "%%writefile solution.py\n" + old],
                 "imported": ["%%writefile mine.py\n" + HALF, "from mine import half"],
                 "only_saved": [blank, "%%writefile solution.py\n" + old,
                                "%%writefile solution.py\n" + HALF, "!python check.py"],
                 "above_starter": [HALF, blank],
                 "one_line": ["import not_installed, numpy as np\ntwo = 2", uses],
                 "displayed": ["def half(x):\n    display(x)\n    return x / 2\n"],
                 "shown": ["%ls", "from IPython.display import HTML\nHTML('').a.b()", HALF]}
        texts = {f"{name}.ipynb": notebook(*cells) for name, cells in books.items()}
        for name, result in self.grade_texts(self.small_assignment(), texts).items():
            self.assertEqual(failures(result), {}, name)

    def test_the_best_of_two_possible_solutions_counts_and_is_flagged(self):
        self.write("s1/solution.py", "def half(x):\n    pass\n")
        self.write("s1/work.ipynb", notebook(HALF))
        self.write("s2/solution.py", HALF)
        self.write("s2/draft.py", "def half(x):\n    pass\n")
        results = self.grade(self.small_assignment(), "s1", "s2")
        self.assertEqual([(r["score"], r["status"]) for r in results],
                         [(10, "ambiguous"), (10, "graded")])

    def test_the_feedback_says_what_was_skipped(self):
        work = "import scipi\ndef half(x):\n    return scipi.half(x)\n"
        result = self.grade(self.small_assignment(), self.write("s001.py", work))[0]
        self.assertRegex(result["tests"][0]["output"],
                         r"NameError.*skipped line 1 \(ModuleNotFound")

    def test_the_work_is_found_beside_an_untouched_starter_and_other_scripts(self):
        folder = self.hand_out(self.small_assignment(), "python")
        self.assertIn("not written yet", self.grade("halves", folder)[0]["tests"][0]["output"])
        (folder / "plots.py").write_text("print(half(1))\n")
        (folder / "work.ipynb").write_text(notebook(HALF))
        self.assertEqual(self.grade("halves", folder)[0]["score"], 10)

    def test_a_regrade_sees_the_same_answers_whatever_the_clock(self):
        texts = {"one.py": CLOCKED_PYTHON, "two.c": CLOCKED_C}
        first, again = (self.grade_texts(self.small_assignment(), texts, "--seed", 5)
                        for _ in range(2))
        self.assertEqual(first, again)
        for result in first.values():
            self.assertIn("observed", result["tests"][0]["output"])
