"""Which rows hold a word of the query. Nothing here scores."""

from notetui.search.lexical.guesses import Guess
from notetui.search.lexical.reading import Reading
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import CUT, PART, Positional

_PHRASE_FIELDS: tuple[Positional, ...] = ("content", "title", "tags", "properties")


def in_a_row(terms: list[str]) -> Clause:
    return clauses.any_of(clauses.phrase(field, terms) for field in _PHRASE_FIELDS)


def whole(reading: Reading, joints: list[str]) -> Clause:
    """The words next to each other, and these joints with them."""
    field, terms = reading.words.field, reading.terms
    if not terms:
        return clauses.one_of("symbols", reading.symbols) if reading.symbols else clauses.any_of(())
    if len(terms) == 1:
        found = _in_field(field, terms) if field else clauses.term("all", terms[0])
    else:
        found = clauses.phrase(field, terms) if field else in_a_row(terms)
    # Characters of CJK are neighbours in a phrase also across punctuation, but no pair is.
    pairs = [clauses.term("all", part) for token in reading.tokens if token.unspaced for part in token.parts]
    found = clauses.all_of([found, *(clauses.worth(pair, 0) for pair in pairs)])
    return clauses.all_of([found, *(clauses.worth(clauses.term("joints", joint), 0) for joint in joints)])


def required(reading: Reading) -> Clause:
    field = reading.words.field
    found = []
    if reading.words.form != "wildcard":
        found.append(whole(reading, reading.firm_joints))
    if reading.expansions and (reading.words.form == "wildcard" or len(reading.tokens) == 1):
        found.append(_expanded(reading))
        if field and reading.expanded_in == "words":
            found[-1] = clauses.all_of([found[-1], clauses.one_of(field, reading.stems())])
    return clauses.any_of([*found, *labelled(reading), *(guessed(guess, field) for guess in reading.guesses)])


def labelled(reading: Reading) -> list[Clause]:
    """The notes that others link to by this word, if there are any."""
    return [clauses.rows([address for address, _ in reading.labelled])] if reading.labelled else []


def guessed(guess: Guess, field: Positional | None = None) -> Clause:
    """Scores its BM25, in that field or in the whole note."""
    terms = guess.terms
    if guess.among == "cut":
        in_any_note = guessed(guess._replace(among="words"), field)
        return clauses.all_of([in_any_note, clauses.worth(clauses.term("facets", CUT), 0)])
    if len(terms) > 1:
        return clauses.best_of(clauses.phrase(each, terms) for each in ((field,) if field else ("content", "title")))
    found = clauses.term(field or "all", terms[0])
    if guess.among == "foreign":  # an English note may have a word of the same letters
        return clauses.all_of([found, clauses.worth(clauses.term("foreign", guess.words[0]), 0)])
    return found


def _expanded(reading: Reading) -> Clause:
    return clauses.one_of(reading.expanded_in, reading.expansions)


def _in_field(field: Positional, terms: list[str]) -> Clause:
    return clauses.any_of(clauses.term(field, mark + term) for term in terms for mark in ("", PART))


def any_word(readings: list[Reading]) -> Clause:
    plain = [reading for reading in readings if reading.words.form != "wildcard"]
    terms = {term for reading in plain for term in reading.keywords(stop_words=False)}
    if not terms and all(reading.words.form != "wildcard" for reading in readings):
        terms = {term for reading in plain for term in reading.keywords(stop_words=True)}
    found = [*(clauses.term("all", term) for term in sorted(terms)), *stand_ins(readings)]
    return clauses.any_of(found or [whole(reading, []) for reading in plain])


def stand_ins(readings: list[Reading]) -> list[Clause]:
    """All that a row may have in place of the words' own terms."""
    plain = [reading for reading in readings if reading.words.form != "wildcard"]
    found = [_expanded(reading) for reading in readings if reading.expansions]
    found += filter(None, map(by_parts, plain))
    found += [guessed(guess) for reading in plain for guess in reading.guesses]
    return found + [clause for reading in plain for clause in labelled(reading)]


def by_parts(reading: Reading) -> Clause | None:
    """Finds `get_user_media` for `getUserMedia`."""
    if len(reading.tokens) != 1 or len(parts := reading.tokens[0].parts) < 2:
        return None
    inside = clauses.all_of(clauses.term("content", PART + part) for part in parts)
    return clauses.best_of([clauses.phrase("content", parts), clauses.phrase("title", parts), inside])
