"""The text that a new note starts with."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from notes_connector.core.assets import TEMPLATES
from notes_connector.core.errors import NotesError, Unplaceable
from notes_connector.markdown.outline import Outline, parse
from notes_connector.markdown.properties import set_property
from notes_connector.markdown.templates import fill
from notes_connector.text.names import fold, folder_of, title_of, twin_key
from notes_connector.vault.file_names import Naming
from notes_connector.vault.index import Index
from notes_connector.vault.layout import PERSON_WORDS, Kind
from notes_connector.vault.notes import read_text
from notes_connector.vault.obsidian import Period
from notes_connector.vault.periods import Dated, Periods

OUR_TEMPLATE = TEMPLATES / "interpersonal.md"
_FILLER_WORDS = frozenset({"template", "tpl", "tmpl", "t", "new", "note", "default", "basic", "profile"})


class Starting:
    def __init__(self, index: Index, naming: Naming, periods: Periods, person_tags: tuple[str, ...]) -> None:
        self._index = index
        self._naming = naming
        self._periods = periods
        self._person_tags = person_tags

    def person_template(self) -> Path:
        if configured := self._index.template:
            if found := self._template_at(configured):
                return found
            raise Unplaceable(f"The template {configured} isn't there.", "Correct `template` in config.toml.")
        folder = twin_key(self._naming.people_folder())
        assigned = (file for at, file in self._index.obsidian.folder_templates if at and twin_key(at) == folder)
        return self._template_at(next(assigned, "")) or self._template_named_for_people() or OUR_TEMPLATE

    def text(self, file: str, *, person: bool, now: datetime) -> str:
        if not person:
            dated = self._periods.to_be(file, now.date())
            named = self._index.obsidian.series[dated.period].template if dated else ""
            template = self._template_at(named) or self._template_at(self._assigned_to(folder_of(file)))
            return self._fill(template, file, now, dated) if template else ""
        text = self._fill(self.person_template(), file, now)
        if self._person_tags and not self._index.rules.person(file, self._index.catalog.reader.read(text)):
            return set_property(text, "tags", self._person_tags[0]).text  # or they would never be found again
        return text

    def outline(self) -> Outline:
        try:
            return _parse(self._fill(self.person_template(), "Name.md", datetime(2000, 1, 1)))
        except NotesError:  # reported when a note is made from it; it needn't stop other commands
            return _parse(self._fill(OUR_TEMPLATE, "Name.md", datetime(2000, 1, 1)))

    def _assigned_to(self, folder: str) -> str:
        """Templater's template for this folder, or for the nearest above it."""
        inside = f"{twin_key(folder)}/"
        fitting = [
            pair
            for pair in self._index.obsidian.folder_templates
            if pair[0] and inside.startswith(f"{twin_key(pair[0])}/")
        ]
        return max(fitting, key=lambda pair: len(pair[0]), default=("", ""))[1]

    def _fill(self, template: Path, file: str, now: datetime, dated: Dated | None = None) -> str:
        text = read_text(template.resolve())
        if text is None:
            raise Unplaceable(f"The template {template} can't be read.", "Check its permissions, and save it as UTF-8.")
        obsidian, is_a_week = self._index.obsidian, dated and dated.period is Period.WEEK
        language = self._periods.language(of_text=bool(dated) and ("ddd" in text or "MMM" in text))
        return fill(
            text.removeprefix("\ufeff"),
            title=title_of(file),
            now=now,
            day=dated.first if dated else None,
            folder=folder_of(file),
            language=replace(language, first_weekday=dated.first.weekday()) if is_a_week and dated else language,
            date_format=obsidian.date_format,
            time_format=obsidian.time_format,
        )

    def _templates(self) -> list[str]:
        with self._index.lock:
            self._index.ensure_started()
            return sorted(file for file, kind in self._index.listing.others.items() if kind is Kind.TEMPLATE)

    def _template_at(self, name: str) -> Path | None:
        if not name:
            return None
        ending = f"/{twin_key(name).removesuffix('.md')}.md"
        listed = sorted((file for file in self._templates() if f"/{twin_key(file)}".endswith(ending)), key=len)
        paths = [self._index.root / file for file in listed]
        if name == self._index.template:  # the owner may keep this one anywhere
            paths += [self._index.root / name, Path(name).expanduser(), Path("/", name)]
        return next((path for path in paths if path.is_file()), None)

    def _template_named_for_people(self) -> Path | None:
        ranked = []
        for file in self._templates():
            words = {word for word in fold(title_of(file)).split() if not word.isdecimal()} - _FILLER_WORDS
            beside_people = not words and self._index.rules.in_people_folder(file)
            if beside_people or (words and words <= PERSON_WORDS | {"friend"}):
                ranked.append((not beside_people, words.isdisjoint({"person", "people"}), folder_of(file), file))
        return self._index.root / min(ranked)[-1] if ranked else None


@lru_cache(maxsize=2)
def _parse(text: str) -> Outline:
    return parse(text)
