"""What earlier releases saved can still be drawn, and what they offered stays as it was."""
import json
import re
import shutil

from figures.reproduce import hash_of
from harness import ROOT, CommandTest
from tests.figures.pictures import keys_of, quick

STORED = ROOT / "tests/stored/figures"
PROMISED = json.loads((ROOT / "tests/stored/figure_settings.json").read_text())


class Stored(CommandTest):
    def test_each_saved_figure_is_redrawn_and_its_data_kept(self):
        saved = sorted(STORED.glob("*.csv"))
        self.assertEqual(len(saved), 10)
        shutil.copytree(STORED, self.folder, dirs_exist_ok=True)
        for data in saved:
            with self.subTest(data.stem):
                self.mcsa("figure", data.stem, "--redraw", "--format", "svg")
                self.assertIn("</svg>", (self.folder / f"{data.stem}.svg").read_text())
                self.assertEqual((self.folder / data.name).read_bytes(), data.read_bytes())


class Promised(CommandTest):
    """Scripts name a figure's keys and results, and books leave room for its size."""

    def in_refusal(self, pattern, *arguments):
        return re.search(pattern, self.mcsa("figure", *arguments, status=2).stderr)[1]

    def layout(self, name):
        self.mcsa("figure", name, *quick(name), "--format", "svg")
        picture = (self.folder / f"{name}.svg").read_text()
        return {"size": "x".join(re.search(r'width="(\S+)in" height="(\S+)in"', picture).groups()),
                "smallest": self.in_refusal(r"from (\S+)", name, "--size", "1x1"),
                "stacked": self.in_refusal(r"from (\S+)", name, "--size", "1x1", "--stack"),
                "panels": int(self.in_refusal(r"has (\d+)", name, *["--title", "a"] * 99))}

    def test_keys_keep_their_defaults_and_ranges(self):
        for name, figure in PROMISED.items():
            with self.subTest(name):
                self.assertEqual({key: list(numbers) for key, numbers in keys_of(name).items()},
                                 figure["keys"])

    def test_settings_keep_their_data_and_results(self):
        for name, figure in PROMISED.items():
            for settings, run in figure["runs"].items():
                with self.subTest(name, settings=settings):
                    record = self.json("figure", name, *settings.split(), "--format", "none")
                    self.assertEqual(hash_of(self.folder / f"{name}.csv")[:16], run["hash"])
                    for result, value in run["results"].items():
                        self.assertAlmostEqual(record["results"][result], value,
                                               delta=1e-5 * abs(value), msg=result)

    def test_pictures_keep_their_sizes(self):
        for name, figure in PROMISED.items():
            with self.subTest(name):
                self.assertEqual(self.layout(name), figure["layout"])
