"""Claims with known answers, in short runs on the default seed. `make corpus` does more."""
import unittest

from harness import DATA, MCSA, ROOT, SANITIZED, CommandTest
from tests.typed.corpus import graded
from tests.typed.grading import share, wrong

CORPUS, EXAMPLES = ROOT / "tests/typed/corpus", DATA.parent / "claim-examples.md"
SHORT = ("--steps", "1e4", "--effort", 0.25)
full_size = unittest.skipIf(SANITIZED, "so many steps take too long under the sanitizers")


class Corpus(CommandTest):
    def results(self, path, *options, right):
        """None is wrong, and at least this share is right."""
        results = graded(MCSA, path, *options)
        self.assertFalse(wrong(results), "\n" + wrong(results))
        self.assertGreaterEqual(share(results, "right"), right)
        return results

    @full_size
    def test_textbook_claims(self):
        self.results(CORPUS / "textbook.md", *SHORT, right=0.7)
        self.results(CORPUS / "fresh.md", *SHORT, right=0.8)

    @full_size
    def test_near_misses_and_traps(self):
        self.results(CORPUS / "near_misses.md", *SHORT, right=0.55)
        self.results(CORPUS / "traps.md", *SHORT, right=0.6)

    @full_size
    def test_the_chapter_s_claims_agree_with_their_checks(self):
        results = self.results(CORPUS / "chapter.md", "--steps", "1e5", right=0.9)
        unclear = {result["id"] for result in results if result["grade"] != "right"}
        failing = {result["id"] for result in results if result["verdict"] == "refuted"}
        recorded = {claim["id"]: claim["recorded"] for claim in self.json("list")["claims"]}
        for name in {result["id"] for result in results} - unclear:
            self.assertEqual(name in failing, recorded[name] != "holds", name)

    @full_size
    @unittest.skipUnless(EXAMPLES.exists(), "SHARED does not name the examples")
    def test_the_outside_examples(self):
        self.results(EXAMPLES, "--steps", "1e5", right=0.7)
