"""A request of several steps.

The steps, their types, their notes and their recipients are all fixed from the user's sentence before anything is
looked up. What a mail or a page says can then fill in a date or a title, and can never add or redirect a step.
"""

from collections.abc import Sequence
from dataclasses import replace

from notes_connector.actions.actions import Actions
from notes_connector.core.errors import NotesError
from notes_connector.core.messages import Reply, Source, Status
from notes_connector.core.plans import InboxPlan, MemoryPlan, Plan
from notes_connector.core.proposals import Proposal, Question, Route
from notes_connector.llm import cited_answers
from notes_connector.llm.action_checks import action_plan
from notes_connector.llm.context import Briefing
from notes_connector.llm.exchange import Exchange
from notes_connector.llm.failures import Ungrounded
from notes_connector.llm.grounding import require_words_from
from notes_connector.llm.schemas import Given, describe_actions, plans_schema, read_plans
from notes_connector.llm.web_search import search_web
from notes_connector.markdown.inline import one_line
from notes_connector.recall.recall import Recall

MOST_STEPS = 4
LONGEST_FINDING = 4000
LONGEST_REPLY = 1000
_LOOK_UPS = {
    "mail_search": "Searched your mail",
    "agenda": "Read your calendar",
    "reminder_list": "Read your reminders",
    "retrieval": "Searched your notes",
    "web_search": "Searched the web",
}
_WRITES = {
    "memory": "Filled in the note",
    "inbox": "Filled in the note",
    "event_add": "Filled in the event",
    "reminder_add": "Filled in the reminder",
    "mail_draft": "Wrote the mail",
    "mail_send": "Wrote the mail",
    "chat": "Answered from that",
}
_NEVER_FROM_FINDINGS = ("to", "cc", "guests", "everyone", "reply", "person", "file", "location", "property")


class Steps:
    def __init__(self, briefing: Briefing, exchange: Exchange, recall: Recall, actions: Actions) -> None:
        self._briefing = briefing
        self._turn = briefing.scene.turn
        self._exchange = exchange
        self._recall = recall
        self._actions = actions
        self._done: list[str] = []
        self._found: list[str] = []
        self._sources: list[Source] = []

    def run(self, steps: Sequence[Given]) -> Proposal:
        looks = [step for step in steps if step["type"] in _LOOK_UPS]
        later = [step for step in steps if step["type"] == "then"]
        if not looks or len(steps) > MOST_STEPS or len(looks) + len(later) < len(steps):
            raise Ungrounded("those aren't look-ups followed by what to do with them")
        try:
            for step in looks:
                self._look_up(step)
            results = [self._fill(step) for step in later]
        except NotesError as stop:  # including an outage, which must not hold up later commands
            return self._showing(Proposal(Route.ACTION, reply=Reply(status=Status.ERROR, text=str(stop))))
        plans = tuple(result for result in results if not isinstance(result, str))
        said = " ".join(result for result in results if isinstance(result, str))
        if not plans:
            reply = Reply(status=Status.ANSWERED, text=said, sources=tuple(self._sources[: cited_answers.MOST_SOURCES]))
            return self._showing(Proposal(Route.ACTION, reply=reply))
        return self._showing(Proposal(Route.ACTION, plans, remark=said))

    def _showing(self, proposal: Proposal) -> Proposal:
        steps = " ".join(f"{number}. {step}." for number, step in enumerate(self._done, 1))
        return replace(proposal, remark=f"{proposal.remark} Steps: {steps}".strip()) if steps else proposal

    def _look_up(self, step: Given) -> None:
        scene = self._briefing.scene
        if step["type"] == "retrieval":
            lines = cited_answers.lines_for(
                cited_answers.retrieval_plan(step, self._briefing), scene.view, self._recall
            )
            reply = Reply(status=Status.ANSWERED, text="\n".join(map(cited_answers.shown, lines)), sources=tuple(lines))
        elif step["type"] == "web_search":
            reply = search_web(step["query"], self._exchange, str(scene.workspace.settings.zone))
        else:
            reply = self._read(step)
        subject = step.get("query") or step.get("sender") or step.get("about")
        self._done.append(_LOOK_UPS[step["type"]] + (f" for “{one_line(subject)}”" if subject else ""))
        if reply.status not in (Status.ANSWERED, Status.DONE) or not reply.text:
            raise NotesError(reply.text or "Your notes don't say.", "So I stopped there.")
        self._found.append(reply.text[:LONGEST_FINDING])
        self._sources += reply.sources

    def _read(self, step: Given) -> Reply:
        plan = action_plan(step, self._briefing)
        if plan.needs() not in self._turn.rights:
            raise NotesError("That isn't allowed from here.", "The owner can ask from the web page or the terminal.")
        completed = self._actions.complete(plan, self._turn)
        result: object = completed.question or completed.reply
        for ready in completed.plans:
            assert isinstance(ready, type(plan))
            result = self._actions.carry_out(ready, self._turn)
        if not isinstance(result, Reply):
            cause = result.text if isinstance(result, Question) else "That step can't be done."
            raise NotesError(cause, "Ask again, with that settled.")
        return result

    def _fill(self, step: Given) -> Plan | str:
        kind, scene, exchange = step["do"], self._briefing.scene, self._exchange
        exchange.restart_clock()
        prompt = f"{exchange.prompts['step']}\n{describe_actions([kind]) or kind}"
        facts = {"now": f"{scene.now:%A %Y-%m-%d %H:%M}", "found": self._found, "said": scene.said}
        filled = read_plans(exchange.ask(prompt, facts, plans_schema([kind])), [kind])
        if not filled:
            raise NotesError("What I found doesn't say enough for the next step, so I stopped there.")
        given = {key: value for key, value in filled[0].items() if key not in _NEVER_FROM_FINDINGS}
        try:
            result = self._checked(given, step)
        except Ungrounded:
            raise NotesError("The LLM's next step didn't match what I found, so I stopped there.") from None
        self._done.append(_WRITES[kind])
        return result

    def _checked(self, given: Given, step: Given) -> Plan | str:
        found = " ".join(self._found)
        if given["type"] == "chat":
            return one_line(given["text"])[:LONGEST_REPLY]
        if given["type"] not in ("memory", "inbox"):
            recipients = {"to": step.get("to", [])} if given["type"].startswith("mail") else {}
            return action_plan(given | recipients, self._briefing, found)
        if not (item := given.get("item", "").strip()):
            raise Ungrounded("there is nothing to keep")
        require_words_from(item, self._briefing.scene.said, found)
        if "person" in step:
            subject = self._briefing.subject(step["person"])
            return MemoryPlan(person=subject.name, file=subject.file, item=item)
        return MemoryPlan(file=self._briefing.note(step["file"]), item=item) if "file" in step else InboxPlan(item=item)
