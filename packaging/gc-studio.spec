# PyInstaller's recipe, run by build.py. Its arguments are the encoders to include.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parent)]

import contents
import notices
from icons import write_icon
from project import HERE, ROOT, VERSION

found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    hookspath=[str(HERE / "hooks")],
    datas=[
        *contents.own_data(),
        *(file for encoder in sys.argv[1:] for file in contents.encoder_data(encoder)),
        *collect_data_files("rapidocr", includes=["models/PP-OCR*"]),
        *copy_metadata("gc-studio"),
    ],
    # These import their own modules by name.
    hiddenimports=[*collect_submodules("huggingface_hub.utils"), *collect_submodules("rapidfuzz")],
    excludes=contents.excluded_modules(),
    # The LGPL lets a user replace these, so they stay plain files.
    module_collection_mode={"stdnum": "py", "bidi": "py"},
)
files = [entry for entry in found.binaries + found.datas if contents.is_needed(*entry[:2])]
contents.refuse_gpl(destination for destination, _, kind in files if kind == "BINARY")

licences = Path(workpath, notices.FILE_NAME)
licences.write_text(notices.notices(source for _, source, _ in [*found.pure, *files] if source), encoding="utf-8")
files += [(licences.name, str(licences), "DATA"), ("LICENSE.txt", str(ROOT / "LICENSE"), "DATA")]

modules = PYZ(found.pure)


def program(name, **options):
    return EXE(modules, found.scripts, name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":
    # A Windows program either always opens a console or cannot write to one, so there are two.
    icon = str(write_icon(Path(workpath, "app.ico")))
    programs = [program("GC Studio", console=False, icon=icon), program("gc-studio", console=True, icon=icon)]
else:
    programs = [program("gc-studio", console=sys.platform != "darwin")]

folder = COLLECT(*programs, files, name="gc-studio", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="GC Studio.app",
        icon=str(write_icon(Path(workpath, "app.icns"))),
        bundle_identifier="org.gc-studio.app",
        version=VERSION,
        info_plist={
            "CFBundleVersion": VERSION,
            "LSApplicationCategoryType": "public.app-category.business",
            "LSMinimumSystemVersion": "14.0",
            "NSHighResolutionCapable": True,
            "NSRequiresAquaSystemAppearance": False,  # follows dark mode
        },
    )
