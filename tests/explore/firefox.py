"""Selenium for Firefox, without geckodriver, which Debian lacks.

Firefox has a WebDriver server of its own, Marionette, to which geckodriver only passes commands on.
They are those of the W3C standard under other names, each as `LENGTH:JSON` on a socket.
"""

import json
import socket
import subprocess
import time
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.remote.command import Command

COMMANDS = {
    Command.NEW_SESSION: "WebDriver:NewSession",
    Command.QUIT: "Marionette:Quit",
    Command.GET: "WebDriver:Navigate",
    Command.GO_BACK: "WebDriver:Back",
    Command.GO_FORWARD: "WebDriver:Forward",
    Command.REFRESH: "WebDriver:Refresh",
    Command.GET_CURRENT_URL: "WebDriver:GetCurrentURL",
    Command.GET_TITLE: "WebDriver:GetTitle",
    Command.CLICK_ELEMENT: "WebDriver:ElementClick",
    Command.W3C_ACTIONS: "WebDriver:PerformActions",
    Command.W3C_EXECUTE_SCRIPT: "WebDriver:ExecuteScript",
    Command.W3C_EXECUTE_SCRIPT_ASYNC: "WebDriver:ExecuteAsyncScript",
    Command.SET_WINDOW_RECT: "WebDriver:SetWindowRect",
    Command.SCREENSHOT: "WebDriver:TakeScreenshot",
}

PREFERENCES = {
    "marionette.port": 0,  # Any free one, which Firefox then writes into the profile.
    "devtools.console.stdout.content": True,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Marionette:
    """Starts Firefox, and is what Selenium calls a command executor."""

    def __init__(self, profile: Path):
        profile.mkdir()
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        self.log = profile / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile],
                stdout=log, stderr=log)
        port = profile / "MarionetteActivePort"
        while not (port.exists() and port.read_text()):
            if self.process.poll() is not None:
                raise WebDriverException(f"Firefox did not start:\n{self.log.read_text()}")
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()  # Its greeting.

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        if command == Command.NEW_SESSION:
            parameters = {}
        if command == Command.SCREENSHOT:
            parameters = {"full": False}
        message = json.dumps([0, 0, COMMANDS[command], parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise WebDriverException(f"{error['error']}: {error['message']}")
        return result if "value" in result else {"value": result}

    def close(self):
        self.stream.close()
        self.process.wait()


class Firefox(webdriver.Remote):
    def __init__(self, profile: Path):
        super().__init__(Marionette(profile), options=webdriver.FirefoxOptions())
        self.lines_read = 0

    def get_log(self, log_type):
        """The messages about pages since the last call. The rest are about Firefox itself."""
        lines = self.command_executor.log.read_text(errors="replace").splitlines()
        new, self.lines_read = lines[self.lines_read:], len(lines)
        return [line for line in new if line.startswith("JavaScript error") and "file://" in line]
