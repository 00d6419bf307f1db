"""Measuring rankings against judged queries, through the very search that users run."""
