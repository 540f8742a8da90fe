"""Every word that the window shows can be translated."""

import ast
import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

import ui

WORDS = re.compile(r"^\W*[A-Z][a-z]|[a-z]{2} [a-z]{2,}[.…?:]")  # begins or ends as a sentence does
NAMES = {"Fusion", "GC Studio"}


def is_keys(text):
    keys = [QKeySequence(one) for one in text.split("; ")]
    return text == "Ctrl+" or all(one.count() == 1 and one[0].key() != Qt.Key.Key_unknown for one in keys)


def untranslated(source):
    tree, exempt, found = ast.parse(source), set(), []
    for node in ast.walk(tree):
        name = isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", ""))
        if name == "tr" or (name == "translate" and ast.unparse(node.func).startswith("QCoreApplication")):
            exempt.update(node.args)  # Qt's tools collect only plain literals
            found += [ast.unparse(one) for one in node.args if not isinstance(one, ast.Constant)]
        elif name == "cast":
            exempt.add(node.args[0])
        elif isinstance(node, ast.Expr):
            exempt.add(node.value)  # a docstring
        for annotation in filter(None, (getattr(node, "annotation", None), getattr(node, "returns", None))):
            exempt.update(ast.walk(annotation))
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in exempt)
    words = (text for text in texts if isinstance(text, str) and WORDS.search(text))
    return found + [text for text in words if text not in NAMES and not is_keys(text)]


def test_no_words_bypass_translation():
    found = {str(path): untranslated(path.read_text("utf-8")) for path in Path(ui.__file__).parent.rglob("*.py")}
    assert {path: texts for path, texts in found.items() if texts} == {}


def test_words_that_do_are_found():
    source = 'button("Train"); say(f"{n} files were added."); self.tr(f"Page {n}"); self.tr("Fine"); key("Ctrl+T")'
    assert untranslated(source) == ["f'Page {n}'", "Train", " files were added.", "Page "]
