"""Handouts, assignments, gradebooks and feedback, as versions 0.1.0 and 0.2.0 wrote them."""
import shutil
import subprocess

from harness import ROOT
from tests.course.coursework import PLAIN, CourseTest, edited, in_c


class Stored(CourseTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/stored/course", self.folder, dirs_exist_ok=True)

    def test_work_in_an_old_handout_checks_itself_and_gets_full_marks(self):
        subprocess.run(["tar", "-xzf", "handouts.tar.gz"], cwd=self.folder, check=True)
        for name, text in [("handout-python/solution.py", PLAIN),
                           ("handout-c/solution.c", in_c("robbins-monro"))]:
            folder = self.write(name, text).parent
            self.assertIn("10 of 10", self.self_check(folder).stdout)
            self.assertEqual(self.grade("robbins-monro", folder, "--student", "s001")[0]["score"],
                             10)

    def test_a_regrade_keeps_the_old_gradebook_and_its_seed(self):
        kept = [self.folder / "marks.csv", self.folder / "marks.seed"]
        before = [path.read_text() for path in kept]
        self.grade("robbins-monro", *sorted(self.folder.glob("handed-in/*")), "--roster",
                   "roster.csv", "--rubric", "rubric.csv", "--csv", "marks.csv")
        self.assertEqual([path.read_text() for path in kept], before)

    def test_a_class_of_version_0_2_keeps_the_teacher_s_marks_and_words(self):
        subprocess.run(["tar", "-xzf", "class-0.2.0.tar.gz"], cwd=self.folder, check=True)
        self.mcsa("assignment", "test", "walks")
        right = (self.folder / "handed-in/s001.py").read_text()
        self.write("handout/solution.py", right)
        self.assertIn("4 of 10", self.self_check(self.folder / "handout").stdout)
        marks, feedback = self.folder / "marks.csv", self.folder / "marks-feedback/s002.txt"
        marks.write_text(edited(marks.read_text(), "s001,7.5", "s001,9"))
        annotated = feedback.read_text() + "  An indented note\nSee me.\n"
        feedback.write_text(annotated)
        self.write("handed-in/s002.py", right)
        self.write("handed-in/s003.py", right)
        self.grade("walks", "handed-in", "--roster", "roster.csv", "--csv", "marks.csv")
        self.assertEqual([(row["score"], row["plot"]) for row in self.table("marks.csv")],
                         [("9", "3.5"), ("6", "2"), ("4", "")])
        self.assertRegex(feedback.read_text(), r"(?s): 6 of 14 points.*See me.")
        self.assertEqual((self.folder / "marks-feedback-replaced/s002.txt").read_text(), annotated)
