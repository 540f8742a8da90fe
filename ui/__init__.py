"""The window. It never imports torch, and leaves all slow work to core.jobs."""
