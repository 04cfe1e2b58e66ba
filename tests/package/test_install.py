import re

from harness import ROOT
from tests.package.installed import InstalledTest, make


class Install(InstalledTest):
    def test_each_header_stands_alone_in_c_and_all_compile_as_cpp(self):
        self.shell(f"""cc -std=c11 -Wall -Werror -fsyntax-only -x c $(pkg-config --cflags mcsa) \
                           '{self.prefix}'/include/mcsa/*/*.h
                       echo '#include <mcsa/mcsa.h>
                             int main() {{ return mcsa_source_seeded(7).seed != 7; }}' >main.cpp
                       c++ -Wall -Werror main.cpp $(pkg-config --cflags --libs mcsa)
                       ./a.out""", self.new_folder())

    def test_the_manual_s_programs_link_statically_and_print_what_it_shows(self):
        page = (ROOT / "docs/library.md").read_text()
        examples = re.findall(r"```c\n(.*?)```.*?```text\n(.*?)```", page, re.S)
        self.assertEqual(len(examples), 2)
        for program, shown in examples:
            folder = self.new_folder()
            (folder / "main.c").write_text(program)
            printed = self.shell(f"""cc -Wall -Wextra -Werror main.c '{self.prefix}/lib/libmcsa.a' \
                                        -Wl,--as-needed $(pkg-config --cflags --static --libs mcsa)
                                     LD_LIBRARY_PATH= ./a.out""", folder)
            self.assertTrue(printed.endswith(shown), printed)

    def test_the_manual_page_has_every_command(self):
        page = (self.prefix / "share/man/man1/mcsa.1").read_text()
        commands = re.findall(r"^  ([a-z]+)  ", self.shell("mcsa --help", self.new_folder()), re.M)
        self.assertIn("verify", commands)
        for command in commands:
            self.assertIn(f".SS\n\\&mcsa {command} ", page)

    def test_uninstall_removes_its_own_files_and_no_others(self):
        prefix = self.new_folder() / "with space"
        make("install", f"PREFIX={prefix}")
        (prefix / "bin/other").touch()
        make("uninstall", f"PREFIX={prefix}")
        self.assertEqual([path.name for path in prefix.rglob("*") if not path.is_dir()], ["other"])
