"""Imports a student's files and notebooks one top-level statement at a time. A statement that
fails, exits, waits for the keyboard or runs on is skipped, so that the functions still load."""
from __future__ import annotations

import __future__
import ast
import io
import os
import signal
import sys
import time
from contextlib import suppress
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from itertools import takewhile
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable, Iterator

PLOTTING = {"matplotlib", "mpl_toolkits", "seaborn", "plotly", "IPython", "tqdm"}
WRAPPERS = {"time", "capture", "prun"}  # magics that run their code as if they were not there
# Seconds of processor time: for all the experiments at the top level, and for each one after that.
PATIENCE, LEAST_PATIENCE = 2.0, 0.05

skipped: list[str] = []


class TooSlow(BaseException):
    """Not an Exception, so that `except Exception` lets it by."""


def parse(text: str, path: str) -> list[ast.stmt]:
    """What is not Python may be for IPython."""
    try:
        return ast.parse(text, path).body
    except SyntaxError:
        if not transformer():
            raise
    blank_lines = text[:len(text) - len(text.lstrip())].count("\n")  # which IPython drops
    return ast.parse("\n" * blank_lines + transformer().transform_cell(text), path).body


@cache
def transformer() -> Any:
    """IPython's own, or None. The package's __init__.py, which starts all the rest and takes a
    third of a second, is not run. The solution still finds only a blank under that name."""
    package = PathFinder.find_spec("IPython")
    if not package:
        return None

    def take_package() -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules)
                if name.split(".")[0] == "IPython"}
    blanks = take_package()
    PLOTTING.remove("IPython")
    sys.modules["IPython"] = import_module("importlib.util").module_from_spec(package)
    try:
        return import_module("IPython.core.inputtransformer2").TransformerManager()
    finally:
        PLOTTING.add("IPython")
        take_package()
        sys.modules.update(blanks)


def is_not_misplaced_magic(statement: ast.stmt) -> bool:
    """A %%magic below a cell's first line stops the cell in Jupyter. Colab obeys it."""
    call = getattr(statement, "value", None)
    if not (isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "run_line_magic"):
        return True
    name = str(getattr(call.args[0], "value", "")) if call.args else ""
    return not name.startswith("%") or name[1:] in WRAPPERS


def statements_of(path: str) -> Iterator[ast.stmt]:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        text = file.read()
    if not path.endswith(".ipynb"):
        yield from parse(text, path)
        return
    import json
    for number, cell in enumerate(json.loads(text)["cells"], 1):
        try:
            if cell["cell_type"] == "code":
                yield from takewhile(is_not_misplaced_magic, parse("".join(cell["source"]), path))
        except SyntaxError as error:
            skipped.append(f"cell {number} (SyntaxError: {error.msg})")


def unwritten_name(statement: ast.stmt) -> str:
    """That of the function, if it is defined as the starter code has it."""
    if not isinstance(statement, ast.FunctionDef):
        return ""
    *opening, last = statement.body
    gives_up = getattr(getattr(last, "exc", None), "id", "") == "NotImplementedError"
    has_code = any(not isinstance(part, ast.Expr) for part in opening)
    return statement.name if gives_up and not has_code else ""


def one_import_each(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """So that a missing package does not cost the others on its line."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), statement)
                        for name in statement.names)
        else:
            yield statement


def interrupt(*_: Any) -> None:
    raise TooSlow("keep experiments under if __name__ == '__main__'")


def set_timer(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, interrupt)
        signal.setitimer(signal.ITIMER_PROF, seconds, LEAST_PATIENCE)


class Blank(ModuleType):
    """Stands in for a plotting package and all that it holds: anything may be done to it."""
    __path__: list[str] = []
    __all__: list[str] = []

    def __getattr__(self, name: str) -> Blank:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> Blank:
        return self

    __getitem__ = __setitem__ = __enter__ = __call__

    def __exit__(self, *_: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Blank]:
        return iter([self, self])  # figure, axes = subplots()


class Progress(Blank):
    """Stands in for tqdm. Its bars show nothing, and pass on the items that they were given."""
    shown: Any = ()

    def __getattr__(self, name: str) -> Any:
        if name == "trange":
            return lambda *limits, **_: self(range(*limits))
        return super().__getattr__(name)

    def __call__(self, iterable: Any = (), *_: Any, **__: Any) -> Progress:
        bar = Progress(self.__name__)
        bar.shown = iterable
        return bar

    def __iter__(self) -> Iterator[Any]:
        return iter(self.shown)


class Shell(Blank):
    """Runs a module's statements, and stands in for IPython's shell there. A magic does nothing
    unless it would define something."""

    def __init__(self, module: ModuleType, path: str) -> None:
        super().__init__("shell")
        self.scope, self.path = module.__dict__, path
        self.flags, self.patience = 0, PATIENCE
        self.scope.update(get_ipython=lambda: self, display=Blank("display"))
        self.unwritten: dict[str, Any] = {}
        self.saved_solution = ""  # what %%writefile last put in solution.py

    def run(self, statements: Iterable[ast.stmt]) -> None:
        set_timer(0)
        for statement in list(one_import_each(statements)):
            blank_name = unwritten_name(statement)
            if blank_name in self.scope:  # starter code that was left below the student's own
                continue
            is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
            began, patience = time.process_time(), self.patience
            try:
                try:
                    code = compile(ast.Module([statement], []), self.path, "exec", self.flags, True)
                    self.flags |= code.co_flags & __future__.annotations.compiler_flag
                    set_timer(0 if is_import else max(patience, LEAST_PATIENCE))
                    exec(code, self.scope)
                finally:
                    set_timer(0)
            except (Exception, SystemExit, TooSlow) as error:
                skipped.append(f"line {statement.lineno} ({type(error).__name__}: {error})")
            self.unwritten[blank_name] = self.scope.get(blank_name)
            if not is_import and self.patience == patience:  # else a magic has counted its own
                self.patience -= time.process_time() - began

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in WRAPPERS:
            set_timer(0)
            self.run(parse(cell, self.path))
        elif name == "writefile" and line.strip() == "solution.py":
            self.saved_solution = cell
        elif name == "writefile":
            with open(line.strip(), "x", encoding="utf-8") as file:  # for a later cell to import
                file.write(cell)
            invalidate_caches()

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "run":
            path = next(word for word in line.split() if not word.startswith("-"))
            return self.run(statements_of(path if "." in path else path + ".py"))
        statements = parse(line, self.path) if name in WRAPPERS else []
        if len(statements) == 1 and isinstance(statements[0], ast.Expr):
            return eval(line, self.scope, sys._getframe(1).f_locals)
        return self.run(statements)


class ForgivingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        """A solution.py that a notebook saves supplies what its cells lack or leave unwritten."""
        shell = Shell(module, self.path)
        shell.run(statements_of(self.path))
        saved = ModuleType(module.__name__)
        with suppress(SyntaxError):
            Shell(saved, self.path).run(parse(shell.saved_solution, self.path))
        for name, value in vars(saved).items():
            if shell.scope.get(name) is shell.unwritten.get(name):
                shell.scope[name] = value


class NoPlots(SourceFileLoader):
    def find_spec(self, fullname: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname.split(".")[0] in PLOTTING else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return (Progress if spec.name.startswith("tqdm") else Blank)(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def load(path: str) -> ModuleType:
    """Imports the file or notebook as `solution`. It may import others from the working folder."""
    folder = os.getcwd()
    sys.dont_write_bytecode = True
    sys.stdin = io.StringIO()
    sys.meta_path.insert(0, NoPlots("", ""))
    sys.path.insert(0, folder)
    sys.path_importer_cache[folder] = FileFinder(folder, (ForgivingLoader, [".py", ".ipynb"]))
    module = sys.modules["solution"] = ModuleType("solution")
    module.__file__ = os.path.abspath(path)
    ForgivingLoader("solution", module.__file__).exec_module(module)
    return module
