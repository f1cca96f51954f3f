"""Says people's requests for a reminder, from the fifth of TOPv2 that is held out, and counts the dated tasks.

python -m scripts.evaluate.reminders --data DIR
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from notes_connector.core.messages import Command
from notes_connector.markdown.outline import parse
from notes_connector.markdown.task_lines import tasks_in
from notes_connector.pipeline.pipeline import Pipeline
from notes_connector.vault.workspace import Workspace
from scripts.train.requests import as_typed, is_held_out, topv2_rows

# The requests were written in 2018, and some give a weekday with its date.
SAID_AT = datetime(2018, 7, 25, 8, 10, tzinfo=UTC)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds topv2.jsonl.gz")
    parser.add_argument("--trained-on", action="store_true", help="use the other four fifths")
    parser.add_argument("--now", type=datetime.fromisoformat, default=SAID_AT, help="when they are said, with a zone")
    parser.add_argument("--show", action="store_true", help="print each request with its reply")
    arguments = parser.parse_args()
    texts = [
        as_typed(row["text"])
        for row in topv2_rows(arguments.data)
        if row["intent"] == "CREATE_REMINDER" and "DATE_TIME" in row["parse"]
        if is_held_out(row["text"]) != arguments.trained_on
    ]
    endings: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        (vault := Path(folder, "vault")).mkdir()
        (vault / "Home.md").touch()
        with closing(Pipeline(Workspace.open(vault, Path(folder, "home")))) as pipeline:
            for number, text in enumerate(texts):
                (reminders := vault / "Reminders.md").write_text("")
                reply = pipeline.handle(Command(text=text, conversation=str(number), sent_at=arguments.now))
                is_dated = tasks_in(reminders.name, parse(reminders.read_text(encoding="utf-8")))
                endings["a dated task" if is_dated else reply.status] += 1
                if arguments.show:
                    print(f"{'+' if is_dated else '-'} {text}\n    {reply.text}")
    for ending, count in endings.most_common():
        print(f"{ending:14} {count:4} of {len(texts)}  {count / len(texts):6.1%}")


if __name__ == "__main__":
    main()
