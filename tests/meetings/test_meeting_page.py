import pytest
from playwright.sync_api import expect

from notes_connector.meetings.meetings import Meetings
from tests.doors.browser import browser, open_page
from tests.doors.harness import TOM, start_doors

__all__ = ["browser", "open_page", "start_doors"]


@pytest.fixture
def tom(write):
    return write("People/Tom.md", TOM)


def test_the_owner_and_a_follower_each_decide_their_own_cards(vault, tom, start_doors, open_page):
    doors = start_doors()
    meetings = Meetings(doors.pipeline)
    meeting = meetings.start("Planning", live=True)
    page = open_page(doors)
    page.get_by_text("Listening: Planning").click()
    page.get_by_label("Follower’s name").fill("Ines")
    page.get_by_role("button", name="Make a link").click()
    expect(page.get_by_label("Their link")).to_be_visible()
    follower = page.context.browser.new_page()
    follower.goto(page.get_by_label("Their link").input_value())
    meetings.hear(meeting, 0, "Tom really likes sushi.")
    follower.get_by_role("button", name="Pass").click()
    expect(follower.get_by_text("Earlier suggestions")).to_be_visible()
    assert "Sushi" not in tom.read_text()
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_text("Added “Sushi”").last).to_be_visible()
    assert "Sushi" in tom.read_text()
    page.get_by_role("button", name="End the meeting").click()
    expect(follower.get_by_text("This meeting has ended.")).to_be_visible()
    follower.close()
    assert "## Accepted" in next(vault.glob("Meetings/*.md")).read_text()


def test_strangers_get_nothing_of_a_meeting(tom, start_doors):
    doors = start_doors()
    Meetings(doors.pipeline).start(live=True)
    headers = {"X-In-My-Notes": "page", "Authorization": "Bearer a-guess"}
    for path in ("meeting", "follow"):
        assert doors.client.get(f"{doors.url}/api/{path}", headers=headers).status_code == 401
