import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta

from playwright.sync_api import expect

from notes_connector.config.home import Home
from notes_connector.core.messages import Command, Notice
from notes_connector.meetings.meetings import Meetings
from pi.doctor.examine import examine, examine_running
from pi.upkeep.instance import sole_daemon
from tests.doors.harness import TOM, free_port
from webhook.access.login import Login
from webhook.page.page_requests import OWNER_ON_PAGE
from webhook.tasker import write_task

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def go_to(page, tab):
    page.get_by_role("navigation").get_by_role("link", name=tab).click()
    return page.get_by_role("region", name=tab)


def carry_out(doors, *plans, **fields):
    return doors.pipeline.handle(Command(plans=tuple({"type": "memory"} | plan for plan in plans), **fields))


def card_with(panel, words):
    return panel.get_by_role("listitem").filter(has_text=words)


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


def test_a_card_follows_its_fact_and_offers_every_thing_that_it_saved(doors, open_page, tom):
    page = open_page(doors)
    feed, dialog = go_to(page, "Activity"), page.get_by_role("dialog")
    things = ["Figs", "Dates", "Plums", "Pears", "Limes", "Kale", "Leeks"]
    carry_out(doors, *({"person": "Tom", "location": ["Likes", "Food"], "item": one} for one in things), door="sms")
    first = card_with(feed, "Added “Figs")
    first.get_by_role("button", name="Move").click()
    expect(dialog.get_by_role("option")).to_have_text(things)
    dialog.get_by_label("Which one").select_option("Leeks")
    dialog.get_by_role("button", name="Gift Ideas").click()
    expect(page.get_by_role("status")).to_contain_text("Moved")
    assert tom.read_text().endswith("# Gift Ideas\n- Leeks\n")

    carry_out(doors, {"person": "Tom", "location": ["Likes", "Food"], "item": "Mango"})
    for heading, name in (("Gift Ideas", "Tom"), ("Important Details", "Ann")):
        mango = card_with(feed, "Added “Mango”")
        mango.get_by_role("button", name="Move").click()
        if name == "Ann":
            dialog.get_by_role("button", name="Another note").click()
            dialog.get_by_role("searchbox").fill("ann")
            dialog.get_by_role("button", name="Start a person called Ann").click()
        dialog.get_by_role("button", name=heading, exact=True).click()
        expect(mango.locator(".after")).to_contain_text(f"Now in{name} › {heading}")
    mango.get_by_role("button", name="Undo").click()
    expect(feed.locator(".reversed").last).to_contain_text("Added “Mango”")
    assert not any("Mango" in path.read_text() for path in tom.parent.iterdir())
    tom.write_text(tom.read_text().replace("- Kale\n", ""))
    expect(first).to_contain_text("Missing from your notes: Tom > Likes and Dislikes > Likes > Food: Kale")


def test_chat_and_activity_page_back_and_activity_is_searched(doors, open_page, tom):
    carry_out(
        doors, {"person": "Tom", "item": "Crème brûlée"}, text="the very first", door="page", sender=OWNER_ON_PAGE
    )
    for number in range(130):
        carry_out(
            doors, {"type": "undo"}, text=f"filler {number}", door="page" if number < 45 else "sms", conversation="x"
        )
    page = open_page(doors)
    chat = page.get_by_role("region", name="Chat")
    expect(chat.locator(".bubble").last).to_have_text("filler 44")
    chat.get_by_role("button", name="Show older").click()
    expect(chat.locator(".bubble").first).to_have_text("the very first")
    feed = go_to(page, "Activity")
    feed.get_by_role("button", name="Show older").click()
    expect(feed.get_by_role("listitem")).to_have_count(80)
    feed.get_by_role("searchbox").fill("creme tom")
    expect(feed.get_by_role("listitem")).to_have_count(1)
    feed.get_by_role("button", name="Undo").click()
    expect(feed.locator(".reversed")).to_be_visible()
    assert tom.read_text() == TOM


def test_choosing_a_place_shows_folders_starts_a_note_and_closes_with_back(doors, open_page, write, vault):
    write("Inbox.md", "- A pond\n")
    for file in ("Home/Plans.md", "Work/Plans.md", *(f"Daily/Day {number}.md" for number in range(60))):
        write(file, "")
    page = open_page(doors, **PHONE)
    panel, dialog = go_to(page, "Inbox"), page.get_by_role("dialog")
    panel.get_by_role("button", name="Choose a place").click()
    dialog.get_by_role("button", name="Show more").click()
    expect(dialog.get_by_role("button", name="Plans")).to_have_text(["PlansHome", "PlansWork"])
    page.go_back()
    expect(dialog).to_have_count(0)
    panel.get_by_role("button", name="Choose a place").click()
    dialog.get_by_role("searchbox").fill("Water garden")
    expect(dialog).to_contain_text("No note has that name.")
    dialog.get_by_role("button", name="Start a note called Water garden").click()
    dialog.get_by_role("button", name="No particular heading").click()
    expect(panel.get_by_text("All filed")).to_be_visible()
    assert (vault / "Water garden.md").read_text() == "- A pond\n"
    page.go_back()
    expect(page.get_by_role("region", name="Chat")).to_be_visible()


def test_the_inbox_shows_everything_and_no_question_is_a_dead_end(doors, open_page, write, daniels):
    inbox = write("Inbox.md", "Ring the **plumber**\n\n- [x] Ticked\n\t- Left over\n- Trip\n\t- Book a ferry\n")
    for food in ("figs", "plums", "limes"):
        doors.post(json={"text": f"Daniel likes {food}", "conversation": food})
    page = open_page(doors, **PHONE)
    panel = go_to(page, "Inbox")
    for words in ("Ring the plumber", "Left over", "Book a ferry"):
        expect(panel).to_contain_text(words)
    card_with(panel, "plums").get_by_role("button", name="Discard").click()
    card_with(panel, "limes").get_by_role("button", name="Neither").click()
    expect(card_with(panel, "limes").get_by_role("button", name="Choose a place")).to_be_visible()
    card_with(panel, "figs").get_by_label("Your answer").fill("Moss")
    page.keyboard.press("Enter")
    expect(card_with(panel, "figs")).to_have_count(0)
    assert "Figs" in daniels[1].read_text()
    assert ["plums" in inbox.read_text(), "limes" in inbox.read_text()] == [False, True]
    chat = go_to(page, "Chat")
    for count, words in enumerate(("Daniel likes kale", "neither"), 2):
        chat.get_by_label("Message").fill(words)
        page.keyboard.press("Enter")
        expect(chat.locator(".answer .reply")).to_have_count(count)
    expect(chat.get_by_role("button", name="Keep anyway")).to_have_count(0)


def test_a_double_tap_takes_one_card_and_a_phone_has_room_for_fingers(doors, open_page, write):
    inbox = write("Inbox.md", "".join(f"- Thing {number}\n" for number in range(9)))
    doors.outbox.put(Notice(key="1", text="Run `inmynotes doctor` now.", kind="alert"))
    page = open_page(doors, **PHONE)
    panel = go_to(page, "Inbox")
    expect(page.get_by_role("log").locator("code")).to_have_text("inmynotes doctor")
    assert "`" not in page.get_by_role("log").inner_text()
    # The second tap is timed within the page, from the moment that the next card has slid under the finger.
    taken = panel.get_by_role("button", name="Discard").first.evaluate("""async (button) => {
        const { x, y } = button.getBoundingClientRect(), list = button.closest("ol");
        const tap = () => document.elementFromPoint(x + 20, y + 20).closest("button")?.click();
        tap();
        await new Promise((slid) => new MutationObserver(slid).observe(list, { childList: true }));
        await new Promise((later) => setTimeout(later, 150));
        tap();
        return document.querySelectorAll("[aria-busy]").length;
    }""")
    toast = page.get_by_role("status").get_by_text("Removed").bounding_box()
    assert (taken, len(inbox.read_text().splitlines())) == (0, 8)
    assert toast["y"] >= panel.bounding_box()["y"] + panel.bounding_box()["height"]
    for tab in ("Inbox", "Activity", "Status", "Chat", "People"):
        expect(go_to(page, tab).locator("button:visible, a:visible").first).to_be_visible()
        boxes = page.locator("a:visible, button:visible:not(.skip)").evaluate_all(
            "all => all.map((one) => [one.innerText, one.offsetWidth, one.offsetHeight])"
        )
        assert [box for box in boxes if min(box[1:]) < 44] == []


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


def test_people_are_found_as_speech_finds_them(doors, open_page, write):
    names = {"obrien": "Conor O’Brien", "lukasz": "Łukasz Nowak", "mary watson": "Mary Jane Watson"}
    names |= {"jean luc": "Jean-Luc Picard", "shivon": "Siobhan", "Abeerra": "Abeera"}
    for name in names.values():
        write(f"People/{name}.md", "")
    panel = go_to(open_page(doors), "People")
    for typed, name in names.items():
        panel.get_by_role("searchbox").fill(typed)
        expect(panel.locator(".roster .note-label")).to_have_text([name])


def test_a_profile_shows_all_that_a_note_holds_and_follows_its_edits(doors, open_page, write):
    properties = 'contacts:\n  mail: a@example.com\nchildren:\n  - name: Ida\n  - name: Otto\nboss: "[[Tom]]"\n'
    body = "Shoe:: 38\n\n- Met [[Tom|him]] [where:: Leeds] %%hidden%% ^id1\n- [bad](javascript:alert(1)) ~~Sushi~~\n\n"
    ann = write("People/Ann.md", f"---\n{properties}---\n{body}| Year | Gift |\n|---|---|\n| 2020 | Scarf |\n")
    page = open_page(doors)
    go_to(page, "People").get_by_role("link", name="Ann").click()
    profile = page.get_by_role("region", name="The note")
    for words in ("mail: a@example.com", "name: Otto", "Shoe: 38", "Met him where: Leeds"):
        expect(profile).to_contain_text(words)
    assert not re.search(r"\[\[|::|%%|hidden|\^id|~~|\|", profile.inner_text())
    expect(profile.get_by_role("cell")).to_have_text(["2020", "Scarf"])
    expect(profile.locator("s")).to_have_text("Sushi")
    expect(profile.locator("a[href^=javascript]")).to_have_count(0)
    ann.write_text(ann.read_text().replace("Scarf", "Gloves"))
    expect(profile).to_contain_text("Gloves")
    profile.get_by_role("link", name="him").click()
    expect(page.get_by_role("article").get_by_role("heading", level=2)).to_have_text("Tom")


def test_a_profile_tells_what_is_true_now_and_who_is_overdue(doors, open_page, write):
    met = date.today() - timedelta(70)
    lines = ["~~Works at Deloitte~~ (until 2020-03-04)", "Works at Monzo (2020-03-04)", "Allergic to cashews"]
    lines += ["Married to [[Tom]]", f"Had lunch with Priya ({met})", f"Owes me £40 ({met})"]
    write("People/Priya.md", "---\nkeep-in-touch: monthly\n---\n" + "".join(f"- {line}\n" for line in lines))
    page = open_page(doors, **PHONE)
    panel = go_to(page, "People")
    panel.get_by_role("link", name="Who is overdue").click()
    late = panel.locator(".overdue .row")
    expect(late).to_contain_text(["PriyaLast contact 2 months ago"])
    late.click()
    now, profile = page.get_by_role("region", name="True now"), page.get_by_role("article")
    expect(now).to_contain_text("Monzo")
    expect(now.get_by_role("listitem").first).to_have_text("Allergic to cashews")
    expect(now).not_to_contain_text("Deloitte")
    expect(page.get_by_role("region", name="Timeline").locator("s")).to_have_text("Works at Deloitte")
    expect(profile.locator("dl").first).to_contain_text(re.compile("Last contact2 months ago.*owes you £40"))
    page.get_by_role("group", name="Relationships").get_by_role("link", name="Tom").click()
    expect(page.get_by_role("group", name="Relationships").get_by_role("link")).to_contain_text("Priya")


def test_a_reminder_stays_until_it_is_dismissed_done_or_snoozed(start_doors, open_page, write):
    doors = start_doors(
        {"reminders.wait_for_clock": False, "reminders.quiet_from": "00:00", "reminders.quiet_until": "00:00"}
    )
    due = datetime.now(doors.pipeline.workspace.settings.zone) - timedelta(minutes=2)
    tasks = write("Tasks.md", "".join(f"- [ ] {task} ⏰ {due:%H:%M} 📅 {due:%F}\n" for task in ("Pay", "Ring", "Swim")))
    doors.pipeline.actions.services()[0].check()
    page = open_page(doors)
    shown = page.locator(".notice")
    expect(shown).to_have_count(3)
    doors.outbox.delivered(doors.outbox.claim("speaker", lambda notice: "Swim" in notice.text).key)
    page.reload()
    shown.filter(has_text="Pay").get_by_role("button", name="Done").click()
    shown.filter(has_text="Ring").get_by_role("button", name="Tomorrow").click()
    shown.filter(has_text="Swim").get_by_role("button", name="Dismiss").click()
    expect(shown).to_have_count(0)
    paid, ring, swim = tasks.read_text().splitlines()
    assert (paid[:9], swim[:10], doors.outbox.waiting()) == ("- [x] Pay", "- [ ] Swim", [])
    assert f"{datetime.now(due.tzinfo) + timedelta(1):%F}" in ring


def test_a_fresh_link_works_in_an_open_tab_and_a_network_failure_is_called_one(doors, open_page):
    login = Login(Home.find())
    login.reset()
    page, link = open_page(doors, signed_in=False), f"{doors.url}/#ticket={login.new_ticket()}"
    page.route("**/api/session", lambda route: route.abort())
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("Can’t reach")
    page.unroute("**/api/session")
    page.get_by_role("button", name="Try the link again").click()
    go_to(page, "Status").get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Password")).to_be_visible()
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("has been used")

    meetings = Meetings(doors.pipeline)
    with meetings.attending():
        secret = meetings.guests(meetings.start("Garden club", live=True)).invite("Ines")
        page.goto(f"{doors.url}/static/follow.html#stale")
        expect(page.get_by_text("This link no longer works.")).to_be_visible()
        page.goto(f"{doors.url}/static/follow.html#{secret}")
        expect(page.get_by_role("heading", level=1)).to_have_text("Garden club")


def test_status_agrees_with_the_doctor_and_says_when_the_server_is_gone(start_doors, open_page, monkeypatch):
    closed = free_port()
    settings = {"calendar.caldav_url": f"http://127.0.0.1:{closed}/", "calendar.caldav_user": "me"}
    settings |= {"llm.mode": "unsure", "llm.base_url": f"http://127.0.0.1:{closed}/v1", "llm.model": "any"}
    settings |= {"mail.address": "me@example.com", "telegram.api_url": f"http://127.0.0.1:{closed}"}
    settings |= {
        "mail.imap_host": "127.0.0.1",
        "mail.imap_port": closed,
        "mail.smtp_host": "127.0.0.1",
        "mail.smtp_port": closed,
    }
    for secret in ("MAIL_PASSWORD", "CALDAV_PASSWORD", "TELEGRAM_TOKEN"):
        monkeypatch.setenv(f"INMYNOTES_{secret}", "1:unused")
    doors = start_doors(settings, examine=examine_running)
    with sole_daemon(doors.pipeline.workspace), ThreadPoolExecutor(1) as apart:  # from Playwright's event loop
        panel = go_to(open_page(doors), "Status")
        findings = apart.submit(list, examine(None, ["doors", "actions", "llm"])).result()
        failures = [one for _, one in findings if one.level == "failure"]
        assert len(failures) == 5
        for failure in failures:
            assert failure.remedy
            expect(panel).to_contain_text(f"{failure.text} {failure.remedy}".replace("`", ""))
    expect(card_with(panel, "Down").filter(has=panel.page.get_by_text("Telegram", exact=True))).to_contain_text(
        "network"
    )
    expect(panel).to_contain_text("3 parts need attention")
    doors.supervisor.stop(60)
    expect(panel.get_by_text("isn’t answering")).to_be_visible()
    expect(panel.get_by_text("Working").first).to_be_hidden()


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
