"""The workspace as a whole. Only the thread that opened it may use its database."""

from pathlib import Path

from sqlalchemy.orm import sessionmaker

from core.errors import StudioError
from core.workspace.audit import Audit
from core.workspace.database import open_database
from core.workspace.documents.filing import Filing
from core.workspace.documents.queue import Queue
from core.workspace.documents.rows import TOUCHED
from core.workspace.documents.store import Documents
from core.workspace.files import FileStore
from core.workspace.preferences import Preferences
from core.workspace.templates import Templates


class Workspace:
    def __init__(self, folder: Path) -> None:
        try:
            self.files = FileStore(folder / "files")
        except OSError as error:
            raise StudioError(f"The workspace {folder} cannot be opened: {error.strerror}.") from error
        self.engine = open_database(folder / "workspace.sqlite")
        self.folder = folder
        self._touched: set[int] = set()
        self.sessions = sessionmaker(self.engine, info={TOUCHED: self._touched})
        self.templates = Templates(self.sessions)
        self.documents = Documents(self.sessions)
        self.queue = Queue(self.sessions)
        self.filing = Filing(self.sessions)
        self.audit = Audit(self.sessions)
        self.preferences = Preferences(self.sessions)

    def take_touched(self) -> set[int]:
        """The documents that were added, changed or removed since this was last asked."""
        touched = set(self._touched)
        self._touched.clear()
        return touched

    def files_in_use(self) -> set[str]:
        return self.templates.files() | self.documents.files()

    def close(self) -> None:
        """Files that nothing refers to go only now, when no undo can want them back."""
        try:
            self.templates.purge()
            self.files.remove_all_but(self.files_in_use())
        finally:
            self.engine.dispose()
