"""Templates going out of the workspace and coming in. The slow part of each needs no database, and suits a thread."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from core.errors import StudioError, UnreadableFile
from core.export.profile import Profile
from core.learning.rules import checks_under, rules_under
from core.reading.files import page_sizes
from core.reading.words_file import WORDS_SUFFIX, write_words
from core.schema import Rules, Sample
from core.teaching.lesson import Field, LearnedSample, Lesson, MarkedSample
from core.template import Template, load_template, save_template, unpack_images
from core.workspace.files import FileStore, printable
from core.workspace.profiles import Profiles, unused_name
from core.workspace.templates import Model
from core.workspace.workspace import Workspace


class Parcel(NamedTuple):
    """What the database knows of a template, beside its model's file."""

    name: str
    model: Model
    rules: Rules  # by field id
    profiles: tuple[Profile, ...]


def parcel_of(workspace: Workspace, template_id: int) -> Parcel:
    """The trained model, with its fields under the names that they have now."""
    model, profiles = workspace.templates.model(template_id), Profiles(workspace)
    name, lesson = profiles.templates[template_id]
    if model is None or {field.id for field in model.lesson.fields} != {field.id for field in lesson.fields}:
        raise StudioError(f"Click Train first, so that the file holds all that {name} has been taught.")
    rules = rules_under(workspace.templates.named_rules(template_id), model.ids)
    renamed = replace(model.lesson, fields=tuple(_named_as_in(lesson, field) for field in model.lesson.fields))
    return Parcel(name, replace(model, lesson=renamed), rules, profiles.carried_by(template_id))


def write_parcel(parcel: Parcel, files: FileStore, path: Path, with_images: bool) -> None:
    model, template = parcel.model, load_template(files.path(parcel.model.file))
    marked = (*model.lesson.samples, *(one.sample for one in model.learned))
    # The file of a document that was cut from others would give those away too.
    whole = [with_images and one.pages is None and not one.file.endswith(WORDS_SUFFIX) for one in marked]
    template = _renamed(template, [key.name for key in model.lesson.keys])
    template = replace(
        template,
        samples=template.samples if with_images else tuple(map(_without_pictures, template.samples)),
        settings=replace(template.settings, weights=None),
        rules=rules_under(parcel.rules, model.names),
        profiles=parcel.profiles,
        corrected_samples=len(model.learned),
    )
    save_template(
        template, path, [files.path(one.file) if own else None for one, own in zip(marked, whole, strict=True)]
    )


def read_parcel(path: Path, files: FileStore) -> Parcel:
    """Puts the model and the samples in the store."""
    template = load_template(path)
    fields = {key.name: Field(key) for key in template.keys}
    if len({name.casefold() for name in fields}) < len(fields):
        raise StudioError(f"{path} has fields whose names differ only in capitals. Rename one and train it again.")
    with tempfile.TemporaryDirectory() as scratch:
        images = unpack_images(path, Path(scratch))
        samples = [
            _marked(sample, fields, _kept(sample, images.get(at), Path(scratch), files, path))
            for at, sample in enumerate(template.samples)
        ]
    own = len(samples) - template.corrected_samples
    settings = replace(template.settings, weights=None)  # a file on the PC that it came from
    model = Model(
        files.name_for_model(), template.stage, settings, Lesson(tuple(fields.values()), (*samples[:own],)), {}
    )
    model = replace(model, learned=tuple(LearnedSample(None, sample, frozenset()) for sample in samples[own:]))
    save_template(replace(template, settings=settings, rules=Rules(), profiles=()), files.path(model.file))
    model = model.knowing(template.styles, template.checks)
    return Parcel(printable(path.stem), model, rules_under(template.rules, model.ids), template.profiles)


def add_parcel(workspace: Workspace, parcel: Parcel) -> int:
    template_id = _create(workspace, parcel.name, parcel.model.lesson, parcel.profiles)
    workspace.templates.save_settings(template_id, parcel.model.settings)
    workspace.templates.save_rules(template_id, parcel.rules)
    workspace.templates.save_model(template_id, parcel.model)  # last: until then, nothing is extracted with it
    return template_id


def duplicate(workspace: Workspace, template_id: int, name: str) -> int:
    """All that the template was taught, without its documents."""
    templates = workspace.templates
    copy = _create(workspace, name, templates.lesson(template_id), Profiles(workspace).carried_by(template_id))
    templates.save_settings(copy, next(one.settings for one in templates.all() if one.id == template_id))
    checking = templates.checking(template_id)
    templates.save_rules(copy, checking.rules)
    templates.save_constants(copy, checking.constants)
    if model := templates.model(template_id):
        learned = tuple(replace(one, approval=None) for one in model.learned)  # the approvals stay with the original
        templates.save_model(copy, replace(model, learned=learned, replay=None))
    return copy


def _create(workspace: Workspace, name: str, lesson: Lesson, profiles: Sequence[Profile]) -> int:
    templates = workspace.templates
    template_id = templates.create(unused_name(name, (one.name for one in templates.all())), lesson)
    Profiles(workspace).take_in(template_id, profiles)
    return template_id


def _named_as_in(lesson: Lesson, field: Field) -> Field:
    return replace(field, key=replace(field.key, name=(lesson.field(field.id) or field).key.name))


def _renamed(template: Template, new_names: Sequence[str]) -> Template:
    """The tensors go by a key's position, so the model reads exactly as it did."""
    names = dict(zip((key.name for key in template.keys), new_names, strict=True))

    def unknown(cell: str) -> str:
        name, _, row = cell.rpartition("#")
        return names[cell] if cell in names else f"{names.get(name, name)}#{row}"

    def sample(old: Sample) -> Sample:
        labels = tuple(replace(label, key=names[label.key]) for label in old.labels)
        return replace(old, labels=labels, unknown=frozenset(map(unknown, old.unknown)))

    return replace(
        template,
        keys=tuple(replace(key, name=names[key.name]) for key in template.keys),
        samples=tuple(map(sample, template.samples)),
        styles={names[name]: style for name, style in template.styles.items()},
        checks=checks_under(template.checks, names),
    )


def _without_pictures(sample: Sample) -> Sample:
    pages = tuple(replace(page, picture=b"") for page in sample.document.pages)
    return replace(sample, document=replace(sample.document, pages=pages))


def _kept(sample: Sample, image: Path | None, scratch: Path, files: FileStore, template: Path) -> str:
    if image is None:
        words = scratch / f"sample{WORDS_SUFFIX}"
        write_words(sample.document, words)
        return files.keep(words)
    try:
        if len(page_sizes(image)) != len(sample.document.pages):
            raise UnreadableFile("It has other pages than those that were marked.")
    except UnreadableFile as error:
        raise StudioError(f"{template} is damaged: the image of {sample.name} cannot be used. {error}") from error
    return files.keep(image)


def _marked(sample: Sample, fields: Mapping[str, Field], file: str) -> MarkedSample:
    labels = tuple(
        replace(label, key=fields[label.key].id, row=(label.row or 0) if fields[label.key].is_column else None)
        for label in sample.labels
    )
    cells = (cell.rpartition("#") for cell in sample.unknown - fields.keys())
    gaps = frozenset((fields[name].id, int(row)) for name, _, row in cells if name in fields and row.isdecimal())
    marked = MarkedSample(PureWindowsPath(sample.name).name, file, labels, gaps=gaps)
    judged = [field for name, field in fields.items() if name not in sample.unknown]
    return replace(marked.confirming(judged), all_rows=not sample.partial_rows)
