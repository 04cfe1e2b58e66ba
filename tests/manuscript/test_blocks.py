"""Finding blocks of claims in whole books. Each statement has a number by which to know it."""
import json
import os
import random
import re
import shutil
import subprocess
import unittest

from harness import MCSA, ROOT, CommandTest

DOCUMENTS = int(os.environ.get("DOCUMENTS", 25))
needs_pandoc = unittest.skipUnless(shutil.which("pandoc"), "pandoc is not installed")


def body(number):
    return f"c = {number}\nclaim E[c] = {number} at k = 1\n"


def fenced(number, marking="{.mcsa}", fence="```"):
    return f"{fence}{marking}\n{body(number)}{fence}\n"


def environment(number, name="mcsa"):
    return f"\\begin{{{name}}}\n{body(number)}\\end{{{name}}}\n"


def numbers(text):
    return [int(number) for number in re.findall(r"E\[c\] = (\d+)", text)]


def indented(text, first, rest):
    lines = text.splitlines(True)
    return "".join([first + lines[0]] + [rest + line for line in lines[1:]])


PROSE = ["We\nclaim that w -> 0 in the end.\n", "Claim: x > 0\n", "claim form\n",
         "Write `<!--`, `` ```{.mcsa} `` or `\\input{a}` to begin.\n", "# A heading\n",
         "We\nclaim $E[w] = 0$\n", "Show it with {{{< include absent.qmd >}}}.\n",
         "The insurer may\nrefute any claim > 100 dollars.\n", "<!-- a remark -->\n",
         "```r\nclaim <- 3\nclaim ~ age\nplot(claim)\n```\n", "```\nx = 1\n```\n", "50% of it.\n",
         "Type `claim E[k] = 2 at k = 1` in a `{.mcsa}` block.\n", "So we claim x > 0 always.\n",
         "We prove the claim for k = 1, and the\nclaim (b) at k = 2\n", "| claim | P[x > 0] |\n",
         "| claim size > 500 | [claim 3](a.md?b=c) |\n", "<code>claim w -> 0</code> is one.\n"]


def random_markdown(rng, counter, depth=0):
    """Blocks and examples, within lists, quotations and divs."""
    def inner():
        return random_markdown(rng, counter, depth + 1)

    def item(marker):
        text = inner()
        if depth or len(marker) > 3:  # pandoc 2.17 takes backticks there for inline code
            text = re.sub("`{3,}", lambda fence: "~" * len(fence[0]), text)
        return indented(text, marker, " " * len(marker)) + "\nAfter the list.\n"

    leaves = [lambda: rng.choice(PROSE),
              lambda: fenced(next(counter), rng.choice(["mcsa", " mcsa", "{.mcsa}", "{.a .mcsa}"]),
                             rng.choice(["```", "~~~", "`````"])),
              lambda: fenced(next(counter), "text"),
              lambda: f"````markdown\n{fenced(next(counter))}````\n",
              lambda: f"~~~sh\ncat >a.mcsa <<END\n{body(next(counter))}END\n~~~\n",
              lambda: f"So:\n\nHidden <!--\n{fenced(next(counter))}-->\n",
              lambda: "So:\n\n" + indented(fenced(next(counter)), "    ", "    ")]
    branches = [lambda: item("- "), lambda: item("1. "), lambda: item("(a) "),
                lambda: indented(inner(), "> ", "> "), lambda: f"::: note\n{inner()}\n:::\n"]
    choices = leaves + leaves[1:2] + (branches if depth < 2 else [])
    return "\n".join(rng.choice(choices)() for _ in range(rng.randint(1, 2 if depth else 6)))


def code_blocks(tree):
    if isinstance(tree, dict) and tree.get("t") == "CodeBlock":
        yield tree["c"][0][1], tree["c"][1]
    elif isinstance(tree, (dict, list)):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from code_blocks(child)


class Books(CommandTest):
    def places(self, *names):
        return [(claim["file"], claim["line"], *numbers(claim["statement"]))
                for claim in self.json("check", *names)["claims"]]

    def judged(self, name, text):
        return [place[2] for place in self.places(self.write(name, text), "--allow-empty")]


class Finding(Books):
    @needs_pandoc
    def test_the_blocks_are_those_that_pandoc_finds(self):
        for seed in range(DOCUMENTS):
            text = random_markdown(random.Random(seed), iter(range(1000)))
            parsed = subprocess.check_output(["pandoc", "-t", "json"], input=text.encode())
            tree = json.loads(parsed)
            expected = [number for classes, code in code_blocks(tree) if "mcsa" in classes
                        for number in numbers(code)]
            self.assertEqual(self.judged("a.md", text), expected, text)

    def test_no_slip_in_a_block_s_markup_hides_it(self):
        rng = random.Random(1)
        for _ in range(8 * DOCUMENTS):
            name, make = rng.choice([("a.md", fenced), ("a.tex", environment)])
            opening, *lines, closing = make(2).splitlines(True)
            ends = [opening, closing]
            for _ in range(rng.randint(1, 3)):
                end = rng.randrange(2)
                at = rng.randrange(len(ends[end]) or 1)
                slip = rng.choice(["", *"aM`~{}.#: \u00a0\n\\>-"])
                ends[end] = ends[end][:at] + slip + ends[end][at + rng.randrange(2):]
            text = "\n".join([make(1), ends[0] + "".join(lines) + ends[1], make(3)])
            done = subprocess.run([MCSA, "check", self.write(name, text)], capture_output=True,
                                  text=True)
            if done.returncode == 0:
                self.assertEqual(numbers(done.stdout), [1, 2, 3], text)
            else:
                self.assertRegex(done.stderr, rf"{name}:\d+:\d+: ", text)

    def test_blocks_that_are_read(self):
        for name, text in [
                *(("a.md", fenced(1, marking)) for marking in
                  ["MCSA", "{.mcsa#b}", "\u00a0{.mcsa\u00a0#b}", "{mcsa}", "{mcsa gain}"]),
                ("a.md", indented(fenced(1), "10. - ", "      ")),
                ("a.md", "!!! note\n\n" + indented(fenced(1), "    ", "    ")),
                ("a.md", "[^1]: A note.\n\n" + indented(fenced(1), "    ", "    ")),
                ("a.md", "::: {.mcsa}\n\n" + indented(fenced(1), "    ", "    ") + ":::\n"),
                ("a.md", fenced(1) + "\n<!-- never closed, and hiding nothing"),
                ("a.md", fenced(2, "{{mcsa}}") + fenced(1)),
                ("a.tex", environment(1) + "\\verb|claim w -> 0|, \\texttt{claim w -> 0}"),
                ("a.tex", environment(1) + "5\\% % to do: claim E[k] = 2 at k = 1"),
                ("a.tex", "\\item " + environment(1)), ("a.tex", "\\noindent" + environment(1)),
                ("a.tex", "5\\% of it. \\begin{mcsa}[a] " + body(1)[:-1] + " \\end{mcsa}"),
                ("a.tex", environment(2, "verbatim") + environment(3, "lstlisting") +
                 indented(environment(4), "% ", "% ") + "\\verb|\\input{a}|" + environment(1))]:
            self.assertEqual(self.judged(name, text), [1], text)

    def test_what_looks_like_a_block_is_refused_with_its_line(self):
        for name, text, line, cause in [
                *(("a.md", fenced(2, marking), 2, "not marked")
                  for marking in ["{.msca}", "", "{#gain}", "{=mcsa}", "claims"]),
                ("a.md", "```mcsa claim E[k] = 2 at k = 1\n```\n", 2, "line of its own"),
                ("a.md", f"::: {{.mcsa}}\n{body(2)}:::\n", 4, "in no block"),
                ("a.md", body(2).replace("claim", "Claim:"), 3, "in no block"),
                ("a.md", "::: mcsa\nClaim E[k] = 2 at k = 1\n:::\n", 3, "in no block"),
                ("a.md", "```msca\nclaim w converges almost surely\n```\n", 2, "not marked"),
                ("a.md", "```{.mcsa file=a.mcsa}\n```\n", 2, "between the fences"),
                ("a.tex", "\\begin{msca} claim E[k] = 2 at k = 1 \\end{msca}", 2, "in no block"),
                ("a.md", "- claim E[k] = 2 at k = 1\n", 2, "in no block"),
                ("a.md", f"```{{=latex}}\n{environment(2)}```\n", 2, "not marked"),
                ("a.md", "- ```text\n\n" + fenced(2, fence="~~~") + "```\n", 2, "never closed"),
                ("a.md", "<!-- a remark\n" + fenced(2), 2, "never closed"),
                ("a.md", "<!-- a remark\n" + fenced(2) + "<!-- another -->", 2, "never closed"),
                ("a.md", "```python\nx = 1\n\n" + fenced(2), 2, "never closed"),
                ("a.md", "~~~r\n" + fenced(2) + "~~~r\n~~~\n", 2, "never closed"),
                ("a.tex", environment(2, "msca"), 4, "in no block"),
                ("a.tex", fenced(2), 4, "in no block"),
                ("a.tex", f"\\begin{{minted}}{{mcsa}}\n{body(2)}\\end{{minted}}", 2, "not marked"),
                ("a.tex", "\\begin{verbatim}\n" + environment(2), 2, "never closed")]:
            self.write(name, "Text.\n" + text)
            self.refused("check", self.write("good.md", fenced(1)), name,
                         naming=[f"{name}:{line}:", cause])

    def test_a_statement_within_a_line_is_refused(self):
        rng = random.Random(2)
        statements = ["claim E[k] = 2 at k = 1", "refute w -> 0 almost surely",
                      "claim\u00a0E[x | y] <= 0.5 for k = 1 .. 9", "**claim** Var[w] = O(1/k)"]
        for name, form in [("a.md", "| a | {} | b |"), ("a.md", "a | {} | two words"),
                           ("a.md", "We check: {}. It holds."), ("a.md", "So `{}`{{.mcsa}} holds."),
                           ("a.md", "So `mcsa {}` holds."), ("a.md", "<td>{}</td>"),
                           ("a.md", "So: _{}_"), ("a.md", "(i)   {}   yes"),
                           ("a.tex", "5\\% & {} \\\\"), ("a.tex", "So\\footnote{{{}}} it is.")]:
            for statement in statements[:3] if "`" in form else statements:
                line = "Some words. " * rng.randrange(1000) + form.format(statement)
                self.refused("check", self.write(name, "Text.\n" + line),
                             naming=[f"{name}:2:", "in no block"])
        self.refused("check", self.write("a.md", f"So we {statements[0]}."), naming="in no block")

    def test_our_own_pages_raise_no_alarm(self):
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("chapters/**/*.md")]:
            self.refused("check", page, self.write("a.md", fenced(1)), "--only", "no-such-block",
                         naming="no block is called")

    def test_a_percent_sign_is_a_comment_in_latex_unless_it_has_operands(self):
        def block(line):
            return environment(1).replace("claim", f"n = 2\n{line}\nclaim")
        for comment in ["% why", "% n is even", "% 2 steps", "%", "% see (3).", "# 5 % 2"]:
            self.assertEqual(self.judged("a.tex", block(f"y = k {comment}")), [1])
        for remainder in ["k % 2", "k%n", "k % (n + 1) % odd", "if(k % 2 == 0, 1, 2)", "k \\% 2"]:
            self.refused("check", self.write("a.tex", block("y = " + remainder)),
                         naming=["a.tex:4:", "mod(a, b)"])

    def test_marks_in_a_string_begin_no_comment(self):
        self.write("a.tex", environment(1).replace("c = 1", 'c = "#%' + "x" * 20000 + '"'))
        self.refused("check", "a.tex", naming="20000 bytes")

    def test_a_file_with_no_block_is_passed_over_but_a_notebook_is_not(self):
        self.write("preface.qmd", "Only prose.")
        self.write("a.qmd", fenced(1))
        self.assertEqual(self.places("preface.qmd", "a.qmd"), [("a.qmd", 3, 1)])
        self.write("b.ipynb", json.dumps(fenced(2)))
        self.refused("check", "a.qmd", "b.ipynb", naming="notebook")


class Including(Books):
    def test_each_block_of_a_random_tree_has_its_own_file_and_line(self):
        forms = [(".qmd", fenced, ["{{{{< include {}.qmd >}}}}",
                                   '{{{{< include "/book/{}.qmd" >}}}}',
                                   "```{{r, child='{}.qmd'}}\n```"]),
                 (".tex", environment, ["\\input{{{}}}", "So \\include{{./{}.tex}} it is.",
                                        "\\input {}", "\\import{{.}}{{{}}}"])]
        self.write("_quarto.yml", "")
        for seed in range(DOCUMENTS):
            rng, expected, counter = random.Random(seed), [], iter(range(1000))
            extension, make, includes = rng.choice(forms)

            def grow(name, depth):
                text = ""
                for _ in range(rng.randint(1, 3)):
                    number = next(counter)
                    if depth < 3 and rng.random() < 0.5:
                        grow(f"parts/{number}", depth + 1)
                        text += rng.choice(includes).format(f"parts/{number}") + "\n\n"
                    else:
                        expected.append((f"book/{name}{extension}", text.count("\n") + 3, number))
                        text += make(number) + "\n"
                text = text.rstrip().replace("\n", rng.choice(["\n", "\r\n"]))
                self.write(f"book/{name}{extension}", rng.choice(["", "\ufeff"]) + text)

            grow("main", 0)
            self.assertEqual(self.places(f"book/main{extension}"), expected)

    def test_a_file_that_is_reached_twice_is_judged_once(self):
        self.write("_a.qmd", fenced(1, "{.mcsa #a}"))
        self.write("main.qmd", 2 * "{{< include _a.qmd >}}\n\n")
        self.assertEqual(self.places("main.qmd", "./_a.qmd"), [("_a.qmd", 3, 1)])
        self.refused("check", "main.qmd", "--report", "_a.qmd", naming="an input")

    def test_an_include_that_cannot_be_followed_is_refused(self):
        self.write("b.tex", "\n\n\\input{a}")
        for i in range(20):
            self.write(f"twice{i}.tex", 2 * f"\\input{{twice{i + 1}}}" if i < 19 else "")
        for text, cause in [("\\input{absent}", "a.tex:5:1: cannot find 'absent'"),
                            ("\\input{\\folder/a}", "cannot find"), ("\\input{%\nb}", "cannot"),
                            ("\\include{b}", "b.tex:3:1: including 'a' here is circular"),
                            ("\\input{twice0}", "10000 files")]:
            self.refused("check", self.write("a.tex", environment(1) + text), naming=cause)
        for text in ["\\input{absent} % mcsa: skip", "% \\input{absent}", "\\includegraphics{a}"]:
            self.assertEqual(self.judged("a.tex", environment(1) + text), [1])

    def test_a_file_is_read_however_its_include_is_spelt(self):
        for name, text in [("p.qmd", fenced(1)), ("p.tex", environment(1)), ("p.mcsa", body(1)),
                           ("empty.qmd", "")]:
            self.write(name, text)
        rng = random.Random(3)
        for _ in range(DOCUMENTS):
            letters, at = list("include"), rng.randrange(1, 6)
            letters[at:at + 2] = rng.choice([letters[at + 1:at - 1:-1], letters[at], "x"])
            self.assertEqual(self.judged("a.qmd", "{{< %s p.qmd >}}" % "".join(letters)), [1])
            self.assertEqual(self.judged("a.tex", "\\%s{p}" % "".join(letters)), [1])
        for text in ["{{ Include p.qmd }}", "{< inc p.qmd >}", "!include p.qmd",
                     "```{r}\n#| child: p.qmd\n```", "```{r child=c('empty.qmd', 'p.qmd')}\n```",
                     "```{r}\nknit_child('p.qmd')\n```", "```{=latex}\n\\input{p}\n```",
                     "\\lstinputlisting[frame=single]{p.mcsa}", "\\inputminted{text}{p.mcsa}",
                     "\\includegraphics{a}\\InputIfFileExists{p}{}{}", "`r knit_child('p.qmd')`",
                     "\\lstinputlisting [\nframe=single]{p.mcsa}", "```{.a include=p.mcsa}\n```"]:
            self.assertEqual(self.judged("a.qmd", text), [1], text)
        for text in ["{{< embed a.qmd >}}", "{{< inclde absent.qmd >}}", "We include [it](p.qmd).",
                     "{{</* include p.qmd */>}}", "```text\n!include p.qmd\n```",
                     "\\lstinputlisting{p.tex}", "\\includegraphics{p}", "\\important{a p} p {p}",
                     "\\lstinputlisting{p.mcsa} % mcsa: skip", "```{r child=NULL}\n```",
                     '```{r, fig.cap="Mother, child: heights"}\n```']:
            self.assertEqual(self.judged("a.qmd", text), [], text)
        for text in ["```{r}\n#| child: absent.qmd\n```", "```{r child=chosen}\n```"]:
            self.refused("check", self.write("a.qmd", text), naming="a.qmd:1:1: cannot find")

    def test_simulate_follows_includes(self):
        self.write("walk.tex", "\\begin{mcsa}[walk]\ns[1] = 0\ns[k+1] = s + 1\n\\end{mcsa}")
        self.write("main.tex", "\\input{walk}")
        self.assertEqual(self.json("simulate", "main.tex", "--steps", 3)["id"], "walk")


@needs_pandoc
class Filter(Books):
    def render(self, *arguments, **options):
        return subprocess.run(
            ["pandoc", "--lua-filter", ROOT / "chapters/pandoc/mcsa.lua", "--wrap=none",
             "--extract-media", "media", *arguments], cwd=self.folder, text=True,
            capture_output=True, env={**os.environ, "MCSA": MCSA}, **options)

    def test_each_verdict_of_check_follows_its_block(self):
        self.write("_part.qmd", fenced(7))
        false = fenced(5, "{.mcsa #a}").replace("c = 5", "c = 0 # é > \"\\")
        self.write("a.md", "\n".join([
            fenced(1, "{mcsa}"), fenced(2, "{mcsa gain}"), indented(fenced(3, "MCSA"), "> ", "> "),
            fenced(4, "text"), indented(false, "- ", "  "), environment(6), "The end.\n",
            "{{< include _part.qmd >}}\n"]))
        done = self.render("a.md")
        shown = re.findall(r"(holds|refuted):</strong></span> <code>(.*?)</code>", done.stdout)
        claims = self.json("check", "a.md", status=1)["claims"]
        self.assertEqual(shown, [(claim["verdict"], claim["statement"]) for claim in claims])
        self.assertEqual(numbers(re.sub("<img.*?>", "", done.stdout)),
                         [1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 7])
        self.assertEqual(done.stdout.split("The end.")[0].count("<img"), 5)
        self.assertIn("a.md:23 is not as the text says", done.stderr)

    def test_it_stops_where_check_does_and_passes_mere_prose(self):
        for text in [fenced(1).replace("claim", "Claim"), fenced(1).replace("claim", "claim:"),
                     fenced(1, "{.msca}")]:
            self.assertNotEqual(self.render(self.write("a.md", text)).returncode, 0, text)
            self.assertNotEqual(self.render(input=text).returncode, 0, text)
        self.assertEqual(self.render(self.write("a.md", "Prose.")).stdout, "<p>Prose.</p>\n")
        self.assertIn("mcsa-holds", self.render(input=fenced(1)).stdout)
