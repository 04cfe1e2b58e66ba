"""Compares texts word by word, and their numbers by value, however those are typeset."""
import re
from typing import NamedTuple

TOKEN = re.compile(r"(?P<digits>\d+(?:\.(?P<decimals>\d+))?)(?:e(?P<power>[-+]?\d+))?|[^\W\d_]+|\S")


class Token(NamedTuple):
    text: str
    value: float | None = None
    unit: float = 0  # of its last digit
    is_operator: bool = False  # in a formula


def tokens(text: str) -> list[Token]:
    """TeX's dollars, backslashes and braces are left out, and so are commas between thousands."""
    text = text.replace("\\times", "×").replace("\\", " ").replace("−", "-")
    text = re.sub(r"[{}]", "", text)
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text)
    text = re.sub(r" ?[×x] ?10\^", "e", text)
    text = re.sub(r"(?<![\d.])10\^", "1e", text)
    found, in_formula = [], False
    for match in TOKEN.finditer(text):
        if match[0] == "$":
            in_formula = not in_formula
        elif match["digits"]:
            last = int(match["power"] or 0) - len(match["decimals"] or "")
            found.append(Token(match[0], float(match[0]), 10.0 ** last))
        else:
            found.append(Token(match[0], is_operator=in_formula and match[0] in "+-/^<>"))
    return found


def agree(shown: list[Token], true: list[Token], relative: float = 1) -> bool:
    """A number must be the true one rounded, and must be within this relative error."""
    def same(a: Token, b: Token) -> bool:
        if a.value is None or b.value is None:
            return a.text == b.text
        return abs(a.value - b.value) <= min(a.unit / 2, relative * b.value) + 1e-9 * b.value
    return len(shown) == len(true) and all(map(same, shown, true))


def number_in(text: str) -> float:
    return float("".join(token.text for token in tokens(text)))


def prose_faults(prose: str, phrases: list[str]) -> list[str]:
    """Each phrase must be in the prose, to three digits, and each number and operator in one."""
    shown, faults = tokens(prose), []
    unexplained = {i for i, token in enumerate(shown)
                   if token.value is not None or token.is_operator}
    for phrase in phrases:
        true = tokens(phrase)
        starts = [i for i in range(len(shown)) if agree(shown[i:i + len(true)], true, 0.005)]
        if not starts:
            faults.append(f"the caption and alt text do not say: {phrase}")
        for start in starts:
            unexplained -= set(range(start, start + len(true)))
    for i in sorted(unexplained):
        context = " ".join(token.text for token in shown[max(0, i - 4):i + 3])
        faults.append(f"nothing accounts for the {shown[i].text} in: {context}")
    return faults
