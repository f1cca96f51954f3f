"""What a long-running server keeps. These count objects, since resident memory depends on the machine."""

import gc
import weakref
from collections import Counter

import pytest

from notes_connector.core.encoder import shared_encoder
from notes_connector.core.messages import Command
from notes_connector.core.text_cache import LONG_CHARACTERS, SHORT, text_cache
from notes_connector.markdown.headings import heading_key
from notes_connector.markdown.outline import parse
from notes_connector.recall.index.indexer import PASSAGES_A_WRITE
from notes_connector.recall.index.passage_store import Store
from notes_connector.recall.index.terms import _stem
from notes_connector.text.things import _thing_words, core_of, detail_words
from notes_connector.text.words import words_of


class Text(str):
    """Unlike a str, it can be watched by a weak reference."""


def vector(text):
    return shared_encoder().vector(text)


@pytest.mark.parametrize("cached", [words_of, core_of, detail_words, _thing_words, heading_key, _stem, vector])
def test_a_cache_keeps_only_so_much_of_long_texts(cached):
    watched = []
    for number in range(30):
        text = Text(f"{number}{'x' * (LONG_CHARACTERS // 10)}")
        cached(text)
        watched.append(weakref.ref(text))
    assert 1 <= sum(reference() is not None for reference in watched) <= 10


def test_a_text_cache_keeps_the_latest_short_texts_and_even_one_past_its_allowance():
    computed = Counter()

    @text_cache(3)
    def length(text):
        computed[text] += 1
        return len(text)

    short, huge = "s" * SHORT, "h" * (LONG_CHARACTERS + 1)
    for number in range(LONG_CHARACTERS // SHORT + 1):
        assert length(short) == length(f"{number:{SHORT}}") == SHORT
    assert length.cache_info().currsize == 3
    assert length(huge) == length(huge) == len(huge)
    assert computed[short] == computed[huge] == 1


def test_indexing_keeps_no_passages_words(pipeline, write):
    def kept_after_indexing(numbers):
        for number in numbers:
            write(
                "Diary.md", f"- We sowed {number} beans\n\nIt rained on day {number}. The shed leaked {number} times.\n"
            )
            pipeline.workspace.vault.refresh()
            while pipeline.recall.indexer.step():
                pass
        assert pipeline.recall.indexer.progress().passages > 1
        return words_of.cache_info().misses

    assert kept_after_indexing(range(2)) == kept_after_indexing(range(2, 12))


def test_indexing_holds_few_long_notes_at_once(pipeline, write, monkeypatch):
    for note in range(7):
        write(f"{note}.md", "".join(f"- Parcel {number}\n" for number in range(PASSAGES_A_WRITE // 2)))
    put, written = Store.put, []
    monkeypatch.setattr(Store, "put", lambda store, notes: written.append(len(notes)) or put(store, notes))
    pipeline.recall.indexer.step()
    progress = pipeline.recall.indexer.progress()
    assert (written, progress.notes_left, progress.passages) == ([2, 2, 2, 1], 0, 7 * PASSAGES_A_WRITE // 2)


def test_a_plain_bullet_holds_its_words_once():
    plain, marked = parse("- Green tea\n- **Black** tea\n").sections[0].bullets
    assert plain.raw is plain.text
    assert (marked.raw, marked.text) == ("**Black** tea", "Black tea")


def test_reading_the_journal_keeps_none_of_its_values():
    stored = Command(text="Tom likes figs").model_dump_json()
    first, second = (Command.model_validate_json(stored) for _ in range(2))
    assert first.id == second.id
    assert first.id is not second.id


def test_commands_leave_none_of_our_objects_behind(pipeline, write):
    def objects_after(numbers):
        for number in numbers:
            write("People/Tom.md", "# Parcels\n")
            for text in (f"under Parcels in Tom's note put parcel {number}", "what does Tom like?", "undo"):
                command = Command(text=text, door="webhook", conversation=str(number), repeat_key=f"{number}/{text}")
                assert pipeline.submit(command, wait=90).status != "error"
        gc.collect()
        kinds = (type(one) for one in gc.get_objects())
        return Counter(kind for kind in kinds if str(kind.__module__).startswith(("notes_connector", "concurrent")))

    before = objects_after(range(20))
    assert (objects_after(range(20, 80)) - before).total() < 30
