import sys
from pathlib import Path

import pytest

from core.batch import find_documents, find_sources


def test_folders_are_walked_in_a_file_managers_order(tmp_path):
    for name in ("scan 10.pdf", "Scan 2.JPG", "z/deep.tif", "notes.txt", "Thumbs.db", "._scan.pdf", ".git/a.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_documents([tmp_path, tmp_path / "scan 10.pdf", Path("absent.docx")])
    assert [path.name for path in found] == ["Scan 2.JPG", "scan 10.pdf", "deep.tif", "absent.docx"]
    assert find_sources([str(tmp_path)])[1] == [str(tmp_path / "notes.txt")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")
def test_a_link_back_up_is_followed_once(tmp_path):
    (tmp_path / "a.pdf").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert find_documents([tmp_path]) == [tmp_path / "a.pdf"]
