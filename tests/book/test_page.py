"""The book that make wrote, as a reader's browser shows it."""
import json
import re
import subprocess
from pathlib import Path

from browser import Browser
from harness import MCSA, ROOT, CommandTest

BUILD = Path(MCSA).parent
PAGE = BUILD / "book" / "index.html"
CLAIMS = json.loads((BUILD / "evidence" / "verify.json").read_text())["claims"]


class Page(CommandTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)
        cls.browser.open(PAGE)

    def setUp(self):
        super().setUp()
        self.browser.resize(1280)

    def each(self, selector, expression):
        """The JavaScript expression's value for each element e that the selector finds."""
        return self.browser.value(
            f"[...document.querySelectorAll('{selector}')].map(e => {expression})")

    def fold(self, selector, is_open):
        self.each(selector, f"e.open = {json.dumps(is_open)}")

    def test_it_asks_for_nothing_and_reports_no_error(self):
        requests = [event["request"]["url"]
                    for event in self.browser.reported("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith("data:")], [PAGE.as_uri()])
        self.assertEqual(self.browser.reported("Runtime.exceptionThrown"), [])

    def test_every_claim_has_a_card_and_a_row_with_its_verdict(self):
        cards = dict(self.each(".claim", "[e.id, e.querySelector('.badge').classList[1]]"))
        rows = dict(self.each(".matrix tbody tr", "[e.querySelector('a').hash.slice(1), "
                                                  "e.querySelector('.badge').classList[1]]"))
        self.assertEqual(cards, {claim["id"]: claim["verdict"] for claim in CLAIMS})
        self.assertEqual(rows, cards)
        self.assertEqual(len(self.each(".erratum", "e.id")),
                         sum(bool(claim["erratum"]) for claim in CLAIMS))

    def test_no_evidence_is_stale(self):
        self.assertEqual(self.each(".claim:has(.badge.stale)", "e.id"), [],
                         "review these claims' checks, then run `make confirm`")

    def test_figures_load_and_have_alt_text(self):
        figures = self.each("img", "[e.naturalWidth, e.alt]")
        self.assertEqual(len(figures), len(list(ROOT.glob("figures/ch*/*.gp"))))
        for width, alt in figures:
            self.assertGreater(width, 0)
            self.assertGreater(len(alt.split()), 8)

    def test_mathematics_is_typeset_in_its_own_font(self):
        self.assertEqual(self.browser.value("[...document.fonts].map(f => f.status)"), ["loaded"])
        self.assertTrue(all(self.each(".equation mfrac", (
            "e.firstChild.getBoundingClientRect().bottom < e.lastChild.getBoundingClientRect().top"
        )) or [False]))
        self.fold(".claim", True)
        text = self.browser.value("document.body.innerText")
        self.assertEqual(re.findall(r".*(?:\\[a-z]{2}|\$\S|{{|:::).*", text), [])

    def test_links_lead_somewhere_and_open_folded_claims(self):
        self.assertGreater(len(self.each("#contents a", "e.hash")), 10)
        links = self.each("a", "[e.hash, !!document.getElementById(e.hash.slice(1))]")
        self.assertEqual([link for link, found in links if link and not found], [])
        self.fold(".claim", False)
        folded = self.each("details.claim", "e.id")[-1]
        self.browser.value(f"""new Promise(done => {{
            addEventListener('hashchange', done);
            document.querySelector('.matrix a[href="#{folded}"]').click(); }}).then(() => 0)""")
        self.assertEqual(self.each("details.claim[open]", "e.id"), [folded])

    def test_nothing_runs_off_a_narrow_screen(self):
        self.fold("details", True)
        for width in (320, 375, 700, 1280):
            self.browser.resize(width)
            self.assertEqual(self.browser.value("document.documentElement.scrollWidth"), width)

    def test_printing_opens_every_claim(self):
        self.fold(".claim", False)
        printed = subprocess.run(["pdftotext", self.write("book.pdf", self.browser.pdf()), "-"],
                                 text=True, capture_output=True, check=True).stdout
        for claim in CLAIMS:
            self.assertIn(f"mcsa verify {claim['id']} ", printed)
        self.assertEqual(self.each("details.claim[open]", "e.id"), [])

    def test_the_exercises_run(self):
        commands = self.each(".try pre", "e.textContent")
        self.assertTrue(commands)
        for command in commands:
            done = subprocess.run(["sh", "-c", f'mcsa() {{ "$0" "$@"; }}; {command}', MCSA],
                                  cwd=self.folder, text=True, capture_output=True)
            self.assertIn(done.returncode, (0, 1), done.stderr)
