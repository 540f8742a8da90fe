"""Files that ship with the program: icons, starting weights and demo invoices."""

from pathlib import Path

FOLDER = Path(__file__).parent
