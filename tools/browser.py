"""The system's browsers without a window, for the report's tests, its benchmark and its picture."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

_CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars"
)


def _program(*names: str) -> str:
    """Both a browser and its driver are named, so that Selenium downloads neither."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise FileNotFoundError(f"{names[0]} must be on the PATH.")


class _ShowsReports(webdriver.Remote):
    def errors(self) -> list:
        """Return the errors of the page since the last call."""
        raise NotImplementedError

    def wait(self, is_done: Callable[[], object]) -> None:
        """An error of the page ends the wait."""

        def check(_: object) -> object:
            if errors := self.errors():
                raise RuntimeError(errors)
            return is_done()

        WebDriverWait(self, 60, poll_frequency=0.02).until(check)

    def wait_until_built(self) -> None:
        self.wait(lambda: self.execute_script("return document.body.classList.contains('ready')"))

    def show(self, report: Path | str) -> None:
        """Open a file or an address anew, and wait until the scripts have built the page."""
        self.get("about:blank")
        self.get(report if isinstance(report, str) else report.resolve().as_uri())
        self.wait_until_built()


class Chromium(webdriver.Chrome, _ShowsReports):
    def __init__(self, downloads: Path | None = None) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = _program("chromium", "google-chrome")
        options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in _CHROMIUM_FLAGS.split() + ["--no-sandbox"] * is_root:
            options.add_argument(flag)
        super().__init__(options, webdriver.ChromeService(_program("chromedriver")))
        if downloads:
            behaviour = {"behavior": "allow", "downloadPath": str(downloads)}
            self.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)

    def errors(self) -> list:
        return self.get_log("browser")

    def resize(self, width: int, height: int, scale: float = 1) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


class Firefox(webdriver.Firefox, _ShowsReports):
    def __init__(self, downloads: Path) -> None:
        options = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox-esr", "firefox")
        options.add_argument("-headless")
        options.enable_bidi = True
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        super().__init__(options, webdriver.FirefoxService(_program("geckodriver")))
        self._errors: list = []
        self.script.add_javascript_error_handler(self._errors.append)

    def errors(self) -> list:
        return [self._errors.pop(0) for _ in range(len(self._errors))]

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height}
        self.browsing_context.set_viewport(context=self.current_window_handle, viewport=size)
