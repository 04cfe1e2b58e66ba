"""Each way that text and code can drift apart, on a tiny book built by the real make rule."""
import copy
import html
import json
import re
import subprocess

from harness import MCSA, ROOT, CommandTest
from tests.book.latex import needs_latex

PROSE = """---
title: A tiny book
lang: en
---

::: matrix
:::

# Chapter {#reconstructed}

## Halving {#sec-9-1}

::: {#eq-9-1 .reconstructed}
$$y = x / 2$$
:::

::: {.listing file=FOLDER/half.c region=half}
:::

::: {#halving .claim}
Applying @eq-9-1 twice
gives a quarter.
:::

We measured {{halving.share}} in @sec-9-1, as [the chapter](#reconstructed) says.

::: {.figure name=halves}
:::

::: {.published file=FOLDER/tables.txt}
[A grid]{table=1a run=grid}
:::

::: {.errata chapter=9 severity=error}
:::
"""
COMPARISON = {"label": "the result", "kind": "exact", "relation": "equal", "rejected": False,
              "observed": 0.2512, "expected": 0.25, "tolerance": 0.01, "arm": "twice"}
CLAIM = {
    "id": "halving", "section": "9.1", "item": "Equation 9.1", "summary": "Two halvings",
    "experiment": "Halve twice.", "oracle": "Arithmetic.", "check": "halving.c",
    "modules": ["Makefile"], "reconstructed": None, "figure": "halves", "erratum": None,
    "verdict": "holds", "reason": None, "numbers": {"share": 0.251234}, "counterexamples": [],
    "support": [{"name": "twice", "role": "support", "description": "twice", "rejected": False}],
    "evidence": [COMPARISON],
    "controls": [{"name": "once", "role": "control", "description": "only once", "rejected": True,
                  "evidence": [dict(COMPARISON, observed=0.5, rejected=True)]}],
}
FIGURE = {"title": "Halves", "caption": "Of $x$.", "alt": "A falling line"}
SOURCE = "int before;\n    /* [half] */\n    return x / 2;\n    /* [/half] */\nint after;\n"


class TinyBook(CommandTest):
    def setUp(self):
        super().setUp()
        self.claim = copy.deepcopy(CLAIM)
        self.claims, self.figures = [self.claim], ["halves"]
        self.write("text.md", PROSE.replace("FOLDER", str(self.folder)))
        self.write("half.c", SOURCE)
        self.write("tables.txt", "1a 1 2.5 / -3 4\n")
        self.write("evidence/outside/grid.json", '{"values": [1.04, 2.46, -3, 4]}')
        self.write("figures/halves.json", json.dumps(FIGURE))
        self.write("figures/halves.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
        self.write("math-font.css", "")
        self.write("confirmed.txt", "")
        self.write("found/book", "")

    def edit(self, old, new, name="text.md"):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def make(self, goal="book", succeeds=True):
        """Return what make printed. The evidence and figures are the fixture's."""
        here = self.folder
        self.write("evidence/verify.json",
                   json.dumps({"seed": "7", "effort": 1, "claims": self.claims}))
        figures = " ".join(str(self.write(f"drawn/{name}.svg", "")) for name in self.figures)
        done = subprocess.run(
            ["make", goal, f"BUILD={here}", f"PROSE={here}/text.md", f"--what-if={here}/text.md",
             "EVIDENCE=", "OUTSIDE=", "FRAMES=", f"FIGURE_FILES={figures}", "SEED=7", "RNG=",
             f"CONFIRMED={here}/confirmed.txt", f"FINGERPRINTER={MCSA}"],
            cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout)
        return done.stdout

    def page(self):
        return (self.folder / "book/index.html").read_text()

    def reading(self):
        return " ".join(re.sub(r"<[^>]*>", "", self.page()).split())

    def fails(self, *phrases):
        printed = self.make(succeeds=False)
        for phrase in phrases:
            self.assertIn(phrase, printed)
        self.assertFalse((self.folder / "book/index.html").exists())


class Content(TinyBook):
    def test_the_page_joins_text_code_and_evidence(self):
        self.make("confirm")
        self.assertEqual(self.make().split(), ["write", f"{self.folder}/book/index.html"])
        for phrase in ("We measured 0.251 in Section 9.1", "return x / 2;", "half.c, line 3",
                       "Applying Equation 9.1 twice", "Control rejected: only once", "0.2512",
                       "mcsa verify halving --seed 7", "Figure A. Halves", "(9.1)reconstructed",
                       "4 of 4 agree"):
            self.assertIn(phrase, self.reading())
        self.assertNotIn("before", self.page().split("<main")[1].split('class="source"')[0])
        self.assertIn("<math", self.page())

    def test_numbers_are_written_for_people(self):
        cases = [(0, "", "0"), (0.5, "", "0.5"), (0.50001, "", "0.500"),
                 (-0.50042, ":4", "−0.5004"), (0.9996, "", "1.00"), (999.6, "", "1,000"),
                 (184756.0, "", "184,756"), (6.35e-9, "", "6.35 × 10⁻⁹"), (1e-6, "", "10⁻⁶"),
                 (7.5e90, "", "7.5 × 10⁹⁰"), (0.31731, ":%", "31.7%"), (21.854, "", "21.9")]
        self.claim["numbers"].update({f"n{i}": case[0] for i, case in enumerate(cases)})
        self.edit("We measured", " ".join(f"({{{{halving.n{i}{case[1]}}}}})"
                                          for i, case in enumerate(cases)))
        self.make()
        self.assertIn(" ".join(f"({case[2]})" for case in cases), self.reading())

    def test_errata_come_from_the_check_and_its_words_stay_text(self):
        self.claim.update(verdict="refuted", summary='<i>a & "b"\\\té</i>', erratum={
            "severity": "error", "title": "Not a quarter",
            "markdown": "It is <u>less</u>. **Counterexample.** Take $x = 0$.\n\n"
                        "> Say *about* a quarter."})
        self.make()
        for phrase in ("1. Not a quarter", "Counterexample. Take", "Say about a quarter",
                       "false as printed", "&lt;i&gt;a &amp; ", "é&lt;/i&gt;", "&lt;u&gt;less"):
            self.assertIn(phrase, self.reading())

    def test_a_long_formula_can_break_after_a_relation_outside_brackets(self):
        self.edit("We measured", r"$f(x = 1) = \sum_{i=1}^n x_i \le \lim y \ge [a = b]$ $u = v$.")
        self.make()
        self.assertEqual(re.findall(r'x-tex">(.*?)<', self.page())[-6:-1],
                         ["f(x = 1) =", r"\sum_{i=1}^n x_i \le", r"\lim y \ge", "[a = b]", "u = v"])

    def test_an_argument_for_a_typed_claim_is_shown_in_full(self):
        argument = "The slope is 2 > 1/2. " * 40 + "So the theorem applies."
        self.write("evidence/typed.json", json.dumps({"claims": [
            {"id": "rate", "statement": "w -> 0", "verdict": "holds", "figure": None,
             "evidence": argument, "method": "theorem"}]}))
        self.edit("We measured", "~~~{.mcsa #rate}\nclaim w -> 0\n~~~\n\nWe measured")
        self.make()
        self.assertIn(f"Evidence: {argument}Basis: theorem.", html.unescape(self.reading()))

    @needs_latex
    def test_on_paper_words_stay_text(self):
        self.claim["summary"] = r"50% of $x_1 & {y} # \input{z} ~ ^ --all"
        picture = subprocess.check_output(["gnuplot", "-d", "-e", "set terminal pdfcairo; plot x"])
        for folder in "figures", "drawn":
            self.write(f"{folder}/halves.pdf", picture)
        self.write("found/pdf", "")
        self.make("pdf")
        printed = subprocess.check_output(["pdftotext", self.folder / "book/book.pdf", "-"],
                                          text=True)
        self.assertIn(self.claim["summary"], printed)


class Drift(TinyBook):
    def test_claim_with_no_check(self):
        self.edit("We measured", "::: {#doubling .claim}\nTwice.\n:::\n\nWe measured")
        self.fails("text.md:25: the claim 'doubling' has no check")

    def test_check_with_no_claim(self):
        self.claims.append(dict(CLAIM, id="doubling", check="doubling.c"))
        self.fails("doubling.c: the check 'doubling' has no claim")

    def test_claim_stated_twice(self):
        self.edit("We measured", "::: {#halving .claim}\nAgain.\n:::\n\nWe measured")
        self.fails("two things are called 'halving'")

    def test_missing_region(self):
        for marker in ("/* [half] */", "/* [/half] */"):
            self.write("half.c", SOURCE.replace(marker, ""))
            self.fails("text.md:17:", "has no region 'half'")

    def test_missing_number(self):
        self.claim["numbers"] = {"part": 0.25}
        self.edit("We measured", "{{run.sed}} {{halving.part:x}} {{halving.part} {{halving}}")
        self.fails("text.md:25: this run has no number {{halving.share}}", "{{run.sed}}",
                   "{{halving.part:x}}", "{{halving.part}\n", "{{halving}}")

    def test_number_inside_mathematics(self):
        self.edit("{{halving.share}}", "$y = {{halving.share}}$")
        self.fails("text.md:25: put {{halving.share}} outside the dollars")

    def test_typed_measurement(self):
        self.edit("{{halving.share}}", "0.251, or $25.1$ in a hundred")
        self.fails("0.251 looks measured", "25.1 looks measured", "write {{0.251}}")

    def test_typed_parameters(self):
        self.edit("{{halving.share}}", r"0.995, 0.9999, 0.125, 10.5, $\gamma = 0.9975$, {{0.618}} "
                                       "and $x = {{1.414}}$")
        self.make()
        self.assertIn("0.995, 0.9999, 0.125, 10.5", self.reading())
        self.assertIn(", 0.618 and", self.reading())
        self.assertIn("<mn>1.414</mn>", self.page())

    def test_broken_references(self):
        self.edit("@sec-9-1", "@sec-9-2 and [a file](notes.md)")
        self.edit("(#reconstructed)", "(#chapter-8)")
        self.fails("text.md:25: broken reference @sec-9-2", "broken link to #chapter-8",
                   "broken link to notes.md")

    def test_check_names_what_is_not_there(self):
        self.claim.update(modules=["src/gone.c"], figure="thirds")
        self.fails("missing module, src/gone.c", "names the figure 'thirds'")

    def test_figures_and_text_disagree(self):
        self.figures = ["quarters"]  # though the files of the old figure are still there
        self.edit("We measured", "::: {.preview name=thirds}\nSoon.\n:::\n\nWe measured")
        self.fails("there is no figure 'halves'", "there is no figure 'thirds'",
                   "'quarters' has no place in the text")

    def test_mathematics_that_cannot_be_typeset(self):
        self.edit("x / 2", r"\half x")
        self.fails(r"text.md:14: cannot typeset y = \half x")

    def test_outside_answer_changes(self):
        self.edit("-3", "-3.06", "evidence/outside/grid.json")
        self.fails("'grid' does not compare with table 1a as the text says")
        self.edit("run=grid", "run=grid worst=r1c1")
        self.fails("does not compare")
        self.edit("worst=r1c1", "differs=r2c1")
        self.make()
        self.assertIn("3 of 4 agree", self.reading())


class Wording(TinyBook):
    def assert_stale(self, stale):
        self.assertEqual("'halving' is stale" in self.make(), stale)
        self.assertEqual('class="badge stale"' in self.page(), stale)

    def test_rewording_is_stale_until_confirmed(self):
        self.assert_stale(True)
        self.make("confirm")
        self.edit("a quarter", "a third")
        self.assert_stale(True)
        self.assertEqual(self.make("confirm").split(), ["confirm", "halving"])
        self.assert_stale(False)

    def test_a_record_of_the_first_release_still_counts_and_confirming_renews_it(self):
        released = (ROOT / "tests/stored/claims/confirmed.txt").read_text()
        self.write("confirmed.txt", released)
        self.assert_stale(False)
        self.edit("a quarter", "a third")
        self.assert_stale(True)
        self.make("confirm")
        self.assertNotIn(released, (self.folder / "confirmed.txt").read_text())
        self.assert_stale(False)

    def test_citing_something_else_is_rewording(self):
        self.edit("Applying @eq-9-1", "By @sec-9-1, applying @eq-9-1")
        self.edit("We measured", "## Next {#sec-9-2}\n\nWe measured")
        self.make("confirm")
        self.edit("By @sec-9-1", "By @sec-9-2")
        self.assert_stale(True)

    def test_changing_a_cited_equation_is_rewording(self):
        self.make("confirm")
        self.edit("x / 2", "x / 3")
        self.assert_stale(True)

    def test_rewrapping_and_other_prose_are_no_change(self):
        self.make("confirm")
        self.edit("Applying @eq-9-1 twice\ngives", "Applying\n@eq-9-1   twice gives")
        self.edit("y = x", "y =\nx")
        self.edit("We measured", "We saw")
        self.assert_stale(False)
