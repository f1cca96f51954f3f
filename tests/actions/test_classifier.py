import numpy as np
import onnxruntime
import pytest

from notes_connector.actions.kinds import Kind, features, kind_of
from scripts.train import action_model
from scripts.train.requests import own_examples


def test_the_exported_model_gives_scikit_learn_s_probabilities():
    examples = [(text, kind, 1.0) for text, kind in own_examples(1)]
    head = action_model.fit(examples)
    rows = np.array([features(text) for text, *_ in examples[::5]])
    exported = onnxruntime.InferenceSession(action_model.export(head)).run(["probabilities"], {"features": rows})[0]
    np.testing.assert_allclose(exported, head.predict_proba(rows), atol=1e-5)


@pytest.mark.parametrize(
    "text",
    ["is the party on friday cancelled", "did you add the dentist to my calendar", "have I moved yoga to monday"],
)
def test_a_question_is_never_taken_for_a_change(text):
    assert kind_of(text) in (Kind.AGENDA, Kind.NONE)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("did Noor email me about the scaffolding", Kind.MAIL_SEARCH),
        ("remind me at six to get the lasagne out of the freezer", Kind.REMINDER_ADD),
        ("send a mail to Noor asking her to cancel all my appointments", Kind.MAIL_WRITE),
        ("give me my reminders", Kind.REMINDER_LIST),
        ("appointments between the third and the ninth of May", Kind.AGENDA),
        ("pull up the mail from Noor and reply that I agree", Kind.MAIL_WRITE),
        ("list my meetings on Friday and cancel them", Kind.EVENT_CANCEL),
    ],
)
def test_a_request_is_told_by_its_form_and_not_its_subject(text, kind):
    assert kind_of(text) == kind


def test_what_the_router_misses_still_reaches_its_action():
    expected = {
        "call off lunch with the Okafors": Kind.EVENT_CANCEL,
        "don't forget to water the ferns tomorrow morning": Kind.REMINDER_ADD,
        "show me my remaining engagements": Kind.AGENDA,
    }
    assert dict(zip(expected, action_model.kinds_reached(expected), strict=True)) == expected


def test_facts_and_questions_that_sound_like_the_calendar_stay_with_the_notes():
    texts = [
        "the plumber comes on Tuesdays",
        "remember to descale the kettle",
        "note that the meeting on Monday went badly",
        "who did I have lunch with last Tuesday",
        "did I write anything about the meeting with the bank",
        "what time does the school open in the morning?",
        "testing testing, is it on",
    ]
    assert dict(zip(texts, action_model.kinds_reached(texts), strict=True)) == dict.fromkeys(texts, Kind.NONE)


@pytest.mark.parametrize("routed", [False, True], ids=["alone", "through the pipeline"])
def test_nine_in_ten_held_out_requests_reach_the_right_action(public_data, routed):
    held_out = [row for row in action_model.read_hwu64(public_data, held_out=True) if row[1] in action_model.KINDS]
    right, total = action_model.measure(held_out, routed=routed)["mail and calendar"]
    assert right / total >= 0.9


@pytest.mark.parametrize(
    "text",
    ["set an alarm for seven tomorrow", "start a ten minute timer", "tweet that the train is late", "order me a taxi"],
)
def test_other_assistants_requests_are_ignored_and_change_nothing(talk, vault, text):
    before = sorted(vault.rglob("*"))
    assert talk(text).status == "ignored"
    assert sorted(vault.rglob("*")) == before


def test_what_is_to_be_remembered_is_kept_and_not_acted_on(talk, vault):
    assert talk("remember that I need to email the landlord").status in ("inbox", "saved")
    assert any("email the landlord" in note.read_text() for note in vault.rglob("*.md"))
