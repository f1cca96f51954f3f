"""Settles whom errands are about, or asks, and then plans them."""

from collections.abc import Sequence
from dataclasses import replace

from notes_connector.core.descriptions import listed
from notes_connector.core.messages import Status
from notes_connector.core.plans import CreatePlan, InboxPlan, RetrievalPlan
from notes_connector.core.proposal_forms import doing, joined, saying, to_inbox
from notes_connector.core.proposals import Choice, Proposal, Question, Route
from notes_connector.memory.resolver import MOST_CHOICES, Found, is_pronoun
from notes_connector.memory.scene import Scene, Subject
from notes_connector.remember.errands import Errand
from notes_connector.remember.filing import file_errand
from notes_connector.remember.forgetting import forget
from notes_connector.remember.lessons import name_lessons
from notes_connector.text.words import replace_words, words_of
from notes_connector.vault.view import Person


def for_subject(errands: Sequence[Errand], subject: Subject, scene: Scene) -> Proposal:
    return joined(_plan(errand, subject, scene) for errand in errands)


def for_found(errands: Sequence[Errand], found: Found, said: str, scene: Scene) -> Proposal:
    """`said` is the mention that `found` came from."""
    writes = any(errand.action in ("keep", "create") for errand in errands)
    if found.sure and found.candidates:
        return joined(for_subject(errands, scene.subject(person), scene) for person in found.candidates)
    if found.hidden and writes:
        return _unresolved(to_inbox(scene.said, "The owner can file it from there.", sure=True))
    if not writes and not found.candidates:
        return _unresolved(_nobody(errands, found.new_name or said, scene))
    if found.sure and found.new_name and not (scene.turn.command.spoken and said and not found.is_speaker):
        return for_subject(errands, scene.subject(found.new_name), scene)
    return _unresolved(asking_who(errands, found if writes else replace(found, new_name=None), said, scene))


def asking_who(errands: Sequence[Errand], found: Found, said: str, scene: Scene) -> Proposal:
    people = found.candidates[: MOST_CHOICES - bool(found.new_name)]
    labels = [_label(person, people) for person in people]
    choices = [_choice(label, errands, one, scene, said) for label, one in zip(labels, people, strict=True)]
    if people:
        others = ["somebody else"] * (len(found.candidates) > len(people) and not found.new_name)
        others += [f"someone new called {found.new_name}"] * bool(found.new_name)
        text = f"Do you mean {listed([*labels, *others], 'or')}?"
        choices += [_choice(f"New: {found.new_name}", errands, found.new_name, scene)] if found.new_name else []
    elif found.new_name:
        text = f"Shall I start a note for {found.new_name}?"
        if scene.turn.command.spoken:
            text += f" I have it as {'-'.join(''.join(words_of(found.new_name)).upper())}; you can spell it for me."
        choices = [_choice("Yes", errands, found.new_name, scene), Choice(label="No")]
    elif words_of(said)[:1] == ("my",):
        text = f"Who is {replace_words(said, 'my', 'your')}? It's in your inbox for now."
    else:
        text = "Who is that about? It's in your inbox for now."
    context = {
        "about": "person",
        "said": said,
        "spoken": scene.turn.command.spoken,
        "new_name": found.new_name,
        "files": [person.file for person in found.candidates],
        "errands": [errand.model_dump(mode="json", exclude_defaults=True) for errand in errands],
    }
    waiting = scene.said if any(errand.action == "keep" for errand in errands) else None
    question = Question(text=text, choices=tuple(choices), waiting=waiting, context=context)
    return Proposal(Route.RETRIEVAL if errands[0].action == "ask" else Route.MEMORY, question=question, sure=False)


def _unresolved(proposal: Proposal) -> Proposal:
    """Marks the turn so that a later "she" doesn't reach past it."""
    return replace(proposal, context={"unresolved": True})


def _label(person: Person, among: Sequence[Person]) -> str:
    has_namesake = sum(other.name == person.name for other in among) > 1
    return person.file.removesuffix(".md") if has_namesake else person.name


def _choice(label: str, errands: Sequence[Errand], person: Person | str, scene: Scene, said: str = "") -> Choice:
    subject = scene.subject(person)
    proposal = for_subject(errands, subject, scene)
    plans = [plan.to_json() for plan in proposal.plans] or [*(proposal.reply.plans if proposal.reply else ())]
    if proposal.question and proposal.question.waiting:  # a choice can't ask again
        plans.append(InboxPlan(item=proposal.question.waiting).to_json())
    lessons = name_lessons(said, subject, scene, spoken=scene.turn.command.spoken) if said else ()
    return Choice(label=label, plans=tuple(plans), lessons=lessons)


def _nobody(errands: Sequence[Errand], name: str, scene: Scene) -> Proposal:
    if is_pronoun(name) or not name:
        return saying(Status.UNKNOWN, "I'm not sure who you mean. Say it again with their name.")
    if retrieval := errands[0].retrieval:
        return doing(retrieval.model_copy(update={"person": name}))
    return saying(Status.UNKNOWN, f"I have no note for {replace_words(name, 'my', 'your')}.")


def _plan(errand: Errand, subject: Subject, scene: Scene) -> Proposal:
    if errand.retrieval:
        return doing(_asking_about(errand.retrieval, errand.mention, subject))
    if errand.action == "forget":
        return forget(errand, subject)
    if errand.action == "create":
        return doing(CreatePlan(person=subject.name, file=subject.file))
    return file_errand(errand, subject, scene)


def _asking_about(plan: RetrievalPlan, mention: str, subject: Subject) -> RetrievalPlan:
    question = plan.question or ""
    if words_of(mention) not in (("i",), ("my",), ("me",)):
        question = replace_words(question, mention, subject.name)
    return plan.model_copy(update={"person": subject.name, "file": subject.file, "question": question})
