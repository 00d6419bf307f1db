"""English words that say nothing of a subject. They are indexed, so phrases keep them, but a query's are not scored."""

_FOLDED = """
a about above after again against all also am an and any are as at be because been before being below between both but
by can cant could did didnt do does doesnt doing dont during each for from had has have having he her here hers him
his how i if im in into is isnt it its ive just me might must my no nor not of on or our ours shall she should so some
such than that the their theirs them then there these they this those through to too until very was wasnt we were what
when where which while who whom whose why will with wont would you your yours
"""
STOP_WORDS = frozenset(_FOLDED.split())

ALSO_NAMES = frozenset(("Will", "Can"))
"""With its capital, each is a term of its own too."""
