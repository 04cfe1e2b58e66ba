"""The Python half of `mcsa assignment` and `mcsa grade`, which course/python.c starts.

A request is one line of JSON, then the bytes of any programs' outputs. Each reply is JSON. A
student's code never runs here, and the expected answers never leave.
"""
from __future__ import annotations

import json
import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .assignment import Assignment, BadAssignment
from .grading.marking import Paper
from .handout import starter
from .support import repeatable, runner

Json = dict[str, Any]


def require_ipython(folder: Path) -> None:
    """A missing tool is not the student's fault."""
    script = folder / "solution.py"
    if not find_spec("IPython") and (
            (folder / "solution.ipynb").exists()
            or script.exists() and re.search(rb"(?m)^[ \t]*[%!][%a-z]", script.read_bytes())):
        raise BadAssignment("notebooks and their magics need IPython. Install it with: "
                            "sudo apt-get install python3-ipython")


class Server:
    """Answers the requests about one assignment. Each public method is an action."""

    def __init__(self, request: Json) -> None:
        repeatable.install(request["folder"])
        names = [row["function"] for row in request["rubric"] if not row["by_teacher"]]
        self.assignment = Assignment(Path(request["folder"]), names)
        self.papers: list[Paper] = []

    def pose(self, request: Json) -> Json:
        """Puts the runner beside a submission, and gives the calls for each function."""
        functions, out = self.assignment.functions, Path(request["out"])
        require_ipython(out)
        files = starter.support_files(request["language"], functions, False)
        starter.save_files(out, files)
        starter.save_bytecode(out, files)
        self.papers = [Paper(self.assignment, function, request["student"], request["secret"])
                       for function in functions]
        return {"calls": [paper.calls() for paper in self.papers]}

    def mark(self, request: Json) -> Json:
        """The outputs are the answers to the calls that were posed last."""
        return {"marks": [paper.mark_output(output.decode(errors="replace"))._asdict()
                          for paper, output in zip(self.papers, request["outputs"])]}

    def hand_out(self, request: Json) -> Json:
        from .handout import folder
        folders = {student: Path(path) for student, path in request["folders"].items()}
        folder.hand_out(self.assignment, request["title"], request["rubric"], request["language"],
                        folders)
        return {}

    def test(self, request: Json) -> Json:
        from .grading.self_test import self_test
        from .handout import page
        page.render(self.assignment, request["title"], "python")
        return self_test(self.assignment, request["secret"])


def main() -> None:
    # The teacher's code, and any program that it starts, may print and ask for input.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    server = None
    for request in map(json.loads, requests):
        request["outputs"] = [requests.read(size) for size in request["sizes"]]
        folder = request["folder"]
        try:
            server = server or Server(request)
            reply = getattr(server, request["action"])(request)
        except BadAssignment as error:
            reply = {"error": str(error)}
        except OSError as error:
            reply = {"error": f"cannot use {error.filename}: {error.strerror}"}
        except Exception as error:
            reply = {"error": f"the assignment {folder} failed: {runner.describe(error, folder)}"}
        print(json.dumps(reply), end="", file=replies, flush=True)
