"""Query text to a typed tree."""

from notetui.query.filters import FILTER_NAMES, OPERATORS, filter_flag, filter_text
from notetui.query.parser import parse
from notetui.query.tree import STATES

__all__ = ["FILTER_NAMES", "OPERATORS", "STATES", "filter_flag", "filter_text", "parse"]
