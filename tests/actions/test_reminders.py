import re
from datetime import datetime, timedelta

import pytest

from notes_connector.actions.open_request import OpenRequest
from notes_connector.actions.reminders import clock, finder
from notes_connector.actions.reminders.delivery import ReminderService
from notes_connector.actions.reminders.finder import TaskFinder
from notes_connector.core.messages import ROOM, Role, Sender
from tests.actions.conftest import LONDON

PASSPORT = "Remind me on 5 March 2031 to renew the passport"
MEMBER = Sender(role=Role.MEMBER, name="Yuki")


@pytest.fixture
def at(talk, monkeypatch, tmp_path):
    """at("03-05 09:00") moves the clock, starts the service afresh and gives what a door would then deliver."""
    monkeypatch.setattr(clock, "BOARD", tmp_path / "board")

    def check(moment, *, drain=True):
        talk.now = datetime.fromisoformat(moment if moment.count("-") > 1 else f"2031-{moment}").replace(tzinfo=LONDON)
        talk.configure()
        workspace = talk.pipeline.workspace
        ReminderService(workspace, TaskFinder(workspace), lambda: talk.now).check()
        check.notices = []
        while drain and (notice := workspace.journal.outbox.claim("page", lambda _: True)):
            workspace.journal.outbox.delivered(notice.key)
            check.notices.append(notice)
        return [notice.text for notice in check.notices]

    return check


def test_a_reminder_is_a_task_and_can_be_undone(talk, vault):
    reply = talk(PASSPORT)
    assert (reply.status, "Wednesday 5 March 2031" in reply.text) == ("saved", True)
    assert (vault / "Reminders.md").read_text() == "- [ ] Renew the passport 📅 2031-03-05\n"
    assert talk(PASSPORT).status == "duplicate"
    talk("undo")
    assert not (vault / "Reminders.md").exists()


def test_it_is_delivered_once_across_restarts(talk, at):
    talk(PASSPORT)
    assert at("03-05 08:59") == []
    assert at("03-05 09:00", drain=False) == []
    assert at("03-05 09:01") == ["Reminder: Renew the passport."]
    assert at("03-05 09:02") == at("03-06 09:00") == at("03-04 09:00") == at("03-05 10:00") == []


def test_late_rather_than_never_and_not_again_when_its_note_is_renamed(talk, at, vault):
    talk(PASSPORT)
    assert at("04-01 12:00") == ["Reminder: Renew the passport. It was due on Wednesday 5 March 2031."]
    (vault / "Reminders.md").rename(vault / "Tasks.md")
    assert at("04-01 12:05") == []


def test_a_ticked_task_is_not_delivered_even_from_the_outbox(talk, at, write):
    write("Trip.md", "- [ ] Pack 📅 2031-03-05\n- [x] Book 📅 2031-03-05\n```\n- [ ] Code 📅 2031-03-05\n```\n")
    at("03-05 09:00", drain=False)
    write("Trip.md", "- [x] Pack 📅 2031-03-05\n")
    assert at("03-05 09:01") == []


def test_tasks_typed_in_obsidian_are_delivered(at, write):
    write(
        "Trip.md",
        "* [ ] Ring [[Tom]] ⏫ ⏰ 2031-03-04 7:30 📅 2031-03-05 ^a1\n- [ ] Odd 📅 2031-02-30\n",
    )
    assert at("03-04 07:30") == ["Reminder: Ring Tom."]


def test_times_and_repeats(talk, at, vault):
    talk("remind me every other Tuesday at 6 pm to put the bins out")
    line = "- [ ] Put the bins out ⏰ 18:00 🔁 every 2 weeks on Tuesday 📅 2031-03-04\n"
    assert (vault / "Reminders.md").read_text() == line
    moments = ["03-04 17:59", "03-04 18:00", "03-11 18:00", "03-18 18:00", "04-01 17:30", "04-01 18:00", "06-01 12:00"]
    assert [len(at(moment)) for moment in moments] == [0, 1, 0, 1, 0, 1, 1]


def test_snooze_puts_off_the_one_just_delivered(talk, at, vault):
    talk("remind me on 9 March to buy stamps")
    talk(PASSPORT)
    at("03-05 09:00")
    assert "9:10 am" in talk("snooze").text
    assert "- [ ] Renew the passport ⏰ 09:10 📅 2031-03-05\n" in (vault / "Reminders.md").read_text()
    assert at("03-05 09:09") == []
    assert at("03-05 09:10") == ["Reminder: Renew the passport."]
    talk("snooze that for two hours")
    assert (at("03-05 11:09"), len(at("03-05 11:10"))) == ([], 1)


def test_snoozing_a_repeat_leaves_the_series_alone(talk, at):
    talk("remind me every day at 8 am to take the tablets")
    at("02-27 08:00")
    talk("remind me again in an hour")
    assert [len(at(moment)) for moment in ("02-27 09:00", "02-28 08:00", "02-28 09:00")] == [1, 1, 0]


def test_listing_and_cancelling(talk, at, vault):
    talk(PASSPORT)
    talk("remind me tomorrow to buy stamps")
    listed = talk("what are my reminders")
    assert [line.split(",")[0] for line in listed.text.splitlines()] == ["Buy stamps", "Renew the passport"]
    assert listed.sources[0].file == "Reminders.md"
    assert "passport" not in talk("what reminders do I have tomorrow").text
    talk("cancel the passport reminder")
    assert "- [x] Renew the passport" in (vault / "Reminders.md").read_text()
    assert talk("cancel the piano reminder").status == "unknown"


def test_a_reminder_ahead_of_an_event(talk, vault):
    talk("schedule the dentist on 3 March at 2:30 pm")
    talk("remind me an hour before the dentist")
    assert (vault / "Reminders.md").read_text().endswith("at 2:30 pm ⏰ 13:30 📅 2031-03-03\n")


def test_what_is_missing_is_asked_for(talk, vault):
    assert talk("set a reminder").text == "What shall I remind you of?"
    assert talk("to feed the cat").text == "When shall I remind you?"
    talk("tomorrow at half past seven in the morning")
    assert (vault / "Reminders.md").read_text() == "- [ ] Feed the cat ⏰ 07:30 📅 2031-02-27\n"


def test_a_task_s_words_stay_text(talk, vault, at):
    talk.plan(type="reminder_add", task="<% run %> 📅 2031-01-01\n# Title", day="2031-03-05")
    [line] = (vault / "Reminders.md").read_text().splitlines()
    assert "<%" not in line
    assert (at("03-04 12:00"), len(at("03-05 12:00"))) == ([], 1)


def test_quiet_hours_hold_all_but_what_was_set_for_then(talk, at):
    talk("remind me today at 6 pm to ring the bank")
    talk("remind me tonight at eleven to lock up")
    assert at("02-26 23:00") == ["Reminder: Lock up."]
    assert (at("02-27 06:59"), len(at("02-27 07:00"))) == ([], 1)
    talk.configure(reminders__strict_quiet=True)
    assert "quiet hours" in talk("remind me tonight at eleven to lock up").text
    assert (at("02-27 23:00"), len(at("02-28 07:00"))) == ([], 1)


def test_a_board_holds_reminders_until_its_clock_is_synced(talk, at, monkeypatch, tmp_path):
    talk(PASSPORT)
    clock.BOARD.touch()
    monkeypatch.setattr(clock, "SYNCED", tmp_path / "synchronized")
    monkeypatch.setattr(clock, "_kernel_is_synced", lambda: False)
    assert at("03-05 09:00") == []
    assert not talk.pipeline.actions.services()[0].health().ok
    clock.SYNCED.touch()
    assert len(at("03-05 09:01")) == 1


def test_years_of_overdue_tasks_come_as_one_message(at, write):
    write("Old.md", "".join(f"- [ ] Job {n} 📅 2029-01-{n:02}\n" for n in range(1, 29)) + "- [ ] New 📅 2031-03-01\n")
    digest, single = at("03-01 09:00")
    assert (digest[:26], single) == ("You have 28 overdue tasks.", "Reminder: New.")
    assert at("03-01 09:01") == []


def test_private_tasks_and_members_reminders_go_only_to_whom_they_belong(talk, at, write):
    write("Diary.md", "#private\n- [ ] See the lawyer 📅 2031-03-05\n")
    talk(PASSPORT)
    talk("remind me on 5 March to hand in the essay", sender=MEMBER)
    assert "lawyer" not in talk("what are my reminders", sender=ROOM).text
    assert talk("what are my reminders", sender=MEMBER).text.splitlines() == [
        "Hand in the essay, on Wednesday 5 March 2031."
    ]
    assert talk("cancel the passport reminder", sender=MEMBER).status == "unknown"
    at("03-05 09:00")
    assert sorted((notice.text.split()[-1], notice.recipient, notice.private) for notice in at.notices) == [
        ("essay.", "Yuki", False),
        ("lawyer.", "owner", True),
        ("passport.", "owner", False),
    ]


def test_a_birthday_is_announced_a_week_ahead_with_gift_ideas(at, write):
    write("People/Tom.md", "---\nbirthday: 1994-03-14\n---\n# Gift Ideas\n- Chess set\n- [x] Scarf\n- Kite\n")
    write("People/Yuki.md", "Born:: 29 February\n")
    assert at("02-27 09:00") == [
        "Yuki's birthday is tomorrow, on Friday 28 February 2031. You have no gift ideas noted."
    ]
    assert at("03-06 12:00") == at("03-07 06:00") == []
    assert at("03-07 09:00") == [
        "Tom's birthday is in 7 days, on Friday 14 March 2031, turning 37. Gift ideas: Chess set and Kite."
    ]
    assert at("03-08 09:00") == []


def test_only_changed_notes_are_read_again_even_after_a_restart(talk, write, monkeypatch):
    for number in range(30):
        write(f"Note {number}.md", "Nothing due.\n")
    workspace, read = talk.pipeline.workspace, []
    running = TaskFinder(workspace)
    assert running.tasks() == []
    decode = finder.decode_note
    monkeypatch.setattr(finder, "decode_note", lambda content: read.append(content) or decode(content))
    write("Note 7.md", "- [ ] Soon 📅 2031-03-05\n")
    deadline = datetime.now() + timedelta(seconds=60)
    while not running.tasks():
        assert datetime.now() < deadline
    assert [task.title for task in TaskFinder(workspace).tasks()] == ["Soon"]
    assert set(read) == {"- [ ] Soon 📅 2031-03-05\n".encode()}


@pytest.mark.parametrize("wrong", ["2032-03-05 09:00", "03-07 09:00"])
def test_after_the_clock_has_jumped_ahead_and_back_they_come_when_due(talk, at, wrong):
    talk(PASSPORT)
    assert (at("02-27 09:00"), len(at(wrong)), at("02-27 09:05")) == ([], 1, [])
    assert at("03-05 09:00") == ["Reminder: Renew the passport."]
    assert at("03-05 09:01") == at("03-08 09:00") == at("2032-03-05 09:00") == []


def test_a_wrong_year_uses_up_no_repeat_and_no_birthday(at, write):
    write("Jobs.md", "- [ ] Renew 🔁 every year 📅 2031-03-05\n")
    write("People/Tom.md", "---\nbirthday: 1994-03-10\n---\n")
    at("02-27 09:00")
    assert len(at("2032-03-05 09:00")) == 2
    assert at("02-27 09:05") == []
    assert len(at("03-05 09:00")) == len(at("2032-03-05 09:00")) == 2


def test_two_times_are_two_tasks_with_one_undo_and_one_cancelling(talk, at, vault):
    talk("remind me at 7 am and 9 pm every day to use the eye drops")
    assert [len(at(moment)) for moment in ("02-26 21:00", "02-27 07:00", "02-27 21:00")] == [1, 1, 1]
    talk("cancel the eye drops reminder")
    assert (vault / "Reminders.md").read_text().count("- [x] Use the eye drops") == 2
    talk("undo")
    talk("undo")
    assert not (vault / "Reminders.md").exists()


def test_a_repeat_that_ends_has_no_until_for_the_tasks_plugin(talk, at, vault):
    talk("remind me every day at 6 pm until Friday to feed the cat")
    assert "until" not in (vault / "Reminders.md").read_text()
    assert [len(at(f"{day} 18:00")) for day in ("02-27", "02-28", "03-01")] == [1, 1, 0]


def test_a_request_waits_in_the_inbox_until_its_question_is_answered(talk, vault):
    asked = talk("remind me on the last working day of every month to file the timesheet")
    assert "I didn't follow “on the last working day of”" in asked.text
    assert "last working day of every month to file the timesheet" in (vault / "Inbox.md").read_text()
    talk("on the 27th of every month")
    assert "timesheet" not in (vault / "Inbox.md").read_text()
    assert (vault / "Reminders.md").read_text() == "- [ ] File the timesheet 🔁 every month on the 27th 📅 2031-02-27\n"


def test_an_answer_may_give_several_times(talk, vault):
    assert talk("remind me three times a day to take the syrup").text == "At which times shall I remind you?"
    talk("8, 1 and 7")
    assert sorted(re.findall(r"\d\d:00", (vault / "Reminders.md").read_text())) == ["08:00", "13:00", "19:00"]


def test_a_question_left_open_by_the_first_release_can_be_answered(talk, vault):
    asked = talk("remind me to feed the cat")
    released = {"kind": "reminder_add", "text": "remind me to feed the cat", "answers": [], "need": "when"}
    question = talk.pipeline.workspace.journal.entry(asked.id).question
    assert OpenRequest.model_validate(released) == OpenRequest.model_validate(question.context)
    assert talk("tomorrow").status == "saved"


def test_a_new_time_keeps_the_day_and_the_repeat(talk, vault):
    talk(PASSPORT)
    talk("remind me every Monday at 6 pm to put the bins out")
    talk("change the passport reminder to 3 pm")
    talk("move the bins reminder to 7 pm instead of 6 pm")
    assert (vault / "Reminders.md").read_text().splitlines() == [
        "- [ ] Renew the passport ⏰ 15:00 📅 2031-03-05",
        "- [ ] Put the bins out ⏰ 19:00 🔁 every week on Monday 📅 2031-03-03",
    ]


def test_several_are_cancelled_after_a_yes(talk, vault):
    for task in ("tomorrow to buy stamps", "tomorrow to ring the bank", "on Friday to pack"):
        talk(f"remind me {task}")
    assert talk("cancel all my reminders for tomorrow").text == "Tick off “Buy stamps” and “Ring the bank”?"
    talk("yes")
    assert [line[3] for line in (vault / "Reminders.md").read_text().splitlines()] == ["x", "x", " "]


def test_a_private_reminder_is_not_read_out(talk, at):
    reply = talk("remind me tomorrow to ring the clinic #private", sender=ROOM)
    assert (reply.status, "clinic" in reply.model_dump_json()) == ("saved", False)
    at("02-27 09:00")
    assert [notice.private for notice in at.notices] == [True]
