"""What happened to the speaker, as a line of that day's note."""

from datetime import date

from notes_connector.core.plans import MemoryPlan
from notes_connector.core.proposal_forms import doing
from notes_connector.core.proposals import Proposal
from notes_connector.memory.scene import Scene
from notes_connector.remember.note_spots import outline_of, spot_for_remarks
from notes_connector.text.words import capitalised


def to_daily_note(words: str, day: date, scene: Scene) -> Proposal:
    file = scene.view.daily_file(day)
    location = spot_for_remarks(outline_of(file, scene))
    return doing(MemoryPlan(file=file, location=location, item=capitalised(words), checkbox=False, create=True))
