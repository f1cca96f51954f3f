"""The index follows the vault, heals itself, and does bounded work before a question."""

import random
import threading
import time

import pytest

from notes_connector.markdown.outline import parse
from notes_connector.recall.index import indexer as indexing
from notes_connector.recall.index import passage_store as storing
from notes_connector.recall.index.passages import passages_of
from notes_connector.vault.notes import Note

KEY = "Where is the spare key?"


@pytest.fixture(autouse=True)
def house(write):
    return write("House.md", "The spare key is under the blue pot.\n")


@pytest.fixture
def index_file(home, search):
    search(KEY)
    return next(home.rglob("search.sqlite3"))


def fill(write, count):
    for number in range(count):
        write(f"Notes/{number}.md", f"Meeting {number} was about budget {number}.\n")


def test_a_fact_just_saved_is_found_by_the_next_question(apply, search):
    assert search("Where is the tent?").status == "unknown"
    apply(type="inbox", item="The tent is in the loft")
    assert "loft" in search("Where is the tent?").text


def test_edits_renames_and_deletions_are_followed(house, search):
    search(KEY)
    house.write_text("Intro.\n\nThe spare key is with Olga.\n")
    assert (search(KEY).sources[0].line, search(KEY).sources[0].text) == (3, "The spare key is with Olga.")
    moved = house.rename(house.with_name("Flat.md"))
    assert {source.file for source in search(KEY).sources} == {"Flat.md"}
    moved.write_text("")
    assert search(KEY).sources == ()


def test_a_change_made_while_stopped_is_seen(house, open_pipeline):
    def best():
        pipeline = open_pipeline()
        return pipeline.recall.search(KEY, pipeline.workspace.view("trusted"))[0].text

    assert "blue pot" in best()
    house.write_text("The spare key is with Olga.\n")
    assert "Olga" in best()


def test_only_new_passages_are_encoded(house, pipeline, search):
    search(KEY)
    house.write_text("The fuse box is in the cellar. The spare key is under the blue pot.\n")
    pipeline.workspace.vault.refresh()
    pipeline.recall.indexer.step()
    assert pipeline.recall.indexer.progress() == indexing.Progress(1, 0, 2, 1)


def big_note(seed):
    shapes = [
        "- Parcel {0} came\n\t- from shop {0}",
        "\nIt rained on day {0}. The shed\nleaked {0} times.\n",
        "- Parcel {0} went",
        "- Parcel {0} was lost",
    ] * 25 + [
        "\n## Private\n- Secret {0}",
        "\n### Week {0}",
        "\n# Year {0}",
        "\n%%\n" + "- Hidden {0}\n\n" * 50 + "%%\n",
        "\n```\n" + "- Code {0}\n" * 50 + "```\n",
    ]
    return "".join(f"{shape.format(at)}\n" for at, shape in enumerate(random.Random(seed).choices(shapes, k=2500)))


def test_a_big_note_is_read_in_parts_and_an_edit_reads_few_again(write, pipeline, monkeypatch):
    def indexed(text):
        write("Big.md", text)
        pipeline.workspace.vault.refresh()
        read.clear()
        while indexer.progress().notes_left:
            indexer.step()
        stored = indexer.use(lambda store: store.passages(store.within(["Big.md"]).tolist()))
        assert sorted(stored.values()) == sorted(passages_of(Note("Big.md", text, parse(text), (0, 0))))
        return stored.keys()

    indexer, text, read = pipeline.recall.indexer, big_note(1), []
    monkeypatch.setattr(indexing, "parse", lambda text: read.append(text) or parse(text))
    before = indexed(text)
    assert len(read) > 10
    after = indexed(text.replace("\n- Parcel", "\n- Oiled the hinge\n- Parcel", 1))
    assert (len(read) <= 2, len(after - before), before - after) == (True, 1, set())


def test_a_question_does_not_wait_for_the_whole_of_a_big_note(write, pipeline, search, monkeypatch):
    monkeypatch.setattr(indexing, "WORK_SECONDS", 0)
    monkeypatch.setattr(indexing, "PASSAGES_A_WRITE", 50)
    write("Big.md", big_note(2))
    reply = search(KEY)
    assert ("blue pot" in reply.text, "still indexing" in reply.text) == (True, True)


def test_new_word_lists_keep_the_vectors(index_file, open_pipeline, monkeypatch):
    monkeypatch.setattr(storing, "READING", storing.READING + 1)
    monkeypatch.setattr(storing, "terms_of", lambda text: {"reread": "reread"})
    indexer = open_pipeline().recall.indexer
    assert indexer.progress().notes_left == 1
    indexer.step()
    assert indexer.progress().complete
    assert indexer.use(lambda store: (store.files_holding(["reread"]), store.files_holding(["spare"]))) == (
        {"House.md"},
        set(),
    )


def test_it_heals_when_deleted_while_running(index_file, write, search):
    for file in index_file.parent.glob("search.*"):
        file.unlink()
    write("Shed.md", "The mower is in the shed.\n")
    assert "blue pot" in search(KEY).text
    assert index_file.stat().st_size > 0


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("running", [True, False])
def test_it_heals_when_damaged(home, write, open_pipeline, seed, running):
    def best(pipeline):
        pipeline.workspace.vault.refresh()
        return pipeline.recall.search(KEY, pipeline.workspace.view("trusted"))[0].text

    first = open_pipeline()
    best(first)
    first.close()
    second = open_pipeline()
    if running:
        best(second)
    path, noise = next(home.rglob("search.sqlite3")), random.Random(seed)
    content = path.read_bytes()
    start = seed * len(content) // 6
    path.write_bytes(content[:start] + noise.randbytes((len(content) - start) * (seed % 2)))
    write("House.md", "The spare key is with Olga.\n")
    assert "Olga" in best(second)


def test_a_cache_folder_that_cannot_be_made_leaves_it_in_memory(home, search):
    (home / "cache").write_text("a file in the folder's place")
    assert "blue pot" in search(KEY).text


def test_unreadable_notes_are_skipped(write, pipeline, search):
    write("Binary.md", b"\xff\x00\xfe" * 50)
    write("Deep.md", "".join(f"{'  ' * depth}- level\n" for depth in range(200)))
    assert "blue pot" in search(KEY).text
    assert pipeline.recall.indexer.progress().complete


def test_a_large_backlog_gets_bounded_useful_work_and_says_so(write, pipeline, search, monkeypatch):
    monkeypatch.setattr(indexing, "SMALL_NOTES", 5)
    monkeypatch.setattr(indexing, "WORK_SECONDS", 0)
    fill(write, 80)
    reply = search(KEY)
    assert reply.status == "answered"
    assert "blue pot" in reply.text
    assert "still indexing" in reply.text
    assert pipeline.recall.indexer.progress().notes_left > 0


def test_the_background_indexer_finishes_and_follows(write, pipeline):
    def wait_for(passages):
        deadline = time.monotonic() + 120
        while (progress := indexer.progress()).passages != passages or not progress.complete:
            assert time.monotonic() < deadline, progress
            time.sleep(0.02)

    fill(write, 30)
    indexer, stop = pipeline.recall.indexer, threading.Event()
    assert indexer.health().detail == "Indexing: 0 of 31 notes read"
    thread = threading.Thread(target=indexer.run, args=(stop,))
    thread.start()
    try:
        wait_for(31)
        write("Shed.md", "The mower is in the shed.\n")
        wait_for(32)
    finally:
        stop.set()
        thread.join()
    assert indexer.health().detail == "32 passages in 32 notes"


def test_the_background_indexer_outlives_an_absent_vault_and_ends_on_close(vault, pipeline):
    indexer = pipeline.recall.indexer
    vault.rename(vault.with_name("away"))
    thread = threading.Thread(target=indexer.run, args=(threading.Event(),), daemon=True)
    thread.start()
    assert not indexer.health().ok
    vault.with_name("away").rename(vault)
    deadline = time.monotonic() + 120
    while indexer.health().detail != "1 passage in 1 note":
        assert time.monotonic() < deadline
        time.sleep(0.02)
    indexer.close()
    thread.join(60)
    assert not thread.is_alive()


def test_the_index_command(cli, vault):
    (done,) = cli("index", "--json").replies
    assert (done["status"], done["notes"], done["passages"], done["passages_left"]) == ("done", 1, 1, 0)
    assert [path.name for path in vault.iterdir()] == ["House.md"]
    assert cli("index", "--vault", vault / "missing").returncode == 1
