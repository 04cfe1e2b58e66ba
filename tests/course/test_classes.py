"""From each system's download to its upload file. CLASS sets the number of made-up students."""
import json
import os
import zipfile

from tests.course.coursework import HALF, CourseTest, zipped

WRONG = HALF.replace("2", "3")
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["%matplotlib inline\n", HALF]}]})
# What a student hands in, and their share of the points.
WORK = [({"solution.py": "from helper import half\n", "helper.py": HALF, "report.pdf": "%PDF"}, 1),
        ({"hw 3.py": WRONG}, 0),
        ({"work.zip": zipped({"hw/solution.py": HALF, "__MACOSX/hw/._solution.py": "\0"})}, 1),
        ({"Untitled.ipynb": NOTEBOOK}, 1),
        ({}, 0)]
CLASS = [(i, *WORK[i % len(WORK)]) for i in range(int(os.environ.get("CLASS", len(WORK))))]
CANVAS_HEADER = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Halves (71),Current Score\n"
WORKSHEET = ('\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
             '"Last modified (grade)","Feedback comments"\n')


class Classes(CourseTest):
    def upload(self, roster, *arguments):
        self.write("roster.csv", roster)
        results = self.grade(self.small_assignment(), *arguments, "--roster", "roster.csv",
                             "--upload", "upload.csv")
        return results, self.table("upload.csv")

    def assert_marks(self, rows, column, maximum):
        """Every other cell is as it was."""
        self.assertEqual([float(row[column]) for row in rows], [maximum * s for _, _, s in CLASS])
        kept = set(rows[0]) - {column, "Feedback comments"}
        before = [{key: row[key] for key in kept} for row in self.table("roster.csv")]
        for row in rows:
            self.assertIn({key: row[key] for key in kept}, before)

    def test_canvas(self):
        files = {f"o_neil{i}_{'LATE_' * (i == 1)}{400 + i}_{9000 + i}_"
                 + name.replace("helper", "helper-2").replace("solution", "solution-1"): content
                 for i, work, _ in CLASS for name, content in work.items()}
        self.write("submissions.zip", zipped(files | {"oneil0_400_text.html": "<p>Sorry</p>"}))
        roster = (CANVAS_HEADER + ",,,,,,Manual Posting,\n"
                  + "    Points Possible,,,,,5.00,25.00,(read only)\n"
                  + "".join(f'"O\'Neil, Zoë {i}",{400 + i},u{i},z{i},A,-1,,\n' for i, _, _ in CLASS)
                  + '"Student, Test",99,,abc,A,,,\n')
        results, rows = self.upload(roster, "submissions.zip", "--csv", "marks.csv")
        self.assert_marks(rows[2:-1], "Halves (71)", 25)
        self.assertEqual([row["Halves (71)"] for row in rows[:2] + rows[-1:]],
                         ["Manual Posting", "25.00", ""])
        self.assertEqual([row["student"] for row in self.table("marks.csv") if row["late"]],
                         ["401"])
        self.assertEqual([result["status"] for result in results[:5]], ["graded"] * 4 + ["missing"])

    def test_canvas_files_stay_together_when_unpacked_and_without_a_roster(self):
        paths = [self.write(f"unpacked/one_late_7_{1000 + i}_{name}", content)
                 for i, (name, content) in enumerate(WORK[0][0].items())]
        for given in (paths, ["unpacked"]):
            results = self.grade(self.small_assignment(), *given)
            self.assertEqual([(r["student"], r["score"], r["late"]) for r in results],
                             [("7", 10, True)])

    def test_the_later_upload_counts_when_two_downloads_are_given(self):
        uses = "from helper import half\n"
        self.write("a.zip", zipped({"one_7_1000_solution.py": WRONG, "two_8_1001_solution.py": uses,
                                    "two_8_1002_helper.py": WRONG + "#" * 99}))
        self.write("b.zip", zipped({"one_7_2000_solution-1.py": HALF,
                                    "two_8_2001_helper-1.py": HALF,
                                    "two_8_1001_solution.py": uses}))
        for given in (["a.zip", "b.zip"], ["b.zip", "a.zip"]):
            results = self.grade(self.small_assignment(), *given)
            self.assertEqual([(r["student"], r["score"]) for r in results], [("7", 10), ("8", 10)])

    def test_the_canvas_column_is_named_or_added_but_not_guessed(self):
        self.write("one_7_1000_solution.py", HALF)
        rows = "Points Possible,,,,,5,20,\nOne,7,,,A,3,,\nTwo,8,,,A,4,EX,\n"
        self.write("roster.csv", CANVAS_HEADER.replace("Halves", "Week 3") + rows)
        self.refused("grade", self.small_assignment(), "one_7_1000_solution.py", "--roster",
                     "roster.csv", "--upload", "upload.csv",
                     naming=["--upload-column", "Week 3 (71)"])
        _, named = self.upload(CANVAS_HEADER.replace("Halves", "Week 3") + rows,
                               "one_7_1000_solution.py", "--upload-column", "week 3")
        self.assertEqual([row["Week 3 (71)"] for row in named], ["20", "20"])
        self.write("roster.csv", "Student,ID,Section,Midterm (3)\nOne,7,A,\nTwo,8,A,71\n")
        self.refused("grade", "halves", "one_7_1000_solution.py", "--roster", "roster.csv",
                     "--upload", "upload.csv", naming=["--upload-column", "Midterm (3)"])
        _, added = self.upload("Student,ID,Section\nPoints Possible,,\nOne,7,A\n",
                               "one_7_1000_solution.py")
        self.assertEqual([row["halves"] for row in added], ["10", "10"])

    def test_moodle(self):
        endings = ["_file_/", "_file/", "_file_"]  # of different versions, and without folders
        self.write("course-hw-12.zip", zipped({
            f"Zoë ONeil {i}_{50 + i}_assignsubmission{endings[i % 3]}{name}": content
            for i, work, _ in CLASS for name, content in work.items()}))
        status = ["Submitted for grading", "Submitted for grading - 2 hours 5 mins late"]
        status = [status[i == 2] if work else "No submission" for i, work, _ in CLASS]
        results, rows = self.upload(WORKSHEET + "".join(
            f'"Participant {50 + i}","Zoë O\'Neil {i}",z{i}@x.org,{status[i]},,100.00,-,\n'
            for i, _, _ in CLASS), "course-hw-12.zip")
        self.assert_marks(rows, "Grade", 100)
        self.assertEqual([i for i, result in enumerate(results) if result["late"]], [2])
        self.assertRegex(rows[1]["Feedback comments"], r"(?s)^<pre>Halves.*expected .*</pre>$")

    def test_moodle_s_list_of_participants_matches_by_a_name_that_is_one_student_s(self):
        self.write("all.zip", zipped({f"{name}_{i}_assignsubmission_file_/solution.py": HALF
                                      for i, name in enumerate(["Zoë ONeil", "Al Same"])}))
        results, _ = self.upload("First name,Last name,ID number,Email address\n"
                                 "Zoë,O'Neil,,z@x.org\nAl,Same,,a@x.org\nAl,Same,,b@x.org\n",
                                 "all.zip")
        self.assertEqual([(r["student"], r["status"]) for r in results], [
            ("z@x.org", "graded"), ("a@x.org", "missing"), ("b@x.org", "missing"),
            ("Participant 1", "unknown")])

    def test_only_a_comment_of_ours_is_replaced_and_only_when_asked(self):
        self.write("A_1_assignsubmission_file_solution.py", HALF)
        ours = "<pre>Halves, A: 0 of 10 points (graded)\n</pre>"
        comments = [ours, "See me", ours.replace("</", "See me\n</")]
        sheet = WORKSHEET + "".join(f'Participant {i},A{i},{i}@x.org,,0,10,-,"{comment}"\n'
                                    for i, comment in enumerate(comments, 1))
        for asked in ([], ["--replace-marks"]):
            _, rows = self.upload(sheet, "A_1_assignsubmission_file_solution.py", *asked)
            self.assertIn(": 10 of 10" if asked else ours, rows[0]["Feedback comments"])
            self.assertEqual([row["Feedback comments"] for row in rows[1:]], comments[1:])

    def test_moodle_s_drafts_extensions_and_scales(self):
        until = "Extension granted until: Monday 3 May"
        cases = [("Draft (not submitted)", "draft", ""),
                 (f"Submitted for grading - {until}", "graded", "10"),
                 (f"No submission - {until}", "extension", ""),
                 (f"No submission - Assignment is overdue by: 2 days - {until}", "missing", "0"),
                 ("Submitted for grading", "missing", "")]
        work = [self.write(f"A_{i}_assignsubmission_file_solution.py", HALF) for i in (0, 1)]
        sheet = WORKSHEET + "".join(f"Participant {i},A{i},{i}@x.org,{case[0]},,10,-,\n"
                                    for i, case in enumerate(cases))
        results, rows = self.upload(sheet, *work, "--csv", "marks.csv")
        self.assertEqual([(result["status"], row["Grade"]) for result, row in zip(results, rows)],
                         [case[1:] for case in cases])
        self.assertEqual([row["score"] for row in self.table("marks.csv")],
                         ["10", "10", "", "0", "0"])
        self.write("roster.csv", sheet.replace(",10,", ",ten,"))
        self.refused("grade", "halves", *work, "--roster", "roster.csv", "--upload", "new.csv",
                     naming="'ten'")
        self.write("roster.csv", sheet.replace('"Maximum Grade"', "Scale"))
        self.refused("grade", "halves", *work, "--roster", "roster.csv", "--upload", "new.csv",
                     naming="Scale")

    def test_two_numbered_files_of_one_canvas_submission_are_both_graded(self):
        self.write("all.zip", zipped({"a_7_1000_hw-1.py": HALF, "a_7_1001_hw-2.py": WRONG,
                                      "b_8_1002_hw-1.py": WRONG, "b_8_1003_hw-2.py": HALF}))
        for result in self.grade(self.small_assignment(), "all.zip"):
            self.assertEqual((result["score"], result["status"]), (10, "ambiguous"))
            self.assertRegex(result["output"], "hw-2.py gets .*hw-1.py gets")

    def test_a_repository_with_classroom_s_suffix_finds_its_student(self):
        for name in ("hw-al-1", "hw-bo-2", "hw-cy", "hw-cy-1"):
            self.write(f"clones/{name}/solution.py", HALF)
        results, _ = self.upload("identifier,github_username\na,al\nb,bo\nb2,bo-2\nc,cy\n",
                                 "clones")
        self.assertEqual([(r["student"], r["status"]) for r in results], [
            ("a", "graded"), ("b", "missing"), ("b2", "graded"), *[("c", "duplicate")] * 2])

    def test_a_gap_among_the_ids_is_reported_and_not_filled_from_another_column(self):
        for roster in ["id,email\n1,a@x.org\n,b@x.org\n", "Student,ID,Section\nA,1,X\nB,,X\n"]:
            self.write("roster.csv", roster)
            self.refused("grade", "sgd", self.write("1.py", ""), "--roster", "roster.csv",
                         naming="line 3: a student's ID is empty")

    def test_github_classroom(self):
        names = ["kim", "jo-kim"] + [f"user{i}" for i in range(2, len(CLASS))]
        for i, work, _ in CLASS:
            for name, content in work.items():
                self.write(f"hw-3-submissions/hw-3-{names[i].title()}/{name}", content)
                self.write(f"hw-3-submissions/hw-3-{names[i].title()}/.git/hooks/solution.py", "")
        roster = '"identifier","github_username","github_id","name"\n' + "".join(
            f'"s{i}","{names[i] if work else ""}","{i}","N"\n' for i, work, _ in CLASS)
        self.assert_marks(self.upload(roster, "hw-3-submissions")[1], "halves", 10)

    def test_a_class_that_matches_nobody_is_an_error(self):
        self.write("all.zip", zipped({"A B_5_assignsubmission_file_/solution.py": HALF}))
        self.write("roster.csv", WORKSHEET + '"Participant 6","A B",a@x.org,,,10,-,\n')
        self.refused("grade", "sgd", "all.zip", "--roster", "roster.csv", "--csv", "marks.csv",
                     naming=["no submission matches", "Participant 5"])
        self.assertFalse((self.folder / "marks.csv").exists())

    def test_another_column_can_hold_the_ids_and_a_report_is_no_duplicate(self):
        work = [self.write("k7.py", HALF), self.write("k7.pdf", "%PDF")]
        results, _ = self.upload("id,Matrikel\n1,k7\n", *work, "--id-column", "matrikel")
        self.assertEqual([(r["student"], r["score"], r["status"]) for r in results],
                         [("k7", 10, "graded")])

    def test_archives_stay_in_their_folder_and_under_the_limits(self):
        link = zipfile.ZipInfo("solution.py")
        link.create_system, link.external_attr = 3, 0o120777 << 16
        target = self.folder / "escaped.py"
        understated = bytearray(zipped({"solution.py": HALF + "#" * 100000}))
        at = understated.rindex(b"PK\1\2") + 24
        understated[at:at + 4] = len(HALF).to_bytes(4, "little")
        nested = zipped({"solution.py": HALF})
        for _ in range(20):
            nested = zipped({"again.zip": nested})
        archives = {
            "climbs": (10, zipped({"solution.py": HALF, f"../..{target}": "", str(target): "",
                                   f"a\\..\\..\\..{target}": ""})),
            "clashes": (10, zipped({"solution.py": HALF, "a": "", "a/b": "", "support": ""})),
            "report": (10, zipped({"solution.py": HALF, "report.pdf": bytes(40 << 20)})),
            "link": (0, zipped({link: str(self.write("model.py", HALF))})),
            "huge": (0, zipped({"solution.py": HALF + "#" * (17 << 20)})),
            "many": (0, zipped({"solution.py": HALF} | {f"{i}.txt": "" for i in range(1001)})),
            "understated": (0, bytes(understated)),
            "nested": (0, nested),
        }
        paths = [self.write(f"{name}.zip", content) for name, (_, content) in archives.items()]
        results = self.grade(self.small_assignment(), *paths)
        self.assertEqual({r["student"]: (r["score"], r["status"]) for r in results},
                         {name: (score, "graded" if score else "unreadable")
                          for name, (score, _) in archives.items()})
        self.assertFalse(target.exists())
