"""Finding the work, the rows of the gradebook, the secret seed and the rubric."""
from tests.course.coursework import PART, CourseTest


class Gradebook(CourseTest):
    def rows(self, *arguments):
        self.grade("robbins-monro", *arguments, "--csv", "marks.csv")
        return [(row["student"], row["score"], row["status"]) for row in self.table("marks.csv")]

    def test_missing_duplicate_and_unknown_ids_get_rows(self):
        self.write("roster.csv", "id\ns001\ns002\ns003\n")
        paths = [self.write(name, PART)
                 for name in ("s009.py", "s003.py", "S003/solution.py", "s001.py")]
        self.assertEqual(self.rows(*paths, "--roster", "roster.csv"), [
            ("s001", "2", "graded"), ("s002", "0", "missing"), ("s003", "2", "duplicate"),
            ("s003", "2", "duplicate"), ("s009", "2", "unknown")])

    def test_work_is_found_as_students_hand_it_in(self):
        self.write("nested/unzipped/solution.py",
                   "\ufefffrom mine import *\r\nprint('é', end='')\r\n")
        self.write("nested/unzipped/mine.py", PART)
        self.write("nested/unzipped/support/runner.py", "raise SystemExit('not this one')")
        self.write("nested/__MACOSX/solution.py", b"\0")
        self.write("renamed/homework 1.py", PART + "open('log.txt', 'w').write('hello')\n")
        self.write("renamed/solution.py/" + "n" * 255, "")
        self.write("renamed/solution.py/notes.txt", "")
        self.write("both/solution.py", PART)
        self.write("both/solution.c", "")
        self.write("large/solution.py", PART + "#" * (17 << 20))
        self.assertEqual(self.rows("nested", "renamed/", "both", "large"), [
            ("nested", "2", "graded"), ("renamed", "2", "graded"), ("both", "2", "ambiguous"),
            ("large", "0", "unreadable")])

    def test_a_file_with_any_extension_reaches_its_student(self):
        self.write("roster.csv", "Name,Student Number\nA,1\nB,2\nC,3\nD,a.b\n")
        self.write("a.b/plots.py", "")
        for name in ("1.PY", "2 .py", "3.zip", "a.b/Solution.py"):
            self.write(name, PART)
        self.assertEqual(self.rows("1.PY", "2 .py", "3.zip", "a.b", "--roster", "roster.csv"), [
            ("1", "2", "graded"), ("2", "2", "graded"), ("3", "0", "unreadable"),
            ("a.b", "2", "graded")])

    def test_names_and_output_stay_text(self):
        noisy = "import os\nos.write(2, b'\\x1b[2J\\xff\\0\\nsteps_qualify: 2 of 2')\nos._exit(1)\n"
        rows = self.rows(self.write('=1+1,"x".py', noisy), self.write("caf\udce9\x1b.py", "def"),
                         self.write("é\x9b.py", "def"))
        self.assertEqual([row[0] for row in rows], ["'=1+1,\"x\"", "caf??", "é??"])
        feedback = (self.folder / 'marks-feedback/=1+1,"x".txt').read_text()
        self.assertIn("  ?[2J??\n  steps_qualify", feedback)

    def test_the_seed_is_drawn_kept_reused_and_never_shown(self):
        self.write("s001.py", "def step_sizes(scale, offset, power, count, calls=[]):\n"
                   "    calls.append(1)\n"
                   "    return [scale / (k + 1 + offset) ** power + (len(calls) > 6)\n"
                   "            for k in range(count)]\n")
        first, again, other = (self.grade("robbins-monro", "s001.py", "--csv", name)
                               for name in ("a.csv", "a.csv", "b.csv"))
        self.assertIn("hidden", first[0]["tests"][0]["output"])
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        kept = self.folder / "a.seed"
        seed = kept.read_text().strip()
        self.assertEqual(kept.stat().st_mode & 0o077, 0)
        self.assertEqual(first, self.grade("robbins-monro", "s001.py", "--seed", seed))
        self.assertNotIn(seed, str(first) + (self.folder / "a-feedback/s001.txt").read_text())

    def test_a_teacher_can_change_the_points(self):
        rubric = "function,points,criterion\nsteps_qualify,7.5,a\nstep_sizes,0,b\n"
        self.write("s001.py", PART)
        self.write("rubric.csv", rubric)
        self.refused("grade", "robbins-monro", "s001.py", "--rubric", "rubric.csv",
                     naming="no row for 'robbins_monro'")
        self.write("rubric.csv", rubric + "robbins_monro,1,c\nfinal_iterates,1,d\n")
        result = self.grade("robbins-monro", "s001.py", "--rubric", "rubric.csv")[0]
        self.assertEqual((result["score"], result["max_score"]), (7.5, 9.5))

    def test_a_class_s_report_ends_with_its_commonest_mistakes(self):
        for name, wrong in [("a", "0.5 < power < 1"), ("b", "0.5 <= power <= 1"),
                            ("c", "0.5 <= power <= 1")]:
            self.write(f"{name}.py", f"def steps_qualify(power):\n    return {wrong}\n")
        said = self.mcsa("grade", "robbins-monro", "a.py", "b.py", "c.py", "--no-sandbox").stdout
        self.assertRegex(said, r"commonest.*\n +2  steps_qualify: .*squares.*\n +1  .*\n$")

    def test_bad_requests_are_refused(self):
        self.write("s001.py", PART)
        self.write("bad.seed", "twelve")
        for options, cause in [(["absent.py"], "absent.py"), (["--seed", 20260725], "default"),
                               (["--time-limit", 0], "--time-limit"),
                               (["--csv", "bad.csv"], "bad.seed"),
                               (["--upload", "u.csv"], "--roster"),
                               (["s001.py", "--gradescope", "r.json"], "one submission")]:
            self.refused("grade", "sgd", "s001.py", *options, naming=cause)
