import unittest
from pathlib import Path

from tests.mutants import listed
from tests.mutants.operators import mutants_of

SOURCE = """#include <a-b.h>
/* 1 + 2 */
double f(double *x)
{
    double sum =
        g("3 - 4");
    if (!x[0])
        sum += fabs(*x) *
               0.5;
    return -sum < x->y;
}
"""


class Operators(unittest.TestCase):
    def test_code_is_changed_and_comments_strings_and_declarations_are_not(self):
        found = mutants_of(Path("f.c"), SOURCE)
        self.assertEqual([(SOURCE[each.start:each.end], each.replacement) for each in found],
                         [("!", ""), ("0", "1"), ("sum += fabs(*x) *\n               0.5;", ";"),
                          ("+=", "-="), ("fabs", ""), ("*", "/"), ("0.5", "(0.5 * 2)"), ("-", ""),
                          ("<", "<=")])
        self.assertEqual(found[-1].change, "return -sum [< => <=] x->y;")
        self.assertEqual(found[-1].lines, range(10, 11))

    def test_each_listed_bug_has_exactly_one_place_to_go(self):
        self.assertEqual(len(listed.mutants()), len(listed.BUGS))
