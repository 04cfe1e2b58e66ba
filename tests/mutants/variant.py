"""The program and its tests with a few files changed. Only those files are compiled again.

They are compiled with AddressSanitizer, as in `make sanitize`, so that a step past the end of an
array counts even where it happens to read a zero. Make gives the commands, in the environment.
"""
import functools
import os
import re
import shlex
import shutil
import signal
import subprocess
import threading
from pathlib import Path

from tests.mutants.operators import code_of

BUILD = Path(os.environ.get("BUILD", "build")).resolve()
MAIN = Path("src/cli/main.c")
SANITIZED = ["-O1", "-fsanitize=address"]
SOURCES = [path for top in ("src", "proofs_checks", "figures", "tests")
           for path in sorted(Path(top).rglob("*.c"))
           if (BUILD / "obj" / path.with_suffix(".o")).exists()]


def from_make(name):
    return shlex.split(os.environ[name])


@functools.cache
def words_in(path):
    return set(re.findall(r"\w+", code_of(path, path.read_text())))


def includers(header):
    return [path for path in SOURCES
            if str(header) in (BUILD / "obj" / path.with_suffix(".d")).read_text().split()]


def inline_functions(header):
    """The name, the span and the words of each."""
    code = code_of(header, header.read_text())
    return [(found[1], range(*found.span()), set(re.findall(r"\w+", found[2])))
            for found in re.finditer(r"(\w+)\([^;{}]*\)\n(\{.*?\n\})", code, re.S)]


def affected_sources(mutant):
    """For a change in a header's function, just the files that call it, however indirectly."""
    if mutant.path.suffix != ".h":
        return [mutant.path] if mutant.path.suffix == ".c" else []
    names = {name for name, span, _ in inline_functions(mutant.path) if mutant.start in span}
    everywhere = [function for top in ("src", "proofs_checks", "figures", "tests")
                  for header in Path(top).rglob("*.h") for function in inline_functions(header)]
    while callers := {name for name, _, words in everywhere if words & names} - names:
        names |= callers
    return [path for path in includers(mutant.path) if not names or words_in(path) & names]


class Variant:
    def __init__(self, folder, mutant=None):
        self.folder, self.objects = folder, {}
        shutil.rmtree(folder, ignore_errors=True)
        # Programs find their data at ../share.
        (folder / "share/mcsa").mkdir(parents=True)
        for name in "chapters", "course", "figures":
            (folder / "share/mcsa" / name).symlink_to((BUILD / "share/mcsa" / name).resolve())
        (folder / "bin").mkdir()
        if mutant and mutant.path.suffix == ".gp":
            (folder / "share/mcsa/figures").unlink()
            shutil.copytree("figures", folder / "share/mcsa/figures")
            (folder / "share/mcsa" / mutant.path).write_text(mutant.text)
        elif mutant:
            (folder / mutant.path).parent.mkdir(parents=True)
            (folder / mutant.path).write_text(f'#line 1 "{mutant.path}"\n{mutant.text}')

    def compile(self, source, flags):
        """Return the object file, or raise CalledProcessError."""
        output = self.folder / "obj" / source.with_suffix(".o")
        output.parent.mkdir(parents=True, exist_ok=True)
        changed = self.folder / source
        subprocess.run([*from_make("COMPILE"), f"-iquote{self.folder}/src",
                        f"-iquote{self.folder}", "-UMCSA_DISPATCH", "-DMCSA_DISPATCH=0", "-g0",
                        *flags, "-c", changed if changed.exists() else source, "-o", output],
                       check=True, capture_output=True)
        return output

    def replace(self, source, *flags):
        self.objects[source] = self.compile(source, [*SANITIZED, *flags])

    def program(self, main):
        """Objects come before the archives, and so take the place of their members."""
        program = self.folder / "bin" / "-".join(main.with_suffix("").parts)
        if not program.exists():
            others = [path for source, path in self.objects.items()
                      if source not in (main, MAIN) and source.parts[0] != "tests"]
            support = from_make("TEST_SUPPORT") if main.parts[0] == "tests" else []
            subprocess.run([*from_make("LINK"), "-fsanitize=address", "--coverage", "-o", program,
                            self.objects.get(main, BUILD / "obj" / main.with_suffix(".o")),
                            *others, *support, *from_make("LIBRARIES")], check=True)
        return program


def run(command, environment, seconds):
    """Return whether it passed, and its processor time. A busy machine does not shorten its limit,
    but for a much longer one on the clock."""
    limits = f'ulimit -c 0; ulimit -t {seconds:.0f}; exec "$@"'
    child = subprocess.Popen(["sh", "-c", limits, "sh", *command], env=environment,
                             stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                             stderr=subprocess.DEVNULL, start_new_session=True)
    clock = threading.Timer(30 * seconds, os.killpg, [child.pid, signal.SIGKILL])
    clock.start()
    _, child.returncode, usage = os.wait4(child.pid, 0)
    clock.cancel()
    return child.returncode == 0, usage.ru_utime + usage.ru_stime
