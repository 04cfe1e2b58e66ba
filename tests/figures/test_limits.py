"""Every figure at the ends of its keys' ranges, and just beyond them."""
import math

from harness import CommandTest
from tests.figures.pictures import NAMES, keys_of, quick

# Keys that set the amount of work. At their most they would take minutes.
LENGTHS = {"K", "N", "R", "T", "n", "steps", "decades"}


class Limits(CommandTest):
    def test_each_end_is_accepted_and_the_next_number_is_not(self):
        for name in NAMES:
            keys = keys_of(name)
            ends = [f"{key}={end}" for key, numbers in keys.items() for end in numbers]
            # Settings are read in turn, so the refusal of the last shows that the rest were taken.
            for key, (_, least, most) in keys.items():
                for beyond in math.nextafter(least, -math.inf), math.nextafter(most, math.inf):
                    with self.subTest(name, key=key, beyond=beyond):
                        self.refused("figure", name, *ends, f"{key}={beyond}",
                                     naming=[f"{key} must be", f"not '{beyond}'"])

    def test_a_figure_is_drawn_with_all_its_keys_at_either_end(self):
        for name in NAMES:
            keys = keys_of(name)
            for ends in ([f"{key}={keys[key].least}" for key in keys],
                         [f"{key}={keys[key].most}" for key in keys if key not in LENGTHS]):
                with self.subTest(name, ends=ends):
                    record = self.json("figure", name, *quick(name), *ends, "--format", "svg")
                    self.assertNotIn(None, record["results"].values())

    def test_too_much_work_is_refused_with_its_size(self):
        for name, settings, steps in [("almost-sure", "K=1e6 R=1e4", "6e+10"),
                                      ("fig-2-1", "N=1e6 R=100 T=100", "3e+10"),
                                      ("robbins-monro-hypotheses", "K=1e6 R=1e4", "8e+10"),
                                      ("three-descents", "K=1e6 R=1e4 batch=3", "4e+10")]:
            with self.subTest(name):
                self.refused("figure", name, *settings.split(), naming=f"simulate {steps} steps")
