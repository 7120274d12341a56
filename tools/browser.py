"""The system's Chromium without a window, for the report's tests, its benchmark and its picture."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
DRIVER = shutil.which("chromedriver")
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars"
)


def start() -> Chrome:
    """Both programs are named, so that Selenium downloads neither."""
    if not (CHROMIUM and DRIVER):
        raise FileNotFoundError("Chromium and chromedriver must be on the PATH.")
    options = ChromeOptions()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in _FLAGS.split() + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    return Chrome(options, ChromeService(DRIVER))


def resize(browser: Chrome, width: int, height: int, scale: float = 1) -> None:
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def wait(browser: Chrome, is_done: Callable[[], object]) -> None:
    """An error or a warning of the page ends the wait."""

    def check(_: Chrome) -> object:
        if errors := browser.get_log("browser"):
            raise RuntimeError(errors)
        return is_done()

    WebDriverWait(browser, 60, poll_frequency=0.02).until(check)


def show(browser: Chrome, report: Path) -> None:
    """Open a report, and wait until its scripts have built it."""
    browser.get(report.resolve().as_uri())
    wait(browser, lambda: browser.execute_script("return document.body.classList.contains('ready')"))
