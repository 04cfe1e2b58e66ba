"""Reading pictures back, for the tests of the figures."""
import itertools
import re
import subprocess
import xml.etree.ElementTree as ElementTree
from collections import namedtuple

from harness import MCSA, ROOT

Key = namedtuple("Key", "usual least most")

NAMES = [path.stem.replace("_", "-") for path in sorted(ROOT.glob("figures/ch*/*.gp"))]

# Settings that leave little to simulate, and part keys that usually have the same value.
QUICK = {
    "fig-2-1": ["N=100", "R=20", "r=2", "sigma=3"],
    "fig-2-2": ["mu=2", "sigma=0.5"],
    "mc-basic-grid": ["T6=30"],
    "no-way-back": ["K=1000", "shown=3"],
    "epsilon-cost": ["N=5", "steps=10000"],
    "robbins-monro-hypotheses": ["K=100", "R=20", "shown=3", "bias=1.5"],
    "almost-sure": ["K=100", "R=50", "shown=2"],
    "dvoretzky-counterexample": ["K=1000", "shown=2"],
    "largest-error": ["decades=4", "begins=200", "shown=3"],
    "three-descents": ["K=100", "R=20"],
}


def quick(name):
    return [word for setting in QUICK.get(name, []) for word in ("--set", setting)]


def output_of(*command):
    return subprocess.run(command, check=True, text=True, capture_output=True).stdout


def keys_of(name):
    """As --help lists them."""
    listed = " ".join(output_of(MCSA, "figure", name, "--help").split("Keys of")[1].split())
    return {key: Key(*map(float, numbers))
            for key, *numbers in re.findall(r"(\w+)=(\S+) .*?\((\S+) to (\S+)\)", listed)}


def clashes(pdf):
    """The words of a PDF that overlap one another or the edge of the page."""
    tree = ElementTree.fromstring(output_of("pdftotext", "-bbox", pdf, "-"))
    page = tree.find(".//{*}page")
    words = [(word.text, *(float(word.get(edge)) for edge in ("xMin", "xMax", "yMin", "yMax")))
             for word in page]
    # A word's box is a point or two taller than its letters.
    found = [text for text, left, right, top, bottom in words
             if min(left, top) < -1 or right > float(page.get("width")) + 1
             or bottom > float(page.get("height")) + 1]
    for a, b in itertools.combinations(words, 2):
        if min(a[2], b[2]) - max(a[1], b[1]) > 1.5 and min(a[4], b[4]) - max(a[3], b[3]) > 2.5:
            found.append((a[0], b[0]))
    return found
