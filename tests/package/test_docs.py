"""The commands shown in the README, the manual and --help really run."""
import re

from harness import ROOT
from tests.package.installed import InstalledTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def needs_checkout(block):
    return re.search(r"^(sudo )?(make|git) ", block, re.M)


class Docs(InstalledTest):
    def test_each_page_s_commands_run_in_order_in_an_empty_folder(self):
        for page in PAGES:
            text, folder = page.read_text(), self.new_folder()
            for program, name in re.findall(r"```c\n(/\* (\w+\.c) \*/.*?)```", text, re.S):
                (folder / name).write_text(program)
            blocks = re.findall(r"```sh\n(.*?)```", text, re.S)
            with self.subTest(page.name):
                self.shell("\n".join(b for b in blocks if not needs_checkout(b)), folder)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"(`+).+?\1", "code", page.read_text(), flags=re.DOTALL)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

    def test_the_make_targets_shown_exist(self):
        rules = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("*/*.mk"),
                                                      *ROOT.glob("*/*/rules.mk")])
        for page in PAGES:
            for goals in re.findall(r"(?:^|`)make((?: [a-z][a-z-]*)+)(?=`|$| [A-Z#])",
                                    page.read_text(), re.M):
                for goal in goals.split():
                    self.assertRegex(rules, f"(?m)^{goal}:", page.name)
