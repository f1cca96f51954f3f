"""What is to be done about one person, before it is known whose note that is."""

from typing import Literal

from pydantic import Field

from notes_connector.core.messages import Record
from notes_connector.core.plans import RetrievalPlan, Topic
from notes_connector.parse.meaning import Category


class Errand(Record):
    action: Literal["keep", "forget", "create", "ask"] = "keep"
    topic: Topic | None = None
    item: str = ""  # worded as it would be written
    thing: str = ""  # for a like, dislike or gift: the item without its qualifier or hedge
    property: str | None = None
    heading: str | None = None  # one that the speaker named
    context: str = ""  # what the speaker said of its kind: "band", "the smell of"
    category: Category | None = None  # where an earlier filing has settled it
    links: dict[str, str] = Field(default_factory=dict)
    hedged: bool = False
    changed: bool = False  # "now", "any more"
    side_in_doubt: bool = False
    retrieval: RetrievalPlan | None = None
    mention: str = ""  # the words of a question that stand for the person
