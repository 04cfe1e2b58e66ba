"""The guide for authors, followed from an installed copy."""
import re
import shutil
import subprocess

from harness import DATA, MCSA, ROOT, needs_outside_data
from tests.package.installed import InstalledTest, make

NOTES = ROOT / "tests/manuscript/notes"
GUIDE = (ROOT / "docs/authors.md").read_text()


class Guide(InstalledTest):
    def folder_with(self, manuscript, name):
        folder = self.new_folder()
        shutil.copyfile(manuscript, folder / name)
        (folder / name).chmod(0o666)
        return folder

    def notes_as(self, name):
        folder = self.folder_with(NOTES / "notes.qmd", name)
        (folder / "passages.json").write_bytes(subprocess.check_output(
            [MCSA, "fingerprint", NOTES / "draft.json", "--text", NOTES / "notes.txt"]))
        return folder

    def test_every_command_works_on_notes_of_our_own(self):
        folder = self.notes_as("chapter.qmd")
        commands = re.findall(r"^(?:\$|    -) (.*)", GUIDE, re.M)
        on_notes = 'mcsa() { command mcsa "$@" --passages passages.json; }'
        printed = self.shell("\n".join([on_notes, *commands]), folder)
        self.assertRegex(printed, r"(?s)Errors in the text.*patching file.* 0 need a condition")
        self.assertIn("As the patch leaves it", (folder / "errata.md").read_text())
        self.assertIn('file="chapter.qmd"', (folder / "claims.xml").read_text())

    def test_make_leaves_the_errata_and_the_patch(self):
        folder = self.notes_as("the author's notes.qmd")
        results = folder / "results"
        make("manuscript", f"TEXT={folder}/the author's notes.qmd", f"MANUSCRIPT={results}",
             f"ON_TEXT=$(TEXT_OPTION) --passages {folder}/passages.json")
        self.assertEqual(sorted(path.name for path in results.iterdir() if path.stat().st_size),
                         ["errata.md", "errata.patch", "junit.xml", "verify.json"])

    @needs_outside_data
    def test_the_loop_closes_on_the_chapter(self):
        printed = self.shell("mcsa errata --text chapter.txt --patch | patch chapter.txt\n"
                             "mcsa verify --text chapter.txt --strict",
                             self.folder_with(DATA.parent / "chapter.txt", "chapter.txt"))
        self.assertRegex(printed, r"(\d+) claims: \1 hold, 0 need a condition, 0 false\.")
