"""A profile as a small JSON file, and finding the one that the command line names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from core.errors import StudioError
from core.export.destination import writing
from core.export.profile import Profile
from core.extraction.checks import plain

PROFILE_SUFFIX = ".gcprofile"
_FORMAT = 1


class _Header(msgspec.Struct):
    format: int


class _File(_Header):
    profile: Profile


def save_profile(profile: Profile, path: Path) -> None:
    with writing(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(_File(_FORMAT, profile))))


def load_profile(path: Path) -> Profile:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(text, type=_Header).format > _FORMAT:
            raise StudioError(f"{path} was saved by a newer GC Studio. Update this one to open it.")
        return msgspec.json.decode(text, type=_File).profile
    except OSError as error:
        raise StudioError(f"{path} cannot be opened: {error.strerror}.") from error
    except (UnicodeDecodeError, msgspec.DecodeError) as error:
        raise StudioError(f"{path} is not an export profile, or it is damaged: {error}.") from error


def find_profile(wanted: str, carried: Mapping[str, Sequence[Profile]]) -> Profile:
    """`wanted` is a file, or the name of a profile that the templates carry. `carried` is by template name."""
    from_file = wanted.lower().endswith(PROFILE_SUFFIX)
    profile = _under_file_names(load_profile(Path(wanted)), list(carried)) if from_file else _merged(wanted, carried)
    for column in profile.columns:
        if column.shows == "constant" and (lacking := [name for name in carried if column.lacks((), name)]):
            raise StudioError(f"The profile “{profile.name}” has no {column.title} for the template “{lacking[0]}”.")
    return profile


def _under_file_names(profile: Profile, names: Sequence[str]) -> Profile:
    """A template's file name lacks the punctuation that its name in the window may have."""
    columns = []
    for column in profile.columns:
        spellings = [plain(name) for name in column.by_template]
        known = {plain(name): text for name, text in column.by_template.items() if spellings.count(plain(name)) == 1}
        matched = {name: known[plain(name)] for name in names if plain(name) in known}
        columns.append(replace(column, by_template={**matched, **column.by_template}))
    return replace(profile, columns=tuple(columns))


def _merged(wanted: str, carried: Mapping[str, Sequence[Profile]]) -> Profile:
    own = {name: one for name, some in carried.items() for one in some if one.name.casefold() == wanted.casefold()}
    if not own:
        names = sorted({one.name for some in carried.values() for one in some})
        choice = (
            f"Choose from: {', '.join(names)}." if names else f"Give a {PROFILE_SUFFIX} file saved from the window."
        )
        raise StudioError(f"No template carries an export profile called “{wanted}”. {choice}")
    first = next(iter(own))
    # A template that does not carry it has its fields matched by name, but never takes another's constants.
    shared = (replace(one, content="") if one.shows == "constant" else one for one in own[first].columns)
    profile = replace(own[first], columns=tuple(shared))
    for name, one in own.items():
        if one.outline() != profile.outline():
            raise StudioError(
                f"The templates “{first}” and “{name}” carry different profiles called “{wanted}”. "
                f"Save both again, or give a {PROFILE_SUFFIX} file."
            )
        profile = profile.taking_in(one, name)
    return profile
