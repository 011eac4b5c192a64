"""Headless Chromium, offline. A script error, a file that fails to load or a use of the network fails the test."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import cases
from writerid.collection.intake import Intake
from writerid.collection.store import Store
from writerid.methods.model_file import load_method
from writerid.pages.scans import scan_of_image


@pytest.fixture(scope="session")
def encoded(tmp_path_factory):
    model = load_method()
    scans = [scan_of_image(f"{n}.png", "", cases.page(n // 2, n % 2, lines=3)) for n in range(5)]
    return model, Intake(model, 1, Store.open(tmp_path_factory.mktemp("store"), model)).encode(scans)


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1440, "height": 1000}, offline=True)
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or faults.append(sent.url))
    yield tab
    context.close()
    assert not faults
