"""Figure data that earlier releases saved can still be drawn."""
import shutil

from harness import ROOT, CommandTest

STORED = ROOT / "tests/stored/figures"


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
