"""The office's export profiles. Each covers all templates, and is kept by ids, so that it outlives any renaming."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
from sqlalchemy import select

from core.export.profile import OF_A_FIELD, Column, Profile
from core.teaching.lesson import Field, Lesson
from core.workspace.tables import TemplateRow
from core.workspace.workspace import Workspace

_KEY = "export profiles"
_decode_fields = msgspec.json.Decoder(tuple[Field, ...]).decode


class Listed(NamedTuple):
    name: str  # numbered where templates share one
    lesson: Lesson  # its fields alone


def unused_name(name: str, taken: Iterable[str]) -> str:
    known, candidate, number = {one.casefold() for one in taken}, name, 1
    while candidate.casefold() in known:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


class Profiles:
    """A view of this moment's templates. Profiles come and go by the names that templates and fields have now."""

    def __init__(self, workspace: Workspace) -> None:
        self._preferences = workspace.preferences
        self.templates: dict[int, Listed] = {}
        listing = select(TemplateRow.id, TemplateRow.name, TemplateRow.fields).where(~TemplateRow.deleted)
        taken: set[str] = set()
        with workspace.sessions() as session:
            for template_id, name, fields in session.execute(listing.order_by(TemplateRow.id)):
                own = unused_name(name, taken) if name.casefold() in taken else name
                taken.add(own.casefold())
                self.templates[template_id] = Listed(own, Lesson(_decode_fields(fields)))

    def all(self) -> list[Profile]:
        """Also ties each column to the fields that have come to match it by name."""
        stored = self._stored()
        named = [_each_column(profile, self._by_name) for profile in stored]
        if (tied := self._for_storing(named, stored)) != stored:
            self._preferences.set(_KEY, tied)
        return named

    def save(self, profiles: Sequence[Profile]) -> None:
        self._preferences.set(_KEY, self._for_storing(profiles, self._stored()))

    def carried_by(self, template_id: int) -> tuple[Profile, ...]:
        """Those that show any of its fields, with nothing of the other templates."""
        name, lesson = self.templates[template_id]
        fitting = (one for one in self.all() if any(column.key_in(lesson.keys, name) for column in one.columns))
        return tuple(profile.for_template(name) for profile in fitting)

    def take_in(self, template_id: int, carried: Iterable[Profile]) -> None:
        """A profile that the office has already is extended to the template. Any other is added beside the rest."""
        name, profiles = self.templates[template_id].name, self.all()
        for own in (one for one in carried if one.name and one.columns):
            twins = (at for at, one in enumerate(profiles) if _is_version_of(one, own))
            if (at := next(twins, len(profiles))) == len(profiles):
                fresh = _each_column(own, lambda one: replace(one, content="") if one.shows == "constant" else one)
                profiles.append(replace(fresh, name=unused_name(own.name, (one.name for one in profiles))))
            profiles[at] = profiles[at].taking_in(own, name)
        self.save(profiles)

    def _stored(self) -> list[Profile]:
        return self._preferences.get(_KEY, [], list[Profile])

    def _for_storing(self, named: Sequence[Profile], stored: Sequence[Profile]) -> list[Profile]:
        """What is stored for a deleted template stays, since the deletion may be undone."""
        live = set(map(str, self.templates))
        hidden = {
            (profile.name, column.title): {one: text for one, text in column.by_template.items() if one not in live}
            for profile in stored
            for column in profile.columns
        }

        def by_id(profile: Profile) -> Profile:
            return _each_column(profile, lambda one: self._by_id(one, hidden.get((profile.name, one.title), {})))

        return list(map(by_id, named))

    def _by_name(self, column: Column) -> Column:
        named = {}
        for template_id, (name, lesson) in self.templates.items():
            own = column.by_template.get(str(template_id))
            if own is not None and (column.shows == "constant" or not own):
                named[name] = own
            elif field := lesson.field(own):
                named[name] = field.key.name
        return replace(column, by_template=named)

    def _by_id(self, column: Column, hidden: dict[str, str]) -> Column:
        stored = dict(hidden)
        for template_id, (name, lesson) in self.templates.items():
            if column.shows in OF_A_FIELD and (field := lesson.field_named(column.content_for(name))):
                stored[str(template_id)] = field.id
            elif name in column.by_template and (column.shows == "constant" or not column.by_template[name]):
                stored[str(template_id)] = column.by_template[name]
        return replace(column, by_template=stored)


def _each_column(profile: Profile, change: Callable[[Column], Column]) -> Profile:
    return replace(profile, columns=tuple(map(change, profile.columns)))


def _is_version_of(known: Profile, carried: Profile) -> bool:
    """It may have been numbered when it first came."""
    named_so = known.name == carried.name or known.name.startswith(f"{carried.name} (")
    return named_so and replace(known, name=carried.name).outline() == carried.outline()
