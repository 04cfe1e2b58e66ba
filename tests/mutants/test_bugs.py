import unittest

from harness import ROOT
from tests.mutants.bugs import BUGS


class Bugs(unittest.TestCase):
    def test_each_bug_has_exactly_one_place_to_go(self):
        for bug in BUGS:
            with self.subTest(bug.name):
                self.assertEqual((ROOT / "src" / bug.file).read_text().count(bug.sound), 1)
