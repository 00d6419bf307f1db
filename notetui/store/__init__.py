"""The index on disk. indexes/README.md describes its format."""
