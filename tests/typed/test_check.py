"""mcsa check, as an author uses it."""
import json
import shutil
import xml.etree.ElementTree as ElementTree

from harness import MCSA, ROOT, CommandTest
from tests.typed.grading import check

WALK = "x ~ sign()\ns[1] = 0\ns[k+1] = s + x\n"
TRUE, FALSE = "claim E[s^2] = k - 1 at k = 9", "claim E[s^2] = k at k = 9"
BENT = "z ~ normal(0, 1)\nw[1] = 1\nw[k+1] = w - (w + abs(w)/4 + z)/k\n"


class Reading(CommandTest):
    def found(self, *arguments, **options):
        claims = self.json("check", *arguments, **options)["claims"]
        return [(claim["id"], claim["line"], claim["verdict"]) for claim in claims]

    def test_every_way_to_mark_a_block(self):
        for name, opening, closing, expected in [
                ("a.md", "```{.mcsa #walk}", "```", "walk"),
                ("a.qmd", "~~~~ {#walk .mcsa}", "~~~~", "walk"),
                ("a.Rmd", "```{mcsa walk, eval=FALSE}", "```", "walk"),
                ("a.md", "``` mcsa", "```", "line-2"),
                ("a.tex", "  \\begin{mcsa}[walk]", "\\end{mcsa}", "walk")]:
            text = f"Text.\n{opening}\n{WALK}{TRUE} # why\n{closing}\nMore.\n"
            for saved in text, "\ufeff" + text.replace("\n", "\r\n"):
                self.assertEqual(self.found(self.write(name, saved)), [(expected, 6, "holds")])

    def test_a_latex_comment_is_a_comment(self):
        path = self.write("a.tex", f"\\begin{{mcsa}}[a]\n{WALK}{TRUE} % why\n\\end{{mcsa}}\n")
        self.assertEqual(self.found(path), [("a", 5, "holds")])

    def test_a_whole_file_or_standard_input_is_one_block(self):
        self.assertEqual(self.found(self.write("walk.mcsa", WALK + TRUE)), [("walk", 4, "holds")])
        self.assertEqual(self.found("-", input=WALK + TRUE), [("stdin", 4, "holds")])

    def test_blocks_that_are_only_shown_are_not_read(self):
        shown, meant = (f"```{{.mcsa #a}}\n{WALK}{claim}\n```\n" for claim in (FALSE, TRUE))
        quoted = "".join("> " + line for line in meant.splitlines(True))
        path = self.write("a.md", f"````\n{shown}````\n<!--\n{shown}-->\n{quoted}")
        self.assertEqual(self.found(path), [("a", 21, "holds")])

    def test_slips_are_placed_by_line_and_column(self):
        for line, column, cause in [
                ("y = 2*ss", 7, "did you mean 's'"), ("y = 2s", 6, "operator is missing"),
                ("y = s[k-1]", 7, "index must be"), ("y ~ gauss(0, 1)", 5, "unknown law"),
                ("y ~ normal(0, -1)", 5, "at least 0"), ("y ~ normal(0)", 5, "normal(MEAN, SD)"),
                ("x = 1", 1, "already defined on line 1"), ("s[k+1] = 0", 1, "twice"),
                ("y[1] = 0", 1, "no update"), ("y[1] = x\ny[k+1] = y", 8, "random one"),
                ("y = normal(0, 1)", 3, "takes '~'"), ("y = s + normal(0, 1)", 9, "of its own"),
                ("claim E(s) -> 0", 7, "square brackets"), ("claim E[s] = o(k)", 14, "little o"),
                ("y = u\nu = 1", 5, "before line 5"), ("for a in 2 .. 1", 5, "low to high"),
                ("claim s -> 0", 13, "almost surely"), ("claim E[s] = 0", 15, "which steps"),
                ("claim E[s] = x at k = 2", 14, "random"), ("claim P[s] -> 0", 9, "comparison"),
                ("claim E[s] = 0 at k = 0", 23, "whole number"), ("é = `ls`", 5, "quotation"),
                ("y = " + "(" * 200 + "1" + ")" * 200, 106, "nested")]:
            self.write("a.mcsa", f"{WALK}{line}\n{TRUE}")
            with self.subTest(line):
                self.refused("check", "a.mcsa", naming=[f"a.mcsa:4:{column}: ", cause])

    def test_what_is_missing_or_too_large(self):
        many = "".join(f"for a{i} in 1, 2, 3, 4\n" for i in range(5))
        for name, text, cause in [
                ("a.md", "Only prose.", "no claim"), ("a.mcsa", WALK, "no claim"),
                ("a.md", f"```mcsa\n{WALK}", "never closed"),
                ("a.mcsa", WALK.encode("utf-16"), "UTF-8"), ("a.mcsa", many, "256 combinations"),
                ("a.mcsa", "a = 1" + "+1" * 10000, "20000 bytes"),
                ("a.md", 2 * f"```{{.mcsa #a}}\n{WALK}{TRUE}\n```\n", "also called")]:
            self.refused("check", self.write(name, text), naming=cause)
        self.write("a.mcsa", BENT + "claim w -> 0 almost surely")
        self.refused("check", "a.mcsa", "--steps", "1e9", "--effort", 100, naming="most work")
        self.refused("check", "a.mcsa", "--only", "b", naming="did you mean 'a'")
        self.refused("check", "a.mcsa", "--report", "a.mcsa", naming="an input")


class Reporting(CommandTest):
    def claim(self, text, *options, status=0):
        return self.json("check", "-", *options, input=text, status=status)["claims"][0]

    def test_the_exit_status_is_whether_the_text_is_right(self):
        for statement, status in [(TRUE, 0), (FALSE, 1), (FALSE.replace("claim", "refute"), 0),
                                  (TRUE.replace("claim", "refute"), 1)]:
            self.mcsa("check", "-", input=WALK + statement, status=status)
        for word in "claim", "refute":
            unclear = self.claim(word + " 1/log(k + 1) -> 0", "--no-theorems", "--steps", "1e4",
                                 status=1)
            self.assertEqual(unclear["verdict"], "inconclusive")

    def test_text_junit_and_report_agree(self):
        self.write("a.md", f"```{{.mcsa #a<b}}\n{WALK}{TRUE}\n{FALSE}\n```\n")
        shown = self.mcsa("check", "a.md", "--junit", "j.xml", "--report", "r.json", status=1)
        self.assertIn("a.md:6: refuted: E[s^2] = k at k = 9  [exact]\n"
                      "    at k = 9, E[s^2] is 8, not 9", shown.stdout)
        cases = ElementTree.parse(self.folder / "j.xml").findall(".//testcase")
        self.assertEqual([case.find("failure") is None for case in cases], [True, False])
        first, second = json.loads((self.folder / "r.json").read_text())["claims"]
        self.assertEqual((first["counterexample"], second["counterexample"]["parameters"]),
                         (None, {}))

    def test_the_readme_shows_what_its_claim_gets(self):
        shutil.copy(ROOT / "README.md", self.folder)
        shown = self.mcsa("check", "README.md", status=1).stdout
        self.assertIn(shown.split(":", 2)[2], (ROOT / "README.md").read_text())

    def test_each_basis(self):
        normal = "z ~ normal(0, 1)\nclaim "
        for text, basis in [(WALK + "claim E[s^2] = O(k)", "theorem"),
                            (normal + "E[z^4] = 3 at k = 1", "exact"),
                            (WALK + "claim E[abs(s)] = 1.5 at k = 5", "exact"),
                            (normal + "P[z + sin(z) > 0] = 1/2 at k = 1", "bounded"),
                            (normal + "E[atan(z)] <= 0.01 at k = 1", "bounded"),
                            (normal + "E[sqrt(1 + z^2)] <= 1.4 at k = 1", "trend")]:
            self.assertEqual(self.claim(text)["basis"], basis, text)
            first_line = self.mcsa("check", "-", input=text).stdout.splitlines()[0]
            self.assertTrue(first_line.endswith(f"  [{basis}]"), first_line)

    def test_roots_of_squares_and_exponentials_of_normals_have_exact_moments(self):
        arch = "x[1] = 2\nx[k+1] = z*sqrt(1 + x^2/2)\n"
        for text, exact in [(arch + "claim E[x^4] = 3*(1 + 3 + 27/4) at k = 3", True),
                            ("claim E[exp(z)*exp(1 + 2*z - y)] = exp(6) at k = 1", True),
                            (arch + "claim E[sqrt(1 + x^2)] >= 1 at k = 3", False),
                            ("claim E[z*exp(z/9)] = exp(1/162)/9 at k = 1", True),
                            ("claim E[z*exp(atan(z))] >= 0.05 at k = 1", False)]:
            claim = self.claim("y ~ normal(0, 1)\nz ~ normal(0, 1)\n" + text, "--effort", 0.25)
            self.assertEqual(claim["basis"] == "exact", exact, text)

    def test_slow_or_mixed_terms_are_decided_by_theorem_and_never_misread_without(self):
        for statement in ["claim E[1 + 1/log(k + 1)] = Theta(1)",
                          "refute E[log(log(k + 2))] = O(1)",
                          "claim E[1 + k^-0.1 + 2*k^-0.2] -> 1",
                          "claim E[1 + 0.015*k^-0.05 - 0.24*k^-0.4] -> 1",
                          "refute 0.0001 + k^-0.2 -> 0"]:
            with self.subTest(statement):
                self.assertEqual(self.claim(statement)["basis"], "theorem")
                read, = check(MCSA, "-", "--no-theorems", text=statement)
                self.assertEqual(read["basis"], "trend")
                self.assertIn(read["verdict"], [read["recorded"], "inconclusive"])

    def test_a_chance_that_varies_is_held_to_its_range(self):
        for law, mean in [("uniform(0, 2)", "3/4"), ("uniform(-1, 1)", "1/4")]:
            text = f"u ~ {law}\nb ~ bernoulli(u)\nclaim E[b] = {mean} at k = 1"
            self.assertEqual(self.claim(text)["basis"], "exact")

    def test_the_resolution_is_where_refutation_starts(self):
        text = "z ~ normal(0, 1)\nclaim E[atan(z)] = {} at k = 1"
        resolution = self.claim(text.format(0), "--effort", 0.25)["resolution"]
        self.assertLess(resolution, 0.02)
        for factor, verdict in (2, "refuted"), (-2, "refuted"), (0.1, "holds"), (-0.1, "holds"):
            claim = self.claim(text.format(f"{factor}*{resolution}"), "--effort", 0.25,
                               status=int(verdict != "holds"))
            self.assertEqual(claim["verdict"], verdict)

    def test_the_simplest_counterexample_is_given(self):
        for ranges, condition, expected in [
                ("for a in 0.137 .. 7.91", "a < 2.6", {"a": 3}),
                ("for a in 0.25, 4, 1", "a == 7", {"a": 1}),
                ("for a in 0.01 .. 0.9\nfor b in -3.5 .. 3.5", "a + b < 0.95", {"a": 0.1, "b": 1})]:
            claim = self.claim(f"{ranges}\nrefute always {condition}", "--steps", 10)
            self.assertEqual(claim["counterexample"]["parameters"], expected)

    def test_threads_and_other_statements_change_nothing(self):
        statement = "claim w -> 0 almost surely\n"
        reports = [self.mcsa("check", "-", "--steps", "1e5", "--threads", threads, "--json",
                             input=BENT + statement + more).stdout
                   for threads, more in [(1, ""), (5, "y ~ t(3)\nclaim always y == y")]]
        self.assertEqual(*(json.loads(report)["claims"][0] for report in reports))

    def test_each_kind_of_statement_has_a_picture_in_the_folder(self):
        statements = [TRUE, "claim always s < k", "claim E[s^2] = O(k^p)", "claim E[s] -> 0",
                      "claim s/k -> 0 in mean square"]
        text = "\n".join(["~~~{.mcsa #../`x`}", "for p in 1 .. 2", WALK, *statements, "~~~"])
        claims = self.json("check", "-", "--steps", "1e3", "--figures", "out", input=text)["claims"]
        self.assertEqual(len(list(self.folder.glob("out/*.svg"))), len(statements))
        self.assertIn("claimed order", (self.folder / claims[2]["figure"]).read_text())
        read = self.claim("claim E[3*k] = O(k)", "--no-theorems", "--figures", "read")
        self.assertIn("fitted: k^1.00", (self.folder / read["figure"]).read_text())
