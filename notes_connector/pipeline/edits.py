"""Applies note plans to a draft."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from notes_connector.core.descriptions import spelled, under
from notes_connector.core.errors import NotesError, Unplaceable
from notes_connector.core.messages import Source, Status
from notes_connector.core.plans import (
    CreatePlan,
    ImportPlan,
    InboxPlan,
    MemoryPlan,
    MergePlan,
    MovePlan,
    NotePlan,
    Plan,
    RemovePlan,
    RenamePlan,
    StrikePlan,
    TickPlan,
)
from notes_connector.core.rights import Permission
from notes_connector.markdown import bullets, properties, task_lines
from notes_connector.markdown.inert import item_key, make_inert, plain
from notes_connector.markdown.strikes import strike_bullet
from notes_connector.pipeline import attachments, inbox
from notes_connector.pipeline.checker import Checker, Target
from notes_connector.pipeline.fillings import fill_notes
from notes_connector.pipeline.note_moves import move_note
from notes_connector.pipeline.reports import Report, quoted
from notes_connector.text.names import fold, title_of, twin_key
from notes_connector.text.when.repeats import spell_rule
from notes_connector.text.when.spoken_times import spell
from notes_connector.vault.turn import Turn
from notes_connector.vault.vault import Vault
from notes_connector.vault.writer.draft import Draft

LONGEST_ITEM = 4000


class Editing:
    """One attempt at one command's edits."""

    def __init__(self, draft: Draft, turn: Turn, vault: Vault, checker: Checker) -> None:
        self._draft = draft
        self._turn = turn
        self._vault = vault
        self._checker = checker
        self._today = turn.command.sent_at.date()
        self._unsaved = turn.command.attachments
        self._made: dict[str, str] = {}  # new notes by their folded names, which the vault doesn't list yet

    def apply(self, plan: Plan) -> Report:
        if isinstance(plan, InboxPlan):
            return self._keep(plan)
        if isinstance(plan, ImportPlan):
            return fill_notes(plan, self._draft, self._turn, self._vault, self._checker)
        assert isinstance(plan, NotePlan)
        return self._change(plan)

    def _change(self, plan: NotePlan) -> Report:
        target = self._checker.locate(plan, self._turn)
        if isinstance(plan, RemovePlan | MovePlan | TickPlan | StrikePlan) and not self._vault.is_shared_list(
            target.file
        ):
            # Before the line is looked for, so that a refusal doesn't tell whether it is there.
            self._checker.require_own(target.file, plain(plan.item), self._turn)
        match plan:
            case MemoryPlan(item=item) if len(item) > LONGEST_ITEM:
                raise Unplaceable(f"That is over the limit of {LONGEST_ITEM:,} characters.", "Send it in parts.")
            case MemoryPlan(property=str(key)):
                return self._set(target, key, plan)
            case MemoryPlan():
                return self._add(target, plan)
            case CreatePlan():
                return self._create(target, plan)
            case MovePlan():
                return self._move(target, plan)
            case RemovePlan():
                return self._remove(target, plan)
            case TickPlan():
                return self._tick(target, plan)
            case StrikePlan():
                return self._strike(target, plan)
            case RenamePlan() | MergePlan():
                return move_note(plan, target, self._draft, self._turn, self._vault)
        raise NotesError(f"A {plan.type} plan can't be carried out.")

    def _keep(self, plan: InboxPlan) -> Report:
        item = plan.item
        embeds = self._save_attachments(self._vault.inbox_file)
        file, edit = inbox.keep(self._draft, self._vault, " ".join([item, *embeds]), embeds, private=plan.private)
        self._draft.write(file, attachments.embed(edit.text, embeds))
        source = self._source(file, edit, make_inert(item))
        if plan.private and self._is_discreet():
            return Report(Status.INBOX, "Saved that privately in your inbox.", private=True)
        if not edit.changed and self._turn.view.can_see(file) and self._turn.view.shows(file, edit.line):
            return Report(Status.DUPLICATE, "Your inbox already has ", item, ".", source, plan.private)
        return Report(
            Status.INBOX, "Saved ", item, f"{' privately' * plan.private} in your inbox.", source, plan.private
        )

    def _add(self, target: Target, plan: MemoryPlan) -> Report:
        target, text, opening = self._open(target)
        embeds = self._save_attachments(target.file)
        links = {
            words: self._vault.link_target(file) for words, file in plan.links.items() if self._turn.view.read(file)
        } | embeds
        with _naming(target):
            item = " ".join([plan.item, *embeds])
            if plan.task:
                edit = self._add_task(target, text, plan, item, links)
            else:
                edit = _add_bullet(target, text, plan.location, item, links, plan.checkbox)
        if self._vault.public.can_see_heading(plan.location):  # else it was meant to be out of sight
            self._checker.require_visible(target.file, edit.location, self._turn)
        if edit.changed:
            self._draft.write(target.file, attachments.embed(edit.text, embeds))
            self._draft.added.append((target.file, item_key(edit.item)))
        private = self._vault.is_private(target.file, edit.location)
        if private and self._is_discreet():
            return Report(Status.SAVED, f"{opening}Filed that privately in {self._whose(target)}.", private=True)
        source = self._source(target.file, edit, make_inert(plan.item, links))
        place = f"{self._where(target, edit)}"
        # To say that it was there already would tell a member what they may not read.
        if not edit.changed and self._turn.view.shows(target.file, edit.line):
            return Report(Status.DUPLICATE, "I already have ", edit.item, f" in {place}.", source, private)
        due = f", due {spell(plan.due, plan.at)}" if plan.due else ""
        after = f"{' privately' * private} to {place}{due}{f', {spell_rule(plan.repeat)}' if plan.repeat else ''}."
        return Report(Status.SAVED, f"{opening}Added ", plan.item if plan.task else edit.item, after, source, private)

    def _add_task(self, target: Target, text: str, plan: MemoryPlan, item: str, links: dict[str, str]) -> bullets.Edit:
        when, form, person = (
            task_lines.Schedule(plan.due, plan.at, plan.repeat),
            self._vault.task_form,
            bool(target.person),
        )
        return bullets.add_task(
            text,
            plan.location,
            item,
            when,
            today=self._today,
            form=form,
            links=links,
            title=target.title,
            person=person,
        )

    def _set(self, target: Target, key: str, plan: MemoryPlan) -> Report:
        target, text, opening = self._open(target)
        with _naming(target):
            edit = properties.set_property(text, key, plan.item, also=plan.also, inline=plan.inline)
        self._checker.require_visible(target.file, edit.location, self._turn)
        if Permission.EDIT_OTHERS not in self._turn.rights and not opening:
            self._require_own_values(target.file, text, key, plan)
        self._draft.write(target.file, edit.text)
        if edit.changed:
            self._draft.added.append((target.file, item_key(f"{properties.property_key(key)}: {edit.item}")))
        source = self._source(target.file, edit, edit.item)
        whose = f"{target.person or target.title}'s {key}"
        value = spelled(plain(plan.item) if plan.item.startswith("[[") else plan.item)
        if not edit.changed:
            return Report(Status.DUPLICATE, f"I already have {quoted(value)} as {whose}.", source=source)
        if edit.previous:
            return Report(
                Status.SAVED, f"Changed {whose} from {quoted(spelled(plain(edit.previous)))} to ", value, ".", source
            )
        return Report(Status.SAVED, f"{opening}Saved ", value, f" as {whose}.", source)

    def _require_own_values(self, file: str, text: str, key: str, plan: MemoryPlan) -> None:
        """Even the same value again is refused, or guesses could find out a number. Nicknames only add up."""
        key = properties.property_key(key)
        if key in properties.LIST_KEYS and plan.also is not False:
            return
        for name, held in properties.read_properties(text).items():
            if name == key or ("mail" in name and "mail" in key):  # mail may go to an address under any such key
                for value in held.values:
                    self._checker.require_own(file, f"{name}: {value}", self._turn)

    def _create(self, target: Target, plan: CreatePlan) -> Report:
        was_there = target.exists or fold(target.file) in self._made
        target, text, opening = self._open(target)
        if was_there:
            return Report(Status.DUPLICATE, f"There is already a note called {target.title}.")
        opening = opening or f"Started your note for {target.title}. "
        asked = plan.alias or title_of(plan.file or "").strip()
        if not target.person and asked and twin_key(asked) != twin_key(target.title):
            with _naming(target):
                self._draft.write(target.file, properties.set_property(text, "aliases", asked).text)
            opening = f"{opening.removesuffix('. ')}, with {quoted(asked)} as an alias."
        if plan.private:
            with _naming(target):
                marked = properties.set_property(self._draft.read(target.file) or "", "private", "true")
            self._draft.write(target.file, marked.text)
            return Report(Status.SAVED, "Started that note, and marked it private.", private=True)
        return Report(Status.SAVED, opening.strip(), source=self._turn.view.source(target.file, (), 1, ""))

    def _remove(self, target: Target, plan: RemovePlan) -> Report:
        with _naming(target):
            edit = bullets.remove_bullet(
                self._draft.read(target.file) or "", plan.location, plan.item, ticked=plan.ticked
            )
        if not (edit.line and self._turn.view.can_see(target.file, edit.location)):
            return self._not_found(target, plan.item)
        self._checker.require_own(target.file, edit.item, self._turn)
        self._draft.write(target.file, edit.text)
        source = self._source(target.file, edit, edit.item)
        return Report(
            Status.REMOVED,
            "Removed ",
            task_lines.title_of_task(plan.item) if plan.ticked else edit.item,
            f" from {self._where(target, edit)}.",
            source,
        )

    def _tick(self, target: Target, plan: TickPlan) -> Report:
        with _naming(target):
            text = self._draft.read(target.file) or ""
            if plan.done:
                edit = bullets.tick_bullet(
                    text, plan.location, plan.item, today=self._today, form=self._vault.task_form
                )
            else:
                edit = bullets.untick_bullet(text, plan.location, plan.item)
        if not (edit.line and self._turn.view.can_see(target.file, edit.location)):
            return self._not_found(target, plan.item)
        words, place = task_lines.title_of_task(plan.item) or edit.item, self._whose(target)
        if not edit.changed:
            return Report(
                Status.DUPLICATE, "", words, f" is {'already' if plan.done else 'not'} ticked off in {place}."
            )
        self._draft.write(target.file, edit.text)
        following = task_lines.schedule_of(edit.following or "").day
        after = f" in {place}.{f' It is next due on {spell(following)}.' if following else ''}"
        source = self._source(target.file, edit, edit.item)
        return Report(Status.SAVED, "Ticked off " if plan.done else "Unticked ", words, after, source)

    def _strike(self, target: Target, plan: StrikePlan) -> Report:
        with _naming(target):
            edit = strike_bullet(self._draft.read(target.file) or "", plan.location, plan.item, plan.until)
        if not (edit.changed and self._turn.view.can_see(target.file, edit.location)):
            return self._not_found(target, plan.item)
        self._checker.require_own(target.file, edit.item, self._turn)
        self._draft.write(target.file, edit.text)
        private = self._vault.is_private(target.file, edit.location)
        source = self._source(target.file, edit, edit.item)
        return Report(Status.SAVED, "Crossed out ", edit.item, f" in {self._whose(target)}.", source, private)

    def _move(self, origin: Target, plan: MovePlan) -> Report:
        with _naming(origin):
            out, taken = bullets.take_bullet(self._draft.read(origin.file) or "", plan.location, plan.item)
        if not (out.changed and self._turn.view.can_see(origin.file, out.location)):
            return self._not_found(origin, plan.item)
        self._checker.require_own(origin.file, out.item, self._turn)
        self._draft.write(origin.file, out.text)
        elsewhere = plan.to.person or plan.to.file
        target, text, opening = self._open(self._checker.locate(plan.to, self._turn) if elsewhere else origin)
        with _naming(target):
            if plan.becomes and not taken.rest:
                edit = _add_bullet(target, text, plan.to.location, plan.becomes, {})
            else:
                edit = bullets.put_bullet(text, plan.to.location, taken, title=target.title, person=bool(target.person))
        self._checker.require_visible(target.file, edit.location, self._turn)
        self._draft.write(target.file, edit.text)
        if edit.changed:
            self._draft.added.append((target.file, item_key(edit.item)))
        if target.file == origin.file:
            old, new = (" > ".join(side.location[-2:]) or "the top" for side in (out, edit))
            journey = f" from {old} to {new} in {self._whose(origin)}."
        else:
            journey = f" from {self._whose(origin)} to {self._where(target, edit)}."
        return Report(Status.SAVED, f"{opening}Moved ", edit.item, journey, self._source(target.file, edit, edit.item))

    def _open(self, target: Target) -> tuple[Target, str, str]:
        """The note with its text, made from its template if need be, and a sentence that says so."""
        if not target.exists:
            target = Target(self._made.setdefault(fold(target.file), target.file), target.person, exists=False)
        with _naming(target):
            if (text := self._draft.read(target.file)) is not None:
                return target, text, ""
        text = self._vault.starting_text(target.file, person=bool(target.person), now=self._turn.command.sent_at)
        self._draft.write(target.file, text)
        named = f"for {target.person}" if target.person else f"called {target.title}"
        return target, text, "" if self._turn.view.periods.of(target.file) else f"Started a note {named}. "

    def _save_attachments(self, beside: str) -> dict[str, str]:
        unsaved, self._unsaved = self._unsaved, ()
        return attachments.save(self._draft, self._vault, unsaved, beside)

    def _is_discreet(self) -> bool:
        """Whether the reply must neither repeat a private item nor tell if it was there already."""
        return Permission.PRIVATE not in self._turn.rights or self._turn.command.spoken

    def _whose(self, target: Target) -> str:
        if not target.person and target.file == self._vault.inbox_file:
            return "your inbox"
        if target.person == self._turn.view.owner and self._turn.command.sender.name in ("owner", "room"):
            return "your note"
        if target.person:
            return f"{target.person}'s note"
        return f"your note for {target.title}" if self._turn.view.periods.of(target.file) else target.title

    def _where(self, target: Target, edit: bullets.Edit) -> str:
        """Without a heading that only repeats the note's name."""
        is_titled = edit.location and fold(edit.location[0]) == fold(target.title)
        return f"{self._whose(target)}{under(edit.location[1:] if is_titled else edit.location)}"

    def _source(self, file: str, edit: bullets.Edit, text: str) -> Source:
        return self._turn.view.source(file, edit.location, edit.line, text)

    def _not_found(self, target: Target, item: str) -> Report:
        return Report(Status.UNKNOWN, "I can't find ", item, f" in {self._whose(target)}.")


def _add_bullet(
    target: Target, text: str, location: Sequence[str], item: str, links: dict[str, str], checkbox: bool | None = None
) -> bullets.Edit:
    return bullets.add_bullet(
        text, location, item, links=links, task=checkbox, title=target.title, person=bool(target.person)
    )


@contextmanager
def _naming(target: Target) -> Iterator[None]:
    """The editor knows only text, so its refusals get the note's name here."""
    try:
        yield
    except Unplaceable as refusal:
        if target.file in refusal.cause:
            raise
        raise Unplaceable(f"{target.file}: {refusal.cause}", refusal.remedy) from refusal
