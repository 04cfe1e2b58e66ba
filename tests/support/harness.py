"""What every test of the command line needs."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MCSA = os.environ.get("MCSA", str(ROOT / "build" / "mcsa"))
DATA = Path(os.environ.get("SHARED", "/nonexistent")).resolve() / "data"
needs_outside_data = unittest.skipUnless(DATA.is_dir(), "SHARED does not name the outside data")
SANITIZED = "ASAN_OPTIONS" in os.environ
needs_own_allocator = unittest.skipIf(SANITIZED, "the sanitizer replaces malloc")


class CommandTest(unittest.TestCase):
    """Runs mcsa inside a scratch folder, self.folder."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def mcsa(self, *arguments, status=0, **options):
        done = subprocess.run([MCSA, *map(str, arguments)], cwd=self.folder, text=True,
                              capture_output=True, **options)
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stdout}{done.stderr}")
        return done

    def json(self, *arguments, **options):
        return json.loads(self.mcsa(*arguments, "--json", **options).stdout)

    def refused(self, *arguments, naming, **options):
        """Assert exit 2, with a message that holds each of the given phrases."""
        message = self.mcsa(*arguments, status=2, **options).stderr
        for phrase in [naming] if isinstance(naming, str) else naming:
            self.assertIn(phrase, message)
