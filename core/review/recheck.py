"""Keeps the checks' flags true to a document as the clerk corrects it."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from core.extraction.checks import cases, judge, renamed
from core.review.entries import Corrections, Entry
from core.review.slots import Slot, by_slot, putting
from core.schema import Check, Value
from core.teaching.lesson import Field

Values = Mapping[Slot, Value]


class Checker:
    def __init__(self, fields: Sequence[Field], checks: Sequence[Check], trained_names: Mapping[str, str]) -> None:
        """`checks` go by the fields' names. Stored flags may still use the names that the model was trained with."""
        self.fields, self._checks = fields, checks
        self._names = {field.id: field.key.name for field in fields}
        self._namings = [self._names]
        if (old_names := {one: trained_names.get(one, name) for one, name in self._names.items()}) != self._names:
            self._namings.append(old_names)

    def rechecked(self, entry: Entry, corrections: Corrections) -> Corrections:
        """The corrections with the flags of mended checks gone, and those of newly broken checks added."""
        edited = replace(entry, corrections=corrections)
        old, new = by_slot(entry, self.fields), by_slot(edited, self.fields)
        extracted = by_slot(replace(entry, corrections={}), self.fields)
        sentences = {sentence for values in (old, extracted) for sentence, _ in self._failures(values)}
        standing = {(sentence, slot) for sentence, slots in self._failures(new) for slot in slots}
        before, after = self._blame(old), self._blame(new)
        was = {identity: (old[slot].flags, before[slot]) for slot, identity in _identities(old).items()}
        identities = _identities(new)
        fresh = {slot for slot in new if identities[slot] not in was}
        # What was typed is the likely cause of a new failure, so values that were in no doubt are left in peace.
        explained = {sentence for slot in fresh for sentence in after[slot]}

        def due(slot: Slot, value: Value) -> list[str]:
            if value.text is None and value.accepted:
                return []
            if slot in fresh:
                return after[slot]
            shown, known = was[identities[slot]]
            # Extraction knows more than the checks do about which value to blame, so its choice stands.
            if kept := [sentence for sentence in shown if (sentence, slot) in standing]:
                return kept + [sentence for sentence in after[slot] if sentence not in known]
            if sentences.intersection(shown):
                return after[slot]
            return [sentence for sentence in after[slot] if sentence not in known and sentence not in explained]

        def without_sentences(value: Value) -> Value:
            return replace(value, flags=tuple(flag for flag in value.flags if flag not in sentences))

        changes = {}
        for slot, value in new.items():
            flags = tuple(dict.fromkeys((*without_sentences(value).flags, *due(slot, value))))
            others = tuple(map(without_sentences, value.alternatives))
            if set(flags) != set(value.flags) or (slot in fresh and others != value.alternatives):
                changes[slot] = replace(value, flags=flags, alternatives=others, accepted=value.accepted and not flags)
        return putting(edited, self.fields, changes)

    def shared(self, values: Values, slot: Slot) -> dict[Slot, set[str]]:
        """The values that are flagged together with this one, itself included, and by which sentences."""
        fellows: dict[Slot, set[str]] = {}
        for sentence, slots in self._failures(values):
            if slot in slots and sentence in values[slot].flags:
                for one in slots:
                    if sentence in values[one].flags:
                        fellows.setdefault(one, set()).add(sentence)
        return fellows

    def accepting(self, entry: Entry, slot: Slot) -> Corrections:
        """Settles all doubt about a value. A failed check is one doubt, however many values carry its sentence."""
        values = by_slot(entry, self.fields)
        changes = {
            one: replace(values[one], flags=tuple(flag for flag in values[one].flags if flag not in sentences))
            for one, sentences in self.shared(values, slot).items()
        }
        return putting(entry, self.fields, changes | {slot: replace(values[slot], flags=(), accepted=True)})

    def accepting_as_printed(self, entry: Entry, slots: Sequence[Slot]) -> Corrections:
        """For values seen only as crops. No crop can answer for a sum that fails or a value that is missing."""
        values = by_slot(entry, self.fields)
        flagged = any(values[slot].flags for slot in slots)
        wider = {sentence for sentence, involved in self._failures(values) if len(involved) > 1} if flagged else ()
        changes = {}
        for slot in slots:
            kept = tuple(flag for flag in values[slot].flags if flag in wider or values[slot].value is None)
            changes[slot] = replace(values[slot], flags=kept, accepted=True)
        return putting(entry, self.fields, changes)

    def _blame(self, values: Values) -> dict[Slot, list[str]]:
        flags = judge(self._checks, _named(values, self._names)).flags
        return {slot: flags.get((self._names[slot.field_id], value.row), []) for slot, value in values.items()}

    def _failures(self, values: Values) -> Iterator[tuple[str, list[Slot]]]:
        """Each sentence that a check may have left on these values, and all that it is about."""
        for names in self._namings:
            named, as_named = _named(values, names), {self._names[one]: name for one, name in names.items()}
            slots = {(value.key, value.row): slot for slot, value in zip(values, named, strict=True)}
            for check in filter(None, (renamed(check, as_named) for check in self._checks)):
                for case in cases(check, named):
                    if case.failure:
                        yield case.failure, [slots[cell] for cell in case.cells if cell in slots]


def overlooked(checks: Sequence[Check], names: Mapping[str, str], values: Iterable[Value]) -> list[str]:
    """The failures that no flag shows. Extraction checks what it has read, and never sees a correction."""
    named = [replace(one, key=names[one.key]) for one in values if one.key in names]
    unseen = {(one.key, one.row) for one in named if one.text is not None and not one.accepted}
    failures = (failure for cell, own in judge(checks, named).flags.items() if cell in unseen for failure in own)
    shown = {flag for one in named for flag in one.flags}
    return [failure for failure in dict.fromkeys(failures) if failure not in shown]


def _named(values: Values, names: Mapping[str, str]) -> list[Value]:
    return [replace(value, key=names[slot.field_id]) for slot, value in values.items()]


def _identities(values: Values) -> dict[Slot, Hashable]:
    """What stays the same when rows are added or removed above. A typed or empty cell goes by its printed row."""
    printed = (value for value in values.values() if value.row is not None and value.boxes)
    rows: dict[int | None, Hashable] = {value.row: (value.page, value.boxes) for value in printed}
    return {
        slot: (value.key, value.text, value.page, value.boxes or rows.get(value.row, slot.position))
        for slot, value in values.items()
    }
