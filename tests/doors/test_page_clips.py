import httpx
from playwright.sync_api import expect

from tests.actions.films import make_clip


def test_the_page_plays_an_edited_clip_for_the_owner_alone(doors, open_page, vault):
    make_clip(vault / "party.mp4", 3)
    page = open_page(doors)
    page.get_by_label("Message").fill("keep the first two seconds of the party video")
    page.keyboard.press("Enter")
    video = page.locator(".answer video")
    expect(video).to_have_js_property("videoWidth", 256)
    assert round(video.evaluate("video => video.duration")) == 2
    assert httpx.get(video.evaluate("video => video.src"), trust_env=False).status_code == 401
    page.get_by_role("button", name="Undo").click()
    expect(video).to_have_count(0)
