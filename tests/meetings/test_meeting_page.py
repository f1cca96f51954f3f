import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from notes_connector.meetings.meetings import Meetings
from tests.doors.browser import browser, open_page
from tests.doors.harness import TOM, start_doors

__all__ = ["browser", "open_page", "start_doors"]


@pytest.fixture
def tom(write):
    return write("People/Tom.md", TOM)


def test_a_guest_suggests_and_the_owner_accepts_and_withdraws(vault, tom, start_doors, open_page):
    doors = start_doors()
    meetings = Meetings(doors.pipeline)
    with meetings.attending():
        meetings.begin_listening(meeting := meetings.start("Planning", live=True))
        page = open_page(doors)
        page.get_by_text("Listening: Planning").click()
        page.get_by_label("Follower’s name").fill("Ines")
        page.get_by_role("button", name="Make a link").click()
        expect(page.get_by_text("Hasn’t opened the link")).to_be_visible()
        guest = page.context.browser.new_page()
        guest.goto(page.get_by_label("Their link").input_value())
        meetings.hear(meeting, 0, "What food does Tom like?")
        meetings.hear(meeting, 5, "Tom really likes sushi.")
        guest.get_by_role("button", name="Suggest").click()
        expect(page.get_by_text("Suggested by Ines")).to_be_visible()
        expect(page.get_by_text("Following", exact=True)).to_be_visible()
        assert "Olives" in page.content()
        assert "Olives" not in guest.content()
        assert "Sushi" not in tom.read_text()
        page.get_by_role("button", name="Accept").click()
        expect(page.get_by_text("Added “Sushi”").last).to_be_visible()
        page.get_by_role("button", name="Withdraw").click()
        expect(guest.get_by_text("This link no longer works.")).to_be_visible()
        expect(guest.get_by_text("Latest words")).to_be_hidden()
        guest.close()
        page.get_by_role("button", name="End the meeting").click()
        expect(page.get_by_text("Writing the meeting’s note")).to_be_visible()
    expect(page.get_by_role("link", name="Planning.md")).to_be_visible()
    assert "Sushi (suggested by Ines)" in next(vault.glob("Meetings/*.md")).read_text()


def test_a_prompt_that_nobody_answers_holds_up_nothing(tmp_path, vault, start_doors, open_page):
    (tmp_path / "Monday.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:03.000\nWe need to order more paper.\n")
    page = open_page(start_doors())
    page.get_by_role("link", name="Meeting").click()
    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "pi", "meeting", tmp_path / "Monday.vtt", "--vault", vault]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, text=True) as waiting:
        try:
            next(row for row in waiting.stdout if row.startswith("[task]"))
            expect(page.get_by_role("link", name="Monday.md")).to_be_visible()
            page.get_by_role("button", name="Accept").click()
            expect(page.get_by_role("button", name="Accept")).to_be_hidden()
            os.write(keyboard, b"y\n")
            assert waiting.wait(60) == 0
        finally:
            waiting.kill()
            os.close(keyboard)
            os.close(terminal)
    assert (vault / "Inbox.md").read_text().count("Order more paper") == 1
    assert "## Accepted\n- Order more paper\n" in next(vault.glob("Meetings/*.md")).read_text()


def test_strangers_get_nothing_of_a_meeting(tom, start_doors):
    doors = start_doors()
    Meetings(doors.pipeline).start(live=True)
    headers = {"X-In-My-Notes": "page", "Authorization": "Bearer a-guess"}
    for path in ("meeting", "follow"):
        assert doors.client.get(f"{doors.url}/api/{path}", headers=headers).status_code == 401
