"""Every cell of the table of rights."""

from datetime import datetime, timedelta

import pytest

from notes_connector.actions.actions import Actions
from notes_connector.core.messages import OWNER_AT_TERMINAL, ROOM, Command, Reply, Role, Sender, Status
from notes_connector.core.proposals import Proposal, Route

PHONE, SMS, MEMBER = Sender(role=Role.OWNER), Sender(role=Role.SMS), Sender(role=Role.MEMBER, name="Sam")
EVERYONE = [OWNER_AT_TERMINAL, PHONE, SMS, ROOM, MEMBER]
LETTER = {"to": ["tom@example.com"], "subject": "Late", "body": "The train is late"}
each_sender = pytest.mark.parametrize("sender", EVERYONE, ids=lambda sender: sender.role.value)


@pytest.fixture(autouse=True)
def household(home, write):
    (home / "config.toml").write_text('private_folders = ["Diary"]\nprivate_headings = ["Health"]\n')
    write("People/Tom.md", "## Likes\n- Figs\n## Health\n- Migraines\n")
    write("People/Eve.md", "---\nprivate: true\n---\n## Likes\n- Spying\n")
    write("Diary/May.md", "## Likes\n- Secrets\n")
    write("Tagged.md", "#private\n## Likes\n- Hiding\n")
    write("Shopping List.md", "## Likes\n- [ ] Rice\n")
    write("House.md", "## Likes\n- Ferns\n")


@pytest.fixture
def reached(monkeypatch):
    """The action plans that got past the checker. The actions' own tests use real servers."""
    plans = []
    monkeypatch.setattr(Actions, "complete", lambda _, plan, turn: Proposal(Route.ACTION, (plan,)))
    monkeypatch.setattr(
        Actions, "carry_out", lambda _, plan, turn: plans.append(plan.type) or Reply(status=Status.DONE, text="Done.")
    )
    return plans


def shown(apply, sender, file, heading="Likes"):
    return apply({"sender": sender}, type="retrieval", file=file, location=[heading]).model_dump_json()


@each_sender
def test_everyone_may_remember(apply, sender):
    assert apply({"sender": sender}, person="Tom", location=["Likes"], item="Plums").status == "saved"


@each_sender
def test_a_member_may_ask_only_of_people_and_shared_lists(apply, sender):
    assert "Figs" in shown(apply, sender, "People/Tom.md")
    assert "Rice" in shown(apply, sender, "Shopping List.md")
    assert ("Ferns" in shown(apply, sender, "House.md")) == (sender != MEMBER)


@each_sender
@pytest.mark.parametrize(
    ("file", "heading", "secret"),
    [
        ("People/Tom.md", "Health", "Migraines"),
        ("People/Eve.md", "Likes", "Spying"),
        ("Diary/May.md", "Likes", "Secrets"),
        ("Tagged.md", "Likes", "Hiding"),
    ],
)
def test_private_places_are_for_the_terminal_and_the_login(vault, apply, sender, file, heading, secret):
    trusted, before = sender == OWNER_AT_TERMINAL, (vault / file).read_text()
    assert (secret in shown(apply, sender, file, heading)) == trusted
    probe = apply({"sender": sender}, file=file, location=[heading], item=secret)
    assert probe.status == ("duplicate" if trusted else "saved" if heading == "Health" else "inbox")
    assert (secret in probe.model_dump_json()) == trusted
    assert secret not in shown(apply, ROOM, "Inbox.md", "Private")
    apply({"sender": sender}, type="remove", file=file, item=secret)
    assert ((vault / file).read_text() != before) == trusted


def test_a_private_person_gets_no_twin_note(vault, apply):
    assert apply({"sender": ROOM}, person="Eve", item="Has a cat").status == "inbox"
    assert sorted(note.name for note in (vault / "People").iterdir()) == ["Eve.md", "Tom.md"]


@each_sender
def test_who_may_read_mail_and_draft(apply, reached, sender):
    apply({"sender": sender}, type="mail_search")
    apply({"sender": sender}, type="mail_draft", **LETTER)
    allowed = {
        OWNER_AT_TERMINAL: ["mail_search", "mail_draft"],
        PHONE: ["mail_search", "mail_draft"],
        ROOM: ["mail_draft"],
    }
    assert reached == allowed.get(sender, [])


@each_sender
@pytest.mark.parametrize(
    "plan",
    [
        {"type": "mail_send", **LETTER},
        {"type": "event_add", "title": "Tea", "day": "2031-03-03", "guests": ["t@x.org"]},
    ],
)
def test_who_may_send_and_invite(apply, say, reached, sender, plan):
    asked = apply({"sender": sender}, **plan)
    assert asked.status == ("error" if sender in (SMS, MEMBER) else "question")
    assert reached == []
    say("yes", sender=sender)
    assert reached == ([plan["type"]] if sender in (OWNER_AT_TERMINAL, PHONE) else [])


def test_the_owner_confirms_what_the_room_drafted_once(pipeline, apply, say, reached):
    asked = apply({"sender": ROOM, "door": "microphone"}, type="mail_send", **LETTER)
    assert "The train is late" in pipeline.workspace.journal.outbox.claim("telegram", bool).text
    assert say("Yes", sender=SMS, answers=asked.id).status == "error"
    assert [say("Yes", sender=PHONE, answers=asked.id).status for _ in range(2)] == ["done", "error"]
    assert reached == ["mail_send"]


@pytest.mark.parametrize("answer", ["no", "don't send it", "yes but send it to Yuki", "ok cancel"])
def test_only_a_plain_yes_sends(apply, say, reached, answer):
    apply(type="mail_send", **LETTER)
    say(answer)
    assert "mail_send" not in reached


def test_a_confirmation_expires(apply, say, reached):
    asked = apply(type="mail_send", **LETTER)
    late = say("Yes", answers=asked.id, sent_at=datetime.now().astimezone() + timedelta(minutes=16))
    assert "expired" in late.text
    assert reached == []


def test_a_member_removes_and_undoes_only_their_own(vault, apply):
    owners = apply(person="Tom", location=["Likes"], item="Limes")
    apply({"sender": MEMBER}, person="Tom", location=["Likes"], item="Plums")
    assert apply({"sender": MEMBER}, type="remove", person="Tom", item="Limes").status == "error"
    assert apply({"sender": MEMBER}, type="undo", command=owners.id).status == "error"
    assert apply({"sender": MEMBER}, type="remove", person="Tom", item="Plums").status == "removed"
    assert "- Figs\n- Limes\n## Health" in (vault / "People/Tom.md").read_text()


def test_a_member_replaces_and_ends_nothing_of_the_owners_and_learns_nothing_by_trying(vault, write, pipeline, apply):
    note = "---\nemail: tom@home.example\n---\n## Details\n- Works at Deloitte\n- [ ] Ask about the scan\n"
    write("People/Tom.md", note)
    member = {"sender": MEMBER}
    for email in ("tom@else.example", "tom@home.example"):
        reply = apply(member, person="Tom", property="email", item=email)
        assert reply.status == "inbox" and ("home" in reply.model_dump_json()) == ("home" in email)
    assert apply(member, person="Tom", property="mail", item="tom@else.example").status == "inbox"
    for kind in ("remove", "tick"):
        replies = [apply(member, type=kind, person="Tom", item=item) for item in ("Ask about the scan", "Not there")]
        assert replies[0].status == "error" and replies[0].text == replies[1].text
    news = {"type": "memory", "person": "Tom", "location": ["Details"], "item": "Works at Monzo"}
    ending = {"type": "strike", "person": "Tom", "item": "Works at Deloitte", "until": "2031-03-04"}
    reply = pipeline.handle(Command(plans=(news, ending), sender=MEMBER))
    assert reply.status == "saved" and "Deloitte" not in reply.model_dump_json()
    assert (vault / "People/Tom.md").read_text().startswith(note)
    assert [apply(member, person="Tom", property="phone", item=number).status for number in ("1", "2")] == ["saved"] * 2


def test_history_shows_each_sender_only_what_they_may_see(pipeline, apply):
    public = apply(person="Tom", location=["Likes"], item="Limes")
    apply(person="Tom", location=["Health"], item="Gout")
    apply(type="retrieval", person="Eve", location=["Likes"])
    own = apply({"sender": MEMBER}, person="Tom", location=["Likes"], item="Plums")
    assert [entry.command.id for entry in pipeline.history(PHONE)] == [own.id, public.id]
    assert [entry.command.id for entry in pipeline.history(MEMBER)] == [own.id]


def test_the_owner_can_widen_the_table(home, open_pipeline):
    (home / "config.toml").write_text('[rights]\nmember = ["ask_all"]\n')
    plan = {"type": "retrieval", "file": "House.md", "location": ["Likes"]}
    assert "Ferns" in open_pipeline().handle(Command(plans=(plan,), sender=MEMBER)).text
