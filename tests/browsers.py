"""Chromium, for the tests of our pages."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}


@contextmanager
def chromium_page(server=None):
    """A page that must raise no error or dialog, and ask nothing of anyone but its `server`."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no `chromium` on the PATH")
    troubles = []

    def note_request(request):
        if not (request.is_navigation_request() or (server and request.url.startswith(server))):
            troubles.append(request.url)

    def note_message(message):
        if "responded with a status of 4" not in message.text:  # a page shows such an error itself
            troubles.append(message.text)

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
        page.on("dialog", lambda dialog: troubles.append(dialog))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", note_message)
        page.on("request", note_request)
        yield page
    assert not troubles


def said(place, selector):
    return place.locator(selector).all_text_contents()


def off_the_edge(page):
    """The elements that reach beyond the window's right side."""
    return page.evaluate(
        """[...document.querySelectorAll("body *")]
            .filter((element) => element.getBoundingClientRect().right > document.documentElement.clientWidth)
            .map((element) => element.outerHTML.slice(0, 80))"""
    )
