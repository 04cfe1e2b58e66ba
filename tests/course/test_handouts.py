"""The folder that a student is given."""
import re
import sys

from tests.course.coursework import (ASSIGNMENTS, PLAIN, CourseTest, edited, in_c,
                                     rounds_of_mistakes, with_mistakes)


class Handouts(CourseTest):
    def test_the_list_is_in_teaching_order(self):
        listed = self.json("assignment", "list")["assignments"]
        self.assertEqual([each["name"] for each in listed], ASSIGNMENTS)

    def test_untouched_starters_run_and_score_zero(self):
        for assignment in ASSIGNMENTS:
            folders = [self.hand_out(assignment, language) for language in ("python", "c")]
            for result in self.grade(assignment, *folders, "--no-sandbox"):
                self.assertEqual((result["score"], result["status"]), (0, "graded"))
                for test in result["tests"]:
                    self.assertIn("not written yet", test["output"])

    def test_a_page_stands_alone_and_has_an_example_for_each_function(self):
        for each in self.json("assignment", "list")["assignments"]:
            page = (self.hand_out(each["name"], "python") / "handout.html").read_text()
            self.assertEqual(re.findall(r"<dd>(\w+)\(", page),
                             [item["function"] for item in each["rubric"]])
            self.assertNotRegex(page, r"\{\{|src=|href=|<script")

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

    def test_the_python_runner_can_be_checked_as_a_program(self):
        folder = self.hand_out("sgd", "python")
        (folder / "solution.py").write_text(PLAIN)
        self.assertEqual(self.self_check(folder, sys.executable, "support/runner.py").returncode, 0)

    def test_numbers_depend_on_the_id_alone(self):
        self.write("roster.csv", "\ufeffName;Student ID\r\n\"B; b\";007\r\n\r\nA; s002 \r\n")
        everyone = self.hand_out("sgd", "python", "--roster", "roster.csv")
        alone = self.hand_out("sgd", "c", "--student", "007", "--seed", 5)
        cases = [(folder / "support/cases.txt").read_text()
                 for folder in (alone, everyone / "007", everyone / "s002")]
        self.assertEqual(cases[0], cases[1])
        self.assertNotEqual(cases[1], cases[2])

    def test_an_id_stays_text_in_the_page(self):
        folder = self.hand_out("sgd", "c", "--student", "<b>{{title}}&")
        page = (folder / "handout.html").read_text()
        self.assertIn("&#60;b&#62;{{title}}&#38;", page)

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
