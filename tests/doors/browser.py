"""Headless Chromium, for tests of the page."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from notes_connector.config.home import Home
from webhook.access.login import Login

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
NO_LOOKUPS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium isn't installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=[*OFFLINE, NO_LOOKUPS])
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """open_page(doors) gives a signed-in page. An uncaught error, or a request to another host, fails the test."""
    contexts, problems = [], []

    def open_one(doors, *, signed_in=True, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error))
        url = doors.url  # which is gone once a test stops the doors
        page.on("request", lambda request: url in request.url or problems.append(request.url))
        login = Login(Home.find())
        if signed_in and not login.exists():
            login.reset()
        page.goto(f"{doors.url}/#ticket={login.new_ticket()}" if signed_in else doors.url)
        expect(page.get_by_role("navigation") if signed_in else page.locator("form")).to_be_visible()
        return page

    yield open_one
    for context in contexts:
        context.close()
    assert not problems
