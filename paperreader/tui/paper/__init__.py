"""The screen on which a whole paper is read. None of it is imported before the first `p`."""
