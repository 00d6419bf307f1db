"""The passages that best answer a query, whole, for a reader who will not open the notes."""

from notetui.search.passages.choosing import BUDGET, LEAST_BUDGET, find_passages, share_budget
from notetui.search.passages.results import BETWEEN, Passage, Passages

__all__ = ["BETWEEN", "BUDGET", "LEAST_BUDGET", "Passage", "Passages", "find_passages", "share_budget"]
