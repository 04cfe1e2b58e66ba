"""The folder that a student is given."""
import html
import re
import subprocess
import sys

from browser import Chromium
from harness import ROOT
from tests.course.coursework import (ASSIGNMENTS, PLAIN, PROJECTS, CourseTest, edited, in_c,
                                     rounds_of_mistakes, with_mistakes)

NUMBER = r"-?\d+\.?\d*(?:e[-+]?\d+)?|True|False"
CUT_OFF = """[...document.querySelectorAll("math, math *, table, dd, h3")].filter(each => {
    const box = each.getBoundingClientRect(), page = document.body.getBoundingClientRect();
    return box.width && (box.left < page.left - 1 || box.right > page.right + 1);
}).map(each => each.textContent)"""


def examples_in(folder):
    """The code of each, whether it has one right answer, and what it is said to print."""
    page = (folder / "handout.html").read_text()
    found = re.findall(r'<dd class="code">(.*?)</dd>\n<dt>(.*?)</dt><dd>(.*?)</dd>', page, re.S)
    return [(html.unescape(code), "six digits" in caption, answer)
            for code, caption, answer in found]


def numbers_in(text):
    return [float({"True": 1, "False": 0}.get(word, word)) for word in re.findall(NUMBER, text)]


class Handouts(CourseTest):
    def test_the_list_is_in_teaching_order(self):
        listed = self.json("assignment", "list")["assignments"]
        self.assertEqual([each["name"] for each in listed], ASSIGNMENTS + PROJECTS)

    def run_examples(self, folder, assignment, language):
        codes = [code for code, _, _ in examples_in(folder)]
        if language == "c":
            (folder / "solution.c").write_text(in_c(assignment))
            body = "".join(f'{{\n{code}\nputs("#");\n}}\n' for code in codes)
            (folder / "try.c").write_text('#include "solution.c"\n#include "support/examples.h"\n'
                                          f"int main(void)\n{{\n{body}}}\n")
            words, typed = ["sh", "-c", "cc -o try try.c support/runner.c -lm && ./try"], ""
        else:
            source = next(ROOT.glob(f"chapters/*/assignments/*-{assignment}")) / "reference.py"
            reference = "from __future__ import annotations\n" + re.sub(
                "from course import .*", "", source.read_text())
            (folder / "solution.py").write_text(reference if assignment in PROJECTS else PLAIN)
            words = [sys.executable, "-B", "-i", "solution.py"]
            typed = "".join(f"{code}\nprint('#')\n" for code in codes)
        done = subprocess.run(words, cwd=folder, input=typed, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.split("#")[:-1]

    def test_starters_are_blank_and_examples_run_as_printed(self):
        for number, each in enumerate(self.json("assignment", "list")["assignments"]):
            language = "c" if number % 2 else "python"
            with self.subTest(each["name"]):
                folder = self.hand_out(each["name"], language)
                functions = [part for part in each["rubric"] if not part["by_teacher"]]
                self.assertEqual(self.self_check(folder).stdout.count("not written yet"),
                                 len(functions))
                page = (folder / "handout.html").read_text()
                self.assertIn("<math", page)
                self.assertNotRegex(page, r"<!--blank|src=|href=|<script")
                printed = self.run_examples(folder, each["name"], language)
                self.assertEqual(len(printed), len(functions))
                for (_, is_fixed, answer), output in zip(examples_in(folder), printed):
                    self.assertEqual(len(numbers_in(output)), len(numbers_in(answer)), output)
                    for ours, theirs in zip(numbers_in(answer) * is_fixed, numbers_in(output)):
                        self.assertAlmostEqual(ours, theirs, delta=1e-5 * abs(ours))

    def test_a_handout_fits_a_phone_and_follows_its_theme(self):
        browser = Chromium()
        self.addCleanup(browser.close)
        browser.resize(375)
        for name in ASSIGNMENTS + PROJECTS:
            browser.open(self.hand_out(name, "c") / "handout.html")
            self.assertEqual(browser.value(CUT_OFF), [], name)
        for scheme, paper in [("light", "rgb(255, 255, 255)"), ("dark", "rgb(26, 26, 26)")]:
            browser.prefer(scheme)
            self.assertEqual(browser.value("getComputedStyle(document.body).backgroundColor"),
                             paper)

    def test_both_self_checks_agree_with_the_grader(self):
        wrong_c = edited(in_c("mc-basic"), "q.at[a] >= q.at[best]", "q.at[a] <= q.at[best]")
        wrong_python = with_mistakes(rounds_of_mistakes("robbins-monro")[0])
        for assignment, language, file, right, wrong in [
                ("mc-basic", "c", "solution.c", in_c("mc-basic"), wrong_c),
                ("robbins-monro", "python", "solution.py", PLAIN, wrong_python)]:
            folder = self.hand_out(assignment, language, "--student", "s001")
            (folder / file).write_text(right)
            passed = self.self_check(folder)
            self.assertEqual(passed.returncode, 0, passed.stdout + passed.stderr)
            self.assertIn("10 of 10 points", passed.stdout)
            (folder / file).write_text(wrong)
            failed = self.self_check(folder)
            graded = self.grade(assignment, folder, "--student", "s001")[0]
            self.assertEqual(failed.returncode, 1)
            self.assertIn(f"{graded['score']:g} of 10 points", failed.stdout)
            said = re.findall(r"(?:input|expected|likely) .*", failed.stdout)
            self.assertRegex(failed.stdout, "likely")
            self.assertEqual(said, [line for test in graded["tests"] for line in
                                    re.findall(r"(?:input|expected|likely) .*", test["output"])])

    def test_the_c_self_check_finds_the_value_of_a_learned_policy(self):
        folder = self.hand_out("blackjack", "c")
        for steps, passes in [("episodes", True),
                              ("(q.rows > 9 ? 20 * episodes : episodes)", False)]:
            (folder / "solution.c").write_text(edited(in_c("blackjack"), "game < episodes",
                                                      f"game < {steps}"))
            said = self.self_check(folder).stdout
            self.assertEqual(("14 of 14" in said, "exact values" in said), (passes, not passes),
                             said)

    def test_another_language_takes_part_through_the_protocol(self):
        folder = self.hand_out("robbins-monro", "python")
        (folder / "solution.py").unlink()
        (folder / "run").write_text("""#!/bin/sh
while read -r kind name function _ value; do
    [ "$kind" = call ] && number=$name asked=$function
    [ "$kind" = call ] || [ "$name" != power ] || [ "$asked" != steps_qualify ] && continue
    case $value in 1 | 0.5?* | 0.[6-9]*) answer=1 ;; *) answer=0 ;; esac
    printf 'thinking... @answer %s %s\\r\\n' "$number" "$answer"
done </dev/stdin
""")
        self.assertIn("2 of 10 points", self.self_check(folder, "sh", "run").stdout)
        self.assertEqual(self.grade("robbins-monro", folder)[0]["score"], 2)

    def test_numbers_depend_on_the_id_alone(self):
        self.write("roster.csv", "\ufeffName;Student ID\r\n\"B; b\";007\r\n\r\nA; s002 \r\n")
        everyone = self.hand_out("sgd", "python", "--roster", "roster.csv")
        alone = self.hand_out("sgd", "c", "--student", "007", "--seed", 5)
        cases = [(folder / "support/cases.txt").read_text()
                 for folder in (alone, everyone / "007", everyone / "s002")]
        self.assertTrue(cases[0] == cases[1])
        self.assertNotEqual(cases[1], cases[2])

    def test_an_id_stays_text_in_the_page(self):
        folder = self.hand_out("sgd", "c", "--student", "<b><!--blank rubric-->&")
        page = (folder / "handout.html").read_text()
        self.assertIn("&lt;b&gt;&lt;!--blank rubric--&gt;&amp;", page)

    def test_a_teacher_s_comments_stay_with_the_teacher(self):
        self.small_assignment()
        text = ("<!--\n# SECRET\n-->\n# Halves\n\n### half\n\n"
                "Do it.<!-- SECRET --> `<!-- shown -->`\n"
                "\n<!--\n## SECRET\n```\nSECRET\n```\n-->\n\n$$x % SECRET\n+ 1$$\n")
        self.write("halves/handout.md", text)
        folder = self.hand_out("halves", "python")
        for name in ("handout.html", "solution.py", "solution.ipynb"):
            self.assertNotIn("SECRET", (folder / name).read_text())
        self.assertIn("&lt;!-- shown", (folder / "handout.html").read_text())
        self.write("halves/handout.md", text + "<!-- SECRET\n")
        self.refused("assignment", "test", "halves", naming="never closed")

    def test_work_is_never_overwritten(self):
        folder = self.hand_out("sgd", "python")
        self.hand_out("sgd", "python")
        (folder / "solution.py").write_text("my work")
        self.refused("assignment", "new", "sgd", "--language", "python", "--out", folder,
                     naming="holds other work")
        self.assertEqual((folder / "solution.py").read_text(), "my work")

    def test_bad_requests_are_refused(self):
        new = ["assignment", "new", "sgd", "--out", "out", "--language"]
        self.refused("assignment", "new", "sdg", "--out", "out", naming="did you mean 'sgd'")
        self.refused(*new, "cobol", naming="--language c")
        for rows, cause in [("id\ns1\n../s2\n", "line 3: the ID '../s2'"), ("id\n", "roster.csv"),
                            ("id\ns1\nS1\n", "line 3: 'S1' is listed twice"),
                            ("name,id\nA,s1\nB,\n", "line 3"), ("s1\ns2\n", "header")]:
            self.write("roster.csv", rows)
            self.refused(*new, "c", "--roster", "roster.csv", naming=cause)
        self.assertFalse((self.folder / "out").exists())
