"""What a teacher has typed is kept, or the run stops and changes nothing."""
import csv
import random

from tests.course.coursework import HALF, CourseTest

WRONG = HALF.replace("2", "3")
RUBRIC = "function,points,criterion,marked_by\nhalf,5,Halves,\nplot,5,Clear,teacher\n"
MARKS = {"1": 1, "2.5": 2.5, "4/5": 4, "60%": 3, "4.5 / 5": 4.5}
SCORES = {"9.75": 9.75, "0/10": 0, "72.5%": 7.25}
NOTES = ["See me", 'a "b", c; d', "two\nlines", "=B2*10", "# très bien", "007"]
STUDENTS = ["s1", "s2", "s3"]


class TeacherEntries(CourseTest):
    def setUp(self):
        super().setUp()
        self.small_assignment()
        self.write("rubric.csv", RUBRIC)
        self.write("roster.csv", "id\ns1\ns2\ns3\n")
        self.write("work/s1.py", HALF)
        self.write("work/s2.py", WRONG)
        self.bare = ["grade", "halves", "work", "--roster", "roster.csv", "--no-sandbox"]
        self.command = [*self.bare, "--csv", "marks.csv", "--rubric", "rubric.csv"]

    def save(self, name, rows, separator=","):
        with open(self.folder / name, "w", newline="", encoding="utf-8-sig") as file:
            writer = csv.DictWriter(file, list({key: 0 for row in rows for key in row}),
                                    delimiter=separator)
            writer.writeheader()
            writer.writerows(rows)

    def type_in(self, student, **cells):
        self.save("marks.csv", [row | cells if row["student"] == student else row
                                for row in self.table("marks.csv")])

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refused_whole(self, *command, naming):
        before = self.files()
        self.refused(*command, naming=naming)
        self.assertEqual(self.files(), before)

    def test_random_edits_survive_regrades_and_the_rest_follows_the_work(self):
        for seed in range(4):
            self.setUp()
            draw, typed, notes = random.Random(seed), {s: {} for s in STUDENTS}, []
            earned = {"s1": 5, "s2": 0, "s3": 0}
            self.mcsa(*self.command)
            for turn in range(4):
                for student in draw.choices(STUDENTS, k=3):
                    column, texts = draw.choice([
                        ("plot", MARKS), ("half", MARKS), ("score", SCORES), ("comment", NOTES),
                        ("status", ["excused"]), ("Days late", NOTES)])
                    typed[student][column] = draw.choice(list(texts))
                rows = [row | typed[row["student"]] for row in self.table("marks.csv")]
                order = draw.sample(list(rows[0]), len(rows[0]))
                rows = [{key: row[key] for key in order} | row for row in draw.sample(rows, 3)]
                self.save("marks.csv", rows, draw.choice(",;\t"))
                path = self.folder / f"marks-feedback/{draw.choice(STUDENTS)}.txt"
                lines = path.read_text().splitlines()
                notes.append((path, draw.choice(["", "  "]) + f"Note {turn}: 1 of 2"))
                lines.insert(draw.randint(0, len(lines)), notes[-1][1])
                path.write_bytes(draw.choice(["\n", "\r\n"]).join(lines).encode())
                student = draw.choice(STUDENTS)
                earned[student] = draw.choice([0, 5])
                self.write(f"work/{student}.py", HALF if earned[student] else WRONG)

                self.mcsa(*self.command)
                after = self.table("marks.csv")
                self.assertEqual([row["student"] for row in after], [r["student"] for r in rows])
                for row in after:
                    own = typed[row["student"]]
                    self.assertEqual({key: row[key] for key in own}, own, seed)
                    parts = (MARKS.get(own.get("half"), earned[row["student"]])
                             + MARKS.get(own.get("plot"), 0))
                    score = SCORES.get(own.get("score"), parts)
                    self.assertEqual(row["score"], own.get("score", f"{score:g}"), seed)
                    feedback = self.folder / f"marks-feedback/{row['student']}.txt"
                    self.assertIn(f": {score:g} of 10 points", feedback.read_text())
                for path, note in notes:
                    self.assertEqual(path.read_text().splitlines().count(note), 1, seed)

    def test_a_random_export_changes_only_where_it_may(self):
        self.write("work/s3.py", HALF)
        ours = {"s1": "20", "s2": "0", "s3": "20", "s4": "0"}
        for seed in range(8):
            draw = random.Random(seed)
            columns = draw.sample(["Midterm (1)", "Halves (2)", "Notes"], 3)
            rows = [{"Student": name, "ID": name, "Section": "A"}
                    | {column: draw.choice(["", "", "EX", "13.5", "0"]) for column in columns}
                    for name in ours]
            points = {"Student": "Points Possible", "ID": "", "Section": ""}
            self.save("roster.csv", [points | dict.fromkeys(columns, "20"), *rows])
            asked = ["--replace-marks"] * (seed % 2)
            notes = self.json(*self.bare, "--upload", "up.csv", *asked)["notes"]
            uploaded = {row["ID"]: row for row in self.table("up.csv")[1:]}
            for before in rows:
                name, cell = before["ID"], before["Halves (2)"]
                is_free = cell in ("", ours[name]) or asked and cell != "EX" and name != "s4"
                filled = {"Student": name, "ID": name, "Section": "A", "Halves (2)": ours[name]}
                self.assertEqual(uploaded.get(name), filled if is_free else None)
                self.assertEqual(any(note.startswith(name) for note in notes), not is_free)

    def test_a_mark_stays_with_its_submission_whatever_happens_to_the_duplicates(self):
        plots = {"5": "1", "0": "4"}  # by the points for half
        for seed in range(8):
            self.setUp()
            draw = random.Random(seed)
            work = [self.write("work/s1.py", HALF), self.write("late/s1.py", WRONG)]
            command = ["grade", "halves", *self.command[3:]]
            self.mcsa(*command, *draw.sample(work, draw.randint(1, 2)))
            rows = [row | {"plot": plots[row["half"]]} for row in self.table("marks.csv")
                    if row["student"] == "s1"]
            rows = draw.sample(rows, draw.randint(1, len(rows)))
            self.save("marks.csv", rows)
            needed = [path for path, half in zip(work, plots) if half in [r["half"] for r in rows]]
            given = draw.choice([needed, work])
            self.assertEqual(self.json(*command, *draw.sample(given, len(given)))["notes"], [])
            self.assertEqual(
                [(r["half"], r["plot"], r["score"]) for r in self.table("marks.csv")[:len(rows)]],
                [(r["half"], r["plot"], str(int(r["half"]) + int(r["plot"]))) for r in rows])

    def test_a_run_without_a_student_s_work_does_not_erase_their_marks(self):
        stranger = self.write("work/s33.py", HALF)
        self.mcsa(*self.command)
        self.type_in("s1", score="4")
        self.mcsa(*self.command)
        self.refused_whole("grade", "halves", "work/s2.py", *self.command[3:],
                           naming="marks for s1, whose work")
        stranger.rename(self.folder / "work/s3.py")
        self.mcsa(*self.command)
        self.assertEqual([row["score"] for row in self.table("marks.csv")], ["4", "0", "5"])

    def test_an_id_is_known_as_a_spreadsheet_saves_it_and_new_points_are_pointed_out(self):
        self.write("roster.csv", "id\ns1\ns2\n007\n")
        self.mcsa(*self.command)
        self.save("marks.csv", [row | {"student": row["student"].lstrip("0").title(), "plot": "4"}
                                for row in self.table("marks.csv")])
        self.write("rubric.csv", RUBRIC.replace("plot,5", "plot,10"))
        report = self.json(*self.command)
        self.assertEqual([result["score"] for result in report["submissions"]], [9, 4, 4])
        self.assertIn("points have changed", report["notes"][0])

    def test_what_cannot_be_kept_stops_the_run(self):
        self.mcsa(*self.command)
        self.type_in("s2", plot="3")
        self.refused_whole(*self.bare, "--csv", "marks.csv", naming=["plot", "--rubric"])
        self.refused_whole("grade", "halves", "work/s1.py", "--no-sandbox", *self.command[-4:],
                           naming="'plot' for s2 would be lost")
        saved = (self.folder / "marks.csv").read_text()
        for heading in ("student", "score", "half", "plot"):
            self.write("marks.csv", saved.replace(heading, "mine", 1))
            self.refused_whole(*self.command, naming=f"'{heading}'")
        for cells in ({"plot": "6"}, {"plot": "1/2"}, {"score": "EX"}, {"max_score": "8"}):
            self.write("marks.csv", saved)
            self.type_in("s1", **cells)
            self.refused_whole(*self.command, naming=["s1", *cells])

    def test_an_override_is_listed_and_uploaded_until_its_cell_is_emptied(self):
        command = [*self.command, "--upload", "up.csv"]
        self.mcsa(*command)
        self.type_in("s2", score="7")
        self.type_in("s1", plot="2", score="7")  # only the sum
        self.assertEqual(self.json(*command)["notes"], ["s2 keeps your score of 7; mcsa gives 0."])
        self.assertEqual([row["halves"] for row in self.table("up.csv")], ["7", "7", "0"])
        self.type_in("s2", score="")
        self.mcsa(*command)
        self.assertEqual(self.table("marks.csv")[1]["score"], "0")
        self.write("up.csv", "id,halves\ns1,9\n")
        self.refused_whole(*command, naming="up.csv has been edited")
        self.refused_whole(*self.command, "--upload", "./roster.csv", naming="roster.csv")
        self.refused_whole(*self.command, "--upload", "./marks.csv", naming="marks.csv")

    def test_a_title_and_a_row_of_the_teacher_s_own_stay(self):
        self.mcsa(*self.command)
        path = self.folder / "marks.csv"
        path.write_text(f"Week 3,,,,,\n{path.read_text()}Mean,=AVERAGE(B3:B5),,,,\n")
        before = path.read_text()
        self.mcsa(*self.command)
        self.assertEqual(path.read_text(), before)

    def test_a_gradebook_alone_is_not_changed_on_a_guess(self):
        self.mcsa(*self.command)
        self.write("copy.csv", (self.folder / "marks.csv").read_text())
        self.write("work/s2.py", HALF)
        self.refused(*self.command[:-4], "--csv", "copy.csv", "--rubric", "rubric.csv",
                     naming="half of s2 would change")
