"""Every small change to a source file: of an operator, a bound, a constant or a statement.

Tokens are enough to find them, because clang-format sets a binary operator between spaces. A change
that does not compile is discarded later.
"""
import re
from collections import namedtuple

OPERATORS = {"+": "-", "-": "+", "*": "/", "/": "*", "%": "/", "+=": "-=", "-=": "+=", "*=": "/=",
             "/=": "*=", "|=": "=", "&=": "=", "&&": "||", "||": "&&", "==": "!=", "!=": "==",
             "<<": ">>", ">>": "<<", "&": "|", "|": "&", "^": "|",
             "<": "<=", "<=": "<", ">": ">=", ">=": ">"}
WORDS = {"fmin": "fmax", "fmax": "fmin", "mcsa_min": "mcsa_max", "mcsa_max": "mcsa_min",
         "floor": "ceil", "ceil": "floor", "fabs": "", "sqrt": "", "true": "false", "false": "true"}

TEXT = r'"(?:\\.|[^"\\])*"|' + r"'(?:\\.|[^'\\])*'"
NOT_CODE = {".gp": rf"#[^\n]*|{TEXT}",
            ".c": rf"/\*.*?\*/|//[^\n]*|^#(?!define \w+ [\d(])(?:\\\n|[^\n])*|{TEXT}"}
NUMBER = r"(?<![\w.])(?:0x[\da-f]+(?:p[-+]?\d+)?|\d+\.?\d*(?:e[-+]?\d+)?)(?![\w.])"
# Spare room is no bug, so a number here is made smaller.
ARRAY_SIZE = r"(?:MCSA_NEW|alloc)\([^;)]*$|^ *(?!return)\w+ \w+\[[^]]*$"
# An assignment, a call or a jump, but not a declaration or a return.
STATEMENT = {".gp": r"^ *(\S(?:\\\n|[^\n])*)",
             ".c": r"^ +((?!return|else|for|if|while|do|MCSA_SCRATCH|switch|case|default|"
                   r"\w+ +[*(]*\w)[*+\w][^;]*;)$"}


class Mutant(namedtuple("Mutant", "path source start end replacement")):
    @property
    def text(self):
        return self.source[:self.start] + self.replacement + self.source[self.end:]

    def line_at(self, offset):
        return self.source.count("\n", 0, offset) + 1

    @property
    def lines(self):
        """Those of the whole statement, since coverage may credit any one of them."""
        code = code_of(self.path, self.source)
        before = max(code.rfind(mark + "\n", 0, self.start) for mark in ";{}") + 2
        after = re.compile(r"[;{]$|\Z", re.M).search(code, self.start).start()
        return range(self.line_at(before), self.line_at(after) + 1)

    @property
    def line(self):
        return " ".join(self.source.splitlines()[self.line_at(self.start) - 1].split())

    @property
    def change(self):
        """The line, with the change marked as [old => new]."""
        before = self.source[:self.start].rpartition("\n")[2]
        after = self.source[self.end:].partition("\n")[0]
        old = self.source[self.start:self.end]
        return " ".join(f"{before}[{old} => {self.replacement}]{after}".split())


def language_of(path):
    return ".gp" if path.suffix == ".gp" else ".c"


def code_of(path, source):
    """The source with blanks in place of its comments, strings and directives."""
    return re.sub(NOT_CODE[language_of(path)], lambda found: re.sub(r"[^\n]", " ", found[0]),
                  source, flags=re.S | re.M)


def other_number(number):
    """A count or a bit pattern is out by one. A magnitude, such as a budget, is out by a factor."""
    if re.fullmatch(r"\d\d?|0x[\da-f]+", number):
        return str(int(number, 16 if "x" in number else 10) + 1)
    return f"({number} * 2)" if number.strip("0.") else "1.0"


def changes(code, language):
    for found in re.finditer(r"(?<= )[-+*/%&|^<>=!]{1,2}(?=\s)", code):
        if found[0] in OPERATORS:
            yield *found.span(), OPERATORS[found[0]]
    for found in re.finditer(r"[!-](?<![\w-].)(?=[\w(])", code):
        yield *found.span(), ""
    for found in re.finditer(r"\w+(?=\()|\btrue\b|\bfalse\b", code):
        if found[0] in WORDS:
            yield *found.span(), WORDS[found[0]]
    for found in re.finditer(NUMBER, code):
        sizes_an_array = re.search(ARRAY_SIZE, code[:found.start()].rpartition("\n")[2])
        yield *found.span(), f"({found[0]} - 1)" if sizes_an_array else other_number(found[0])
    for found in re.compile(f"(?={STATEMENT[language]})", re.M).finditer(code):
        continues_a_line = language == ".c" and not re.search(
            r"([;{}):]|else)\s*\Z", code[max(0, found.start() - 2000):found.start()])
        if not continues_a_line:
            yield *found.span(1), ";" if language == ".c" else ""


def mutants_of(path, source):
    return [Mutant(path, source, *change)
            for change in sorted(changes(code_of(path, source), language_of(path)))]
