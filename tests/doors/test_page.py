import re

from playwright.sync_api import expect

from notes_connector.config.home import Home
from notes_connector.core.messages import Command, Notice
from tests.doors.harness import TOM
from webhook.access.login import Login
from webhook.tasker import write_task

PHONE = {"viewport": {"width": 360, "height": 740}}


def go_to(page, tab):
    page.get_by_role("navigation").get_by_role("link", name=tab).click()
    return page.get_by_role("region", name=tab)


def test_signing_in_chatting_and_undoing_by_keyboard_alone(doors, open_page, tom):
    password = Login(Home.find()).reset()
    page = open_page(doors, signed_in=False)
    page.keyboard.type("wrong\n")
    expect(page.get_by_role("alert")).to_have_text("That isn't the password.")
    page.keyboard.press("Control+A")
    page.keyboard.type(f"{password}\n")
    expect(page.get_by_label("Message")).to_be_focused()
    page.keyboard.type("Tom likes figs\n")
    expect(page.locator(".answer .place")).to_have_attribute("href", re.compile("^obsidian://.*Tom$"))
    assert "Figs" in tom.read_text()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".exchange.reversed")).to_be_visible()
    assert tom.read_text() == TOM
    go_to(page, "Status").get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_the_feed_is_live_and_moves_a_bullet(doors, open_page, tom):
    page = open_page(doors)
    feed = go_to(page, "Activity")
    doors.post("Tom likes figs")
    feed.get_by_role("button", name="Move").click()
    page.get_by_role("dialog").get_by_role("button", name="Gift Ideas").click()
    expect(page.get_by_role("status")).to_contain_text("Moved")
    assert tom.read_text() == TOM + "- Figs\n"


def test_the_inbox_is_emptied_by_taps(doors, open_page, write, tom, daniels):
    inbox = write("Inbox.md", "- Tom's bike is in our shed\n- A pond\n- Junk\n")
    garden = write("Garden.md", "# Ideas\n")
    doors.post("Daniel likes figs")
    page = open_page(doors, **PHONE)
    panel = go_to(page, "Inbox")
    expect(panel.get_by_role("listitem")).to_have_count(4)
    panel.get_by_role("button", name="Daniel Moss").click()
    panel.get_by_role("button", name="File in Tom").click()
    panel.get_by_role("listitem").filter(has_text="Junk").get_by_role("button", name="Discard").click()
    expect(panel.get_by_role("listitem")).to_have_count(1)
    panel.get_by_role("button", name="Choose a place").click()
    page.get_by_role("searchbox").fill("gard")
    page.keyboard.press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="Ideas").click()
    expect(panel.get_by_text("All filed")).to_be_visible()
    assert "Figs" in daniels[1].read_text()
    assert "# Important Details\n- Tom's bike is in our shed\n" in tom.read_text()
    assert (garden.read_text(), inbox.read_text().strip()) == ("# Ideas\n- A pond\n", "")


def test_markup_in_a_note_stays_text_and_nothing_overflows_a_phone(doors, open_page, write):
    markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
    escaped = markup.replace("<", "\\<")
    write("People/Zoë.md", f"---\nmotto: '{markup}'\n---\n# {escaped}\n- {escaped}\n- {'long' * 100}\n\n{markup}\n")
    doors.pipeline.handle(Command(text=markup, quoted=True))
    page = open_page(doors, **PHONE)
    go_to(page, "People").get_by_role("searchbox").fill("zoe")
    page.get_by_role("link", name="Zoë").click()
    expect(page.get_by_role("link", name="Open in Obsidian")).to_have_attribute("href", re.compile("Zo%C3%AB$"))
    for tab in (None, "Activity", "Inbox"):
        panel = go_to(page, tab) if tab else page.get_by_role("article")
        expect(panel).to_contain_text(markup)
        assert panel.evaluate("panel => panel.scrollWidth <= innerWidth")
    assert page.locator("main img, main script").count() == 0
    assert "TrustedHTML" in page.evaluate(
        "() => { try { document.body.innerHTML = 'x' } catch (e) { return e.message } }"
    )


def test_a_notice_is_claimed_only_while_somebody_is_looking(doors, open_page):
    doors.outbox.put(Notice(key="1", text="Renew the passport", kind="reminder", private=True))
    page = open_page(doors)
    claims = []
    page.on("request", lambda request: "notices" in request.url and claims.append(request))
    for _ in range(2):
        page.wait_for_event("response", lambda response: response.url.endswith("/now"))
    assert claims == []
    page.mouse.move(300, 300)
    with page.expect_response("**/notices/seen"):
        expect(page.get_by_role("log")).to_contain_text("Renew the passport")
    assert doors.pipeline.workspace.journal.database.read("SELECT 1 FROM outbox WHERE notice IS NOT NULL") == []


def test_a_message_whose_reply_is_lost_is_kept_and_filed_once(doors, open_page):
    page = open_page(doors)
    page.route("**/api/commands", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.type("Tom likes figs\n")
    expect(page.get_by_role("status")).to_contain_text("still in the box")
    expect(page.get_by_label("Message")).to_have_value("Tom likes figs")
    with page.expect_response("**/api/commands"):
        page.keyboard.press("Enter")
    assert len(doors.commands()) == 1


def test_status_shows_a_door_that_is_down_and_offers_the_tasker_task(start_doors, open_page):
    task = write_task(Home.find(), "https://notes.example", "token")
    page = open_page(start_doors({"wyoming.enabled": True}), color_scheme="dark")
    panel = go_to(page, "Status")
    expect(panel.get_by_role("listitem").filter(has_text="Home Assistant")).to_contain_text("wyoming.allowed")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(24, 26, 25)"
    with page.expect_download() as download:
        panel.get_by_role("button", name="Download the Tasker task").click()
    assert (download.value.suggested_filename, download.value.path().read_text()) == (task.name, task.read_text())
