"""The page's ways to find a note or a person, and to read one."""

from collections.abc import Iterable, Sequence

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import NotFound

from notes_connector.api import Note, Turn, View, Workspace, find_people
from notes_connector.core.messages import Command, Role
from notes_connector.text.names import fold, folder_of, title_of
from webhook.page.note_tree import property_trees, section_tree

LONGEST_QUERY = 200


def shown_at_most() -> int:
    """A list grows as the page asks for more of it."""
    return max(1, request.args.get("limit", 50, type=int))


def name_of(file: str, view: View) -> str:
    person = view.person_at(file)
    return person.name if person else title_of(file)


def note_routes(workspace: Workspace) -> Blueprint:
    routes = Blueprint("vault", __name__)
    routes.before_request(workspace.vault.refresh)

    def asked_for() -> tuple[Note, View]:
        view = workspace.view(Role.TRUSTED)
        if (note := view.read(request.args.get("file", ""))) is None:
            raise NotFound("That note isn't in the vault any more.")
        return note, view

    @routes.get("/notes")
    def notes() -> Response:
        """People, and unless `people` is given the other notes after them."""
        view, query = workspace.view(Role.TRUSTED), request.args.get("q", "").strip()[:LONGEST_QUERY]
        people = _found(query, ((one.file, (one.name, *one.aliases)) for one in view.people()))
        others = [] if "people" in request.args else _found(query, _other_notes(view))
        if query and not people:  # a slip, a likeness of sound, or "my sister"
            turn = Turn(Command(text=query), workspace.rights(Role.TRUSTED), view)
            others += [person.file for person in find_people(query, turn).candidates]
        files, limit = [*people, *others], shown_at_most()
        rows = [
            {"file": file, "title": name_of(file, view), "folder": folder_of(file), "isPerson": bool(person)}
            | {"hasTwin": bool(person) and len(view.people_named(name_of(file, view))) > 1}
            for file in files[:limit]
            for person in [view.person_at(file)]
        ]
        is_taken = bool(view.titles().get(fold(query.rpartition("/")[2])))
        return jsonify(notes=rows, more=len(files) > limit, canStart=bool(fold(query)) and not is_taken)

    @routes.get("/note")
    def note() -> Response:
        found, view = asked_for()
        sections = [{"location": part.path, "tree": section_tree(found, part, view)} for part in found.outline.sections]
        return jsonify(
            file=found.file,
            title=name_of(found.file, view),
            url=view.source(found.file, (), 1, "").url,
            properties=property_trees(found, view),
            sections=sections,
        )

    return routes


def _other_notes(view: View) -> Iterable[tuple[str, list[str]]]:
    names: dict[str, list[str]] = {}
    for name, files in view.titles().items():
        for file in files:
            if not view.person_at(file):
                names.setdefault(file, [title_of(file), file.removesuffix(".md")]).append(name)
    return names.items()


def _found(query: str, notes: Iterable[tuple[str, Sequence[str]]]) -> list[str]:
    """Those where each word begins a word of a name, or that hold the letters however spaced. The nearest first."""
    wanted = fold(query)
    words, letters = wanted.split(), wanted.replace(" ", "")
    ranked = []
    for file, names in notes:
        folded = [fold(name) for name in (names if wanted else names[:1])]
        begins = any(all(f" {word}" in f" {name}" for word in words) for name in folded)
        if begins or any(letters in name.replace(" ", "") for name in folded):
            ranked.append((wanted not in folded, not begins, folded[0], file))
    return [file for *_, file in sorted(ranked)]
