import csv
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from notes_connector.core.errors import NotesError, Unavailable
from pi.hearing.audio import FRAME_SECONDS, into_frames, read_frames, write_wav
from pi.hearing.engines.protocols import Wake
from pi.hearing.engines.whisper import Guess
from pi.hearing.engines.whisper_engine import STYLE
from pi.hearing.interruption import Interruption
from pi.hearing.known_names import Names
from pi.hearing.transcripts import WakePhrase
from scripts.benchmark.voice_scenes import Stage, read, trimmed
from tests.hearing.clips import commands, noise, scene, silence, spoken
from tests.hearing.conftest import loaded


def test_hears_a_name_from_the_vault_after_hey_google(ears):
    heard = commands(ears.listener(), scene("Hey Google, in my notes, remember that Abeera likes swiss cheese"))
    assert heard == ["remember that abeera likes swiss cheese"]


def test_hears_a_faint_voice_over_noise(ears):
    samples = scene("In my notes, Tom likes green apples") // 20
    assert commands(ears.listener(), samples + noise(10, 10)[: len(samples)]) == ["tom likes green apples"]


def test_a_voice_that_rises_above_other_talk_is_heard(ears):
    samples = scene(1.5, "In my notes, my sister likes apples")
    talk = spoken("We went down to the river and then we walked along it for a long way until the rain came", "slt")
    assert commands(ears.listener(), samples + np.resize(talk, len(samples)) // 8) == ["my sister likes apples"]


def test_peoples_wake_phrases_are_heard_through_washing_up(ears, public_data):
    stage = Stage(public_data, unseen=False)
    for number, one in enumerate(islice(stage.people(), 4)):
        [heard] = commands(ears.listener(phrase=one.phrase), stage.place(one.speech, "kitchen", number))
        assert len(set(heard.split()) & set(one.words.split())) >= 2


def test_speech_that_a_transcript_stops_short_of_is_heard_again(ears, whisper, monkeypatch):
    decode = whisper.decode

    def stopping(window, opening="", **options):
        guesses = decode(window, opening=opening, **options)
        return [replace(guesses[0], text="In my notes.")] if opening else guesses

    monkeypatch.setattr(whisper, "decode", stopping)
    samples = scene("In my notes", 0.4, spoken("Tom likes green apples", "slt"))
    assert commands(ears.listener(), samples) == ["tom likes green apples"]


@pytest.mark.parametrize(("said", "sure"), [("isn't", False), ("is", True)])
def test_a_negation_that_the_transcript_lost_raises_doubt(ears, whisper, monkeypatch, said, sure):
    guess = Guess("Tom is fond of apples.", -0.1, 6, 0)
    monkeypatch.setattr(whisper, "decode", lambda *_, **__: [guess])
    dictation = ears.engine.dictation(ears.names())
    dictation.add(scene(f"Tom {said} fond of apples"))
    assert dictation.transcript().sure is sure


@pytest.mark.parametrize(
    ("said", "likelihood", "sure"), [("So he", -0.3, False), ("So he", -0.05, True), ("Daniel", -0.3, True)]
)
def test_a_name_that_only_the_prompt_bears_out_raises_doubt(ears, whisper, monkeypatch, said, likelihood, sure):
    name = "Daniel" if said == "Daniel" else "Oluwaseun"
    monkeypatch.setattr(whisper, "decode", lambda *_, **__: [Guess(f"{name} likes apples.", likelihood, 7, 0)])
    dictation = ears.engine.dictation(Names({name: []}))
    dictation.add(scene(f"{said} likes apples"))
    assert dictation.transcript().sure is sure


@pytest.mark.parametrize(("command", "taken"), [("my notes are okay", False), ("my boots are okay", True)])
def test_doubtful_words_that_echo_a_weak_wake_are_no_command(ears, whisper, monkeypatch, command, taken):
    phrase = WakePhrase("in my notes")
    monkeypatch.setattr(ears.engine.waker(phrase), "confirm", lambda *_, **__: Wake(phrase, sure=False))
    monkeypatch.setattr(whisper, "decode", lambda *_, **__: [Guess(f"In my notes, {command}", -0.7, 8, 0)])
    assert commands(ears.listener(), scene("In my notes, my boots are okay")) == [command] * taken


@pytest.mark.parametrize(("likelihood", "sure"), [(-0.3, False), (-0.1, True)])
def test_the_wake_phrase_does_not_hide_the_doubt_in_a_short_command(ears, whisper, monkeypatch, likelihood, sure):
    monkeypatch.setattr(whisper, "decode", lambda *_, **__: [Guess("In my notes, Tom likes figs", likelihood, 7, 0)])
    dictation = ears.engine.dictation(ears.names(), Wake(WakePhrase("in my notes"), sure=True))
    dictation.add(scene("In my notes, Tom likes figs"))
    assert dictation.transcript().sure is sure


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("Tom has a new job.", "He starts on Monday.", "tom has a new job. he starts on monday"),
        ("Tom has a new job.", "Near the station.", "tom has a new job near the station"),
        ("I saw the dentist today.", "I was very brave.", "i saw the dentist today. i was very brave"),
    ],
)
def test_a_second_sentence_joins_the_first(ears, first, second, message):
    assert commands(ears.listener(), scene(f"In my notes, {first}", 1.2, second)) == [message]


@pytest.mark.parametrize(
    ("pause", "words", "voice"),
    [
        (1, "He starts on Monday.", "slt"),
        (1, "Can you pass him the salt?", "rms"),
        (1, "I am coming.", "rms"),
        (3, "He starts on Monday.", "rms"),
    ],
)
def test_other_talk_does_not_join_it(ears, pause, words, voice):
    samples = scene("In my notes, Tom has a new job.", pause, spoken(words, voice))
    assert commands(ears.listener(), samples) == ["tom has a new job"]


def test_a_second_command_is_its_own(ears):
    samples = scene("In my notes, Tom likes green apples.", 1, "In my notes, Tom hates rain.")
    assert commands(ears.listener(), samples) == ["tom likes green apples", "tom hates rain"]


def test_a_wake_with_no_words_after_it_gets_a_reply(ears):
    [heard] = ears.listener().hear(into_frames([scene("In my notes")]))
    assert "didn't catch" in heard.apology.text


def test_a_hearing_that_echoes_the_prompt_is_tried_again_without_it(ears, whisper, monkeypatch):
    decode = whisper.decode

    def echoing(window, prompt="", **options):
        guesses = decode(window, prompt=prompt, **options)
        return [replace(guesses[0], text=f"In my notes, {STYLE}")] if STYLE in prompt else guesses

    monkeypatch.setattr(whisper, "decode", echoing)
    assert commands(ears.listener(), scene("In my notes, Tom likes green apples")) == ["tom likes green apples"]


def test_chimes_for_the_wake_phrase_alone_and_waits_through_a_thought(ears):
    listener, chimes = ears.listener(), []
    listener.on_prompt = lambda: chimes.append(True)
    assert commands(listener, scene("In my notes", 3, "Tom likes", 1.8, "green apples")) == ["tom likes green apples"]
    assert len(chimes) == 1


def test_passing_talk_and_noise_are_no_commands(ears):
    talk = ("It's in my notes somewhere.", 1, "I keep recipes in my notes, Tom likes figs.", 1, noise(4, 4000))
    assert commands(ears.listener(), scene(*talk, 1, "In my nose there is a tickle.")) == []


def test_real_speech_is_no_command(ears, public_data):
    recordings = sorted((public_data / "speech").glob("*.opus"))[:8]
    assert not any(ears.listener().hear(frame for path in recordings for frame in read_frames(path)))


def test_talk_from_across_a_noisy_room_is_no_command(ears, public_data):
    talk = trimmed(read(public_data / "speech" / "250-140277-0000.opus"))
    assert commands(ears.listener(), Stage(public_data, unseen=False).place(talk, "room", 32)) == []


def test_a_short_command_is_heard_but_a_likeness_to_the_wake_phrase_is_not(ears, public_data):
    assert commands(ears.listener(), scene("In my notes, scratch that.")) == ["scratch that"]
    and_may_not_say = read_frames(public_data / "speech" / "2609-156975-0007.opus")
    assert not any(ears.listener(live=True).hear(and_may_not_say))


def test_steady_noise_does_not_keep_it_listening(ears):
    listener = ears.listener()
    frames = into_frames([silence(0.5), spoken("In my notes, Tom likes figs"), noise(25, 3000)])
    attended = sum(listener.feed(frame) is None and listener.is_attending for frame in frames)
    assert 1 < attended * FRAME_SECONDS <= 20


def test_an_answer_needs_no_wake_phrase_but_noise_is_no_answer(ears):
    listener = ears.listener()
    listener.expect_speech()
    assert commands(listener, scene(noise(0.6, 5000), 1.5, "Yes please", 1, "Tom likes figs")) == ["yes please"]


def test_the_wait_for_an_answer_ends(ears):
    listener = ears.listener()
    listener.expect_speech()
    assert commands(listener, scene(9, "Yes please")) == []


def test_the_wake_phrase_is_a_setting(configure, open_ears):
    configure(wake_phrase="Dear diary")
    heard = commands(open_ears()[1].listener(), scene("In my notes, I like tea", 1, "Dear diary, I like coffee"))
    assert heard == ["i like coffee"]


def test_finds_a_name_among_more_than_a_prompt_holds(ears, public_data):
    with (public_data / "forenames.csv").open(encoding="utf-8-sig") as file:
        people = list(dict.fromkeys(row["Romanized Name"] for row in csv.DictReader(file)))[:500]
    names = Names({name: [] for name in [*people, "Harshini"] if name})
    dictation = ears.engine.dictation(names, Wake(WakePhrase("in my notes"), sure=True))
    dictation.add(scene("In my notes, remember that Harsheeny likes green apples"))
    assert "Harshini likes" in dictation.transcript().text


def test_the_whisper_of_all_languages_stands_in_for_one_that_cannot_be_fetched(ears, monkeypatch, caplog):
    def load(_, model):
        if model.endswith(".en"):
            raise Unavailable("Couldn't download it.")
        return loaded(model)

    monkeypatch.setattr(type(ears), "_load", load)
    assert commands(ears.listener(), scene("In my notes, my sister likes apples")) == ["my sister likes apples"]
    assert "Whisper of all languages" in caplog.text


def test_private_people_are_not_in_the_prompt(ears, write):
    write("People/Zelda.md", "---\nprivate: true\n---\n")
    assert sorted(ears.names().spellings) == ["Abeera", "Siobhán", "Tom"]


def test_a_voice_message_needs_no_wake_phrase(ears, tmp_path):
    write_wav(tmp_path / "a.wav", scene("Tom likes green apples"))
    assert ears.transcribe_file(tmp_path / "a.wav", max_seconds=30).lower().startswith("tom likes green apples")
    with pytest.raises(NotesError, match="over 1 seconds"):
        ears.transcribe_file(tmp_path / "a.wav", max_seconds=1)
    write_wav(tmp_path / "a.wav", scene(noise(2)))
    assert ears.transcribe_file(tmp_path / "a.wav", max_seconds=30) == ""


def test_interpreting_tells_the_language(ears):
    speech = ears.interpret(spoken("The meeting will begin on Monday morning"), translate=True)
    assert (speech.language, speech.english) == ("en", None)
    assert "Monday" in speech.text


def test_interpreting_knows_the_vault_s_names(ears):
    assert "Abeera" in ears.interpret(spoken("I will ask Abeera about the tickets")).text


def test_stop_is_heard_over_a_reply_unless_the_reply_says_it(ears):
    reply = "Tom likes figs, olives, jazz and long walks by the sea. It is at the top of the shopping list."
    own = scene(spoken(reply, "slt") // 8)
    both = own + np.pad(spoken("Stop"), (24000, len(own)))[: len(own)]

    def stops(samples, text):
        interruption = Interruption(ears.engine)
        return any(interruption.is_heard(frame, during=text) for frame in into_frames([samples]))

    assert [stops(both, reply), stops(own, reply), stops(both, "It is by the bus stop.")] == [True, False, False]
