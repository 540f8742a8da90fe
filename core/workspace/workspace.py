"""The workspace as a whole. Only the thread that opened it may use its database."""

from pathlib import Path

from sqlalchemy.orm import sessionmaker

from core.errors import StudioError
from core.workspace.audit import Audit
from core.workspace.database import open_database
from core.workspace.documents import Documents
from core.workspace.files import FileStore
from core.workspace.preferences import Preferences
from core.workspace.templates import Templates


class Workspace:
    def __init__(self, folder: Path) -> None:
        try:
            self.files = FileStore(folder / "files")
        except OSError as error:
            raise StudioError(f"The workspace {folder} cannot be opened: {error.strerror}.") from error
        self._engine = open_database(folder / "workspace.sqlite")
        self.folder = folder
        self.sessions = sessionmaker(self._engine)
        self.templates = Templates(self.sessions)
        self.documents = Documents(self.sessions)
        self.audit = Audit(self.sessions)
        self.preferences = Preferences(self.sessions)

    def close(self) -> None:
        """Files that nothing refers to go only now, when no undo can want them back."""
        try:
            self.files.remove_all_but(self.templates.files() | self.documents.files())
        finally:
            self._engine.dispose()
