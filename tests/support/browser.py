"""Headless Chromium, through its debugging pipe, and headless Firefox, through Marionette."""
import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
         "--disable-smooth-scrolling", "--remote-debugging-pipe"]
# Any free port, no look-ups of other hosts, and scrolling that is done when it is asked for.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "general.smoothScroll": False}
# Each key's code in Chromium, and its character in WebDriver.
KEYS = {"Tab": (9, "\ue004"), "Enter": (13, "\ue006"), "Escape": (27, "\ue00c"),
        "PageDown": (34, "\ue00f"), "End": (35, "\ue010"), "Home": (36, "\ue011"),
        "ArrowLeft": (37, "\ue012"), "ArrowRight": (39, "\ue014")}


class Chromium:
    """One tab. self.events holds what the browser has reported since the page was opened."""

    def __init__(self):
        if not shutil.which("chromium"):
            raise unittest.SkipTest("there is no chromium on PATH")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = FLAGS + [f"--user-data-dir={self.profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec timeout 600 chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1',
             "sh", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime"):
            self.call(f"{domain}.enable")

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.communicate()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1(1 << 20)
            assert more, "Chromium stopped"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            pass
        assert "result" in answer, answer
        return answer["result"]

    def reported(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def resize(self, width, height=900):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, colour_scheme):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": colour_scheme}])

    def press(self, key):
        """A key of KEYS, or a character."""
        code, text = (KEYS[key][0], "\r" * (key == "Enter")) if key in KEYS else (0, key)
        for event in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=event, key=key, windowsVirtualKeyCode=code,
                      text=text)

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.reported("Page.loadEventFired"):
            self.receive()
        self.value("document.fonts.ready")

    def value(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def pdf(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])


class Firefox:
    """One tab, which opens, resizes, takes keys and evaluates as Chromium's does."""

    def __init__(self):
        if not shutil.which("firefox-esr"):
            raise unittest.SkipTest("there is no firefox-esr on PATH")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self.profile.name)
        (folder / "user.js").write_text("".join(
            f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            ["timeout", "600", "firefox-esr", "--headless", "--marionette", "--no-remote",
             "--profile", folder, "about:blank"], env=dict(os.environ, HOME=str(folder)),
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        port = folder / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            assert self.process.poll() is None, "Firefox stopped"
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()  # its greeting
        self.call("WebDriver:NewSession", timeouts={"script": 600_000})

    def close(self):
        self.call("Marionette:Quit")
        self.stream.close()
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        """A message is its length, a colon, and JSON."""
        length = b""
        while (digit := self.stream.read(1)) != b":":
            assert digit, "Firefox stopped"
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **params):
        message = json.dumps([0, 1, command, params]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def resize(self, width, height=900):
        self.call("WebDriver:SetWindowRect", width=width, height=height)

    def press(self, key):
        value = KEYS[key][1] if key in KEYS else key
        strokes = [{"type": event, "value": value} for event in ("keyDown", "keyUp")]
        self.call("WebDriver:PerformActions",
                  actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def open(self, path):
        self.call("WebDriver:Navigate", url=path.as_uri())
        self.value("document.fonts.ready.then(() => 0)")

    def value(self, script):
        return self.call("WebDriver:ExecuteScript", script="return eval(arguments[0])",
                         args=[script])["value"]
