"""The one object that front ends hold, and the user's own data."""

from notetui.library.library import Library

__all__ = ["Library"]
