"""Plant each bug in a copy of the tree, and require verify to exit 1: mutants.py BUILD SEED GLOB"""
import fnmatch
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from bugs import BUGS


def copy_tree(build):
    """With its object files and their dates, so that only a changed file is compiled again."""
    tree = build / "mutants"
    shutil.rmtree(tree, ignore_errors=True)
    for folder in ["src", "proofs_checks", "figures", "chapters"]:
        shutil.copytree(folder, tree / folder)
    for folder in ["obj", "stamps", "found"]:
        shutil.copytree(build / folder, tree / "build" / folder)
    shutil.copy2("Makefile", tree)
    return tree


def objections(tree, seed):
    """The claims that do not get their recorded verdicts."""
    environment = {name: value for name, value in os.environ.items() if "MAKE" not in name}
    built = subprocess.run(["make", "program", "BUILD=build"], cwd=tree, env=environment,
                           text=True, capture_output=True)
    done = built.returncode or subprocess.run(["build/mcsa", "verify", "--json", "--seed", seed],
                                              cwd=tree, stdout=subprocess.PIPE)
    if built.returncode or done.returncode not in (0, 1):
        sys.exit(f"the copy in {tree} did not build, or verify gave no verdicts\n{built.stderr}")
    claims = json.loads(done.stdout)["claims"]
    return [c["id"] for c in claims if c["verdict"] != c["recorded"]] if done.returncode else []


def objections_to(bug, tree, seed):
    path = tree / "src" / bug.file
    sound = path.read_text()
    if bug.sound not in sound:
        sys.exit(f"{bug.name}: its text is no longer in {bug.file}")
    path.write_text(sound.replace(bug.sound, bug.broken))
    found = objections(tree, seed)
    path.write_text(sound)
    return found


def main(build, seed, pattern):
    tree = copy_tree(Path(build))
    if objections(tree, seed):
        sys.exit("verify fails before any bug is planted")
    chosen = [bug for bug in BUGS if fnmatch.fnmatch(bug.name, pattern or "*")]
    survivors = 0
    for bug in chosen:
        found = objections_to(bug, tree, seed)
        survivors += not found
        caught = f"caught by {found[0]}" + (f" and {len(found) - 1} more" if found[1:] else "") \
            if found else "SURVIVED"
        print(f"{bug.name:44}{caught}", flush=True)
    print(f"{len(chosen) - survivors} of {len(chosen)} planted bugs were caught")
    return 1 if survivors or not chosen else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
