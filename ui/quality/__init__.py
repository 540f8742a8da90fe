"""Quality: a template's record, checks, versions and audit trail."""
