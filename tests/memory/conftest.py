from datetime import UTC, datetime

import pytest

NOON = datetime(2031, 3, 4, 12, tzinfo=UTC)


@pytest.fixture
def people(write):
    """people(Ines="- Vegan") writes People/Ines.md. A `;` parts bullets, and `_` in a name is a space."""

    def write_all(**notes):
        for name, text in notes.items():
            body = text if "\n" in text else "".join(f"- {line.strip()}\n" for line in text.split(";") if line)
            write(f"People/{name.replace('_', ' ')}.md", body)

    return write_all


@pytest.fixture
def talk(say):
    """Says each sentence on 4 March 2031, and gives the last reply."""
    return lambda *texts, **fields: [say(text, **{"sent_at": NOON} | fields) for text in texts][-1]


@pytest.fixture
def note(vault):
    return lambda name: (vault / f"People/{name}.md").read_text()
