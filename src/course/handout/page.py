"""handout.html. Pandoc turns handout.md into a page once, with blanks for each student's part."""
from __future__ import annotations

import re
import subprocess
from html import escape
from pathlib import Path
from typing import Any

from ..assignment import Assignment, BadAssignment, read_text
from ..grading.question import Question
from ..support import runner
from .examples import MOST_ENTRIES, c_example, listed, python_example

HERE = Path(__file__).resolve().parent
MOST_ROWS_PRINTED = 8
BLANK = re.compile(r"<!--blank (\w+)-->")
CODE = r"(?sm)^(```|~~~).*?^\1|`[^`\n]*`"
CODE_OR_COMMENT = re.compile(CODE + r"|(?P<comment><!--(.*?-->)?)")
CODE_OR_DISPLAY = re.compile(CODE + r"|\$\$(?P<tex>.+?)\$\$")
# Pandoc passes on comments, and keeps each formula's TeX with any comment in it.
UNSEEN = re.compile(r"<!--(?!blank \w+-->).*?-->|<annotation\b.*?</annotation>", re.S)


def unless_comment(found: re.Match[str]) -> str:
    if found["comment"] == "<!--":
        raise BadAssignment("a comment in handout.md is never closed with -->")
    return "" if found["comment"] else found[0]


def in_pieces(found: re.Match[str]) -> str:
    """Formulas that are set side by side go below each other where the screen is narrow."""
    pieces = (found["tex"] or "").split(r"\qquad")
    if len(pieces) == 1 or any(
            piece.count(opening) != piece.count(closing) for piece in pieces
            for opening, closing in [("{", "}"), (r"\begin", r"\end"), (r"\left", r"\right")]):
        return found[0]
    return '<span class="formulas">%s</span>' % "".join(f"$${piece.strip()}$$" for piece in pieces
                                                        if piece.strip())


def blank(name: str) -> str:
    return f"\n\n<!--blank {name}-->\n\n"


def with_blanks(assignment: Assignment) -> str:
    """A heading that names a function gets its arguments, and its section ends with an example."""
    unseen = {function.name: function for function in assignment.functions}
    lines, pending, fenced = [], "", False
    text = CODE_OR_COMMENT.sub(unless_comment, read_text(assignment.folder / "handout.md"))
    for line in CODE_OR_DISPLAY.sub(in_pieces, text).splitlines():
        fenced ^= line.startswith(("```", "~~~"))
        heading = None if fenced else re.fullmatch(r"(#+) +`?(.*?)`? *", line)
        if heading:
            lines.append(pending)
            function = unseen.pop(heading[2], None)
            pending = blank(f"example_{function.name}") if function else ""
            if function:
                line = f"{heading[1]} `{function.name}({', '.join(function.parameters)})`"
            elif heading[1] == "#":
                line += blank("audience")
        lines.append(line)
    for name in unseen:
        raise BadAssignment(f"handout.md needs a heading '### {name}'")
    return "\n".join([*lines, pending])


def with_plain_brackets(formula: re.Match[str]) -> str:
    """Some versions of pandoc let every bracket stretch, even to the height of a superscript."""
    is_tall = 'display="block"' in formula[0] and re.search("<mfrac|<mtable", formula[0])
    return formula[0] if is_tall else formula[0].replace('stretchy="true"', 'stretchy="false"')


def render(assignment: Assignment, title: str, language: str) -> str:
    closing = (HERE / f"checking-{language}.md").read_text() + (HERE / "marking.md").read_text()
    try:
        usage = subprocess.run(["pandoc", "--help"], capture_output=True, text=True).stdout
    except FileNotFoundError:
        raise BadAssignment("handouts need pandoc. Install it with: sudo apt-get install pandoc, "
                            "or brew install pandoc")
    embed = "--embed-resources" if "--embed-resources" in usage else "--self-contained"
    done = subprocess.run(
        ["pandoc", "--from=markdown-raw_tex", "--to=html5", "--mathml", "--fail-if-warnings", embed,
         "--standalone", "--wrap=none", f"--template={HERE / 'page.html'}",
         f"--metadata=pagetitle:{title}"],
        input=f"{with_blanks(assignment)}\n\n{closing}{blank('rubric')}", cwd=assignment.folder,
        capture_output=True, text=True)
    if done.returncode:
        raise BadAssignment(f"pandoc cannot convert handout.md: {done.stderr.strip()}")
    page = UNSEEN.sub("", done.stdout)
    return re.sub(r"<math\b.*?</math>", with_plain_brackets, page, flags=re.S)


def answer_text(question: Question, language: str) -> str:
    result = question.function.returns.result
    rows = question.example if result == "table" else [question.example]
    texts = [listed([f"{number:.6g}" for number in row], MOST_ENTRIES) for row in rows]
    texts[MOST_ROWS_PRINTED:] = ["..."] * (len(texts) > MOST_ROWS_PRINTED)
    if language == "c":
        return "\n".join(texts).replace(",", "")
    if result == "number":
        return str(texts[0] == "1") if question.function.returns.python == "bool" else texts[0]
    inner = ",\n ".join(text if text == "..." else f"[{text}]" for text in texts)
    return f"[{inner}]" if result == "table" else inner


def example_html(question: Question, language: str) -> str:
    function = question.function
    code = (c_example if language == "c" else python_example)(function, question.case.arguments)
    again = question.answers(function.reference, "again")[0]
    is_fixed = again == runner.flatten(question.example) and all(
        not each.limits and each.low == each.high for each in question.conditions)
    caption = "prints, to six digits," if is_fixed else "prints, for example,"
    return (f'<dl><dt>Your example</dt><dd class="code">{escape(code)}</dd>\n'
            f"<dt>{caption}</dt><dd>{escape(answer_text(question, language))}</dd></dl>")


def rubric_html(rubric: list[dict[str, Any]]) -> str:
    rows = "".join(
        f"<tr><td><code>{escape(row['function'])}</code></td><td>{escape(row['criterion'])}"
        f"{' (marked by your teacher)' * row['by_teacher']}</td><td>{row['points']:g}</td></tr>\n"
        for row in rubric)
    return ('<table class="rubric">\n<tr><th>Part</th><th>What earns the points</th><th>Points</th>'
            f"</tr>\n{rows}<tr><th>Total</th><td></td>"
            f"<td>{sum(row['points'] for row in rubric):g}</td></tr>\n</table>")


def fill(page: str, student: str, rubric: list[dict[str, Any]], examples: dict[str, str]) -> str:
    whose = f" · with the numbers for {escape(student)}" if student else ""
    parts = {f"example_{name}": text for name, text in examples.items()}
    parts["rubric"] = rubric_html(rubric)
    parts["audience"] = f"<p class=\"for\">{sum(r['points'] for r in rubric):g} points{whose}</p>"
    return BLANK.sub(lambda found: parts.get(found[1], ""), page)
