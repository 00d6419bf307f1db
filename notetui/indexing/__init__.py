"""The only writer: scan the notes, publish their text, embed their passages, follow edits."""
