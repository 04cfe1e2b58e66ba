"""The book that make typeset."""
import json
import re
import subprocess
import unittest
from pathlib import Path

from harness import MCSA
from tests.book.latex import needs_latex

BUILD = Path(MCSA).parent
PDF = BUILD / "book" / "book.pdf"


@needs_latex
class Paper(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        text = subprocess.check_output(["pdftotext", "-layout", PDF, "-"], text=True)
        cls.pages = [" ".join(page.split()) for page in text.split("\f")[:-1]]
        cls.contents = text.split("\f")[1].split("Contents")[1]

    def test_the_contents_give_the_page_of_each_heading(self):
        entries = re.findall(r"(?m)^ *(\S.*?)[ .]+(\d+)$", self.contents)
        self.assertGreater(len(entries), 15)
        self.assertIn("Running the commands", dict(entries))  # the last
        for heading, page in entries:
            self.assertIn(" ".join(heading.split()), self.pages[int(page) - 1])

    def test_a_link_to_a_part_leads_to_its_first_page(self):
        places = subprocess.check_output(["pdfinfo", "-dests", PDF], text=True)
        labels = (BUILD / "paper/book.aux").read_text()
        # pandoc 2 links to an anchor of its own, and pandoc 3 to LaTeX's.
        anchor = re.escape(re.search(r"newlabel{tour}.*{(section.*?)}", labels)[1])
        page = min(map(int, re.findall(rf'(\d+) .*"(?:tour|{anchor})"', places)))
        self.assertTrue(self.pages[page - 1].startswith("The chapter in ten minutes"))

    def test_pages_are_numbered(self):
        for number, page in enumerate(self.pages[1:], 2):
            self.assertEqual(page.split()[-1], str(number))

    def test_the_findings_and_the_errata_say_who_judged(self):
        errata = next(page for page in self.pages if "addressed to the chapter" in page)
        for page in self.pages[0], errata:
            self.assertRegex(page, "A language model wrote .* no person has reviewed them")

    def test_every_claim_and_figure_is_there(self):
        text = " ".join(self.pages)
        for claim in json.loads((BUILD / "evidence/verify.json").read_text())["claims"]:
            self.assertIn(f"mcsa verify {claim['id']} ", text)
            if claim["figure"]:
                self.assertIn(f"mcsa figure {claim['figure']} ", text)

    def test_nothing_is_lost_or_runs_into_the_margin(self):
        log = (BUILD / "paper/book.log").read_text(errors="replace")
        self.assertEqual(re.findall(r".*(?:Missing character|undefined|Rerun to).*", log), [])
        overhangs = map(float, re.findall(r"Overfull .[hv]box \(([\d.]+)pt", log))
        self.assertLess(max(overhangs, default=0), 7)  # the padding of a box

    def test_fonts_are_embedded_outlines(self):
        for font in subprocess.check_output(["pdffonts", PDF], text=True).splitlines()[2:]:
            self.assertRegex(font, r"(Type 1|TrueType).* yes yes ")
