"""Qt's plugins, less those for embedded devices and those that bring in GTK, QML or GPL code."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_UNUSED = re.compile(r"q(eglfs|evdev|gtk3|linuxfb|minimal|pdf|tuiotouch|tvirtualkeyboard|vkkhrdisplay|vnc)")

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in binaries if not _UNUSED.search(source)]
