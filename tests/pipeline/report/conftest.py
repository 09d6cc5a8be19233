import json
import os
import shutil

import pytest
from selenium import webdriver

from keybeam.pipeline.cli import main

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--window-size=1280,900",
]


@pytest.fixture(scope="session")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not installed; run .ci/install-servers")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    # Given the driver's path, Selenium looks for nothing on the network.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def run_folder(tmp_path):
    """Writes records, and rejects, where a run would."""

    def write(records, rejects=()):
        for folder, lines in ((tmp_path / "out", records), (tmp_path / "out/rejected", rejects)):
            folder.mkdir(exist_ok=True)
            with (folder / "part-00000.jsonl").open("w") as file:
                file.writelines(json.dumps(line) + "\n" for line in lines)
        return tmp_path / "out"

    return write


class Page:
    def __init__(self, browser):
        self.browser = browser

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        """Of the elements that are visible."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter(each => each.checkVisibility()).map(each => each.innerText)"""
        return [" ".join(text.split()) for text in self.browser.execute_script(script, selector)]

    def figures(self, section):
        return dict(zip(self.texts(f"{section} dt"), self.texts(f"{section} dd"), strict=True))

    def click(self, selector, text):
        element = next(each for each in self.all(selector) if each.text.startswith(text))
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()


@pytest.fixture
def show(browser, tmp_path):
    """Runs `keybeam report` and opens the page, which may log no error."""

    def show(folder, *options):
        path = tmp_path / "report.html"
        assert main(["report", "--input", str(folder), "--output", str(path), *options]) == 0
        browser.get(path.as_uri())
        return Page(browser)

    yield show
    assert browser.get_log("browser") == []
