"""The passages that best answer a query, whole, for a reader who will not open the notes."""

from notetui.search.passages.choosing import BETWEEN, BUDGET, LEAST_BUDGET, Passages, find_passages, share_budget

__all__ = ["BETWEEN", "BUDGET", "LEAST_BUDGET", "Passages", "find_passages", "share_budget"]
