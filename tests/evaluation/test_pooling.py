import stat

import pytest

from notetui.library.judgements import Judgements

HEADER = "grade\tquery\tid\ttitle\topening\n"


def pairs(pool):
    return [tuple(line.split("\t")[1:3]) for line in pool.read_text().splitlines()[1:]]


def test_a_pool_is_the_union_of_the_first_twenty_rows_less_the_judged(make_set, measure, tmp_path):
    titled = {f"t{n:02}": ("plum jam", "a b c") for n in range(25)}
    plain = {f"p{n:02}": ("other", "plum plum plum") for n in range(25)}
    folder = make_set(titled | plain, {"1": "plum"}, [("1", "t00", 1), ("1", "p00", 0)])
    arms = ["--arm", "a: mode=text ranking.title=100", "--arm", "b: mode=text ranking.title=0"]
    measure(folder, *arms, "--pool", tmp_path / "pool.tsv")
    assert pairs(tmp_path / "pool.tsv") == [("plum", f"{kind}{n:02}") for kind in "pt" for n in range(1, 20)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_from_a_list_of_queries_to_figures(notes, measure, tmp_path, encoding):
    queries, pool = tmp_path / "queries.txt", tmp_path / "pool.tsv"
    queries.write_text('+water  "the tap"\n\nwater\n')
    common = ["--notes", notes, "--arm", "text", "--pool", pool]
    report = measure(queries, *common)
    assert report["arms"]["text"]["ndcg"] is None
    assert stat.S_IMODE(pool.stat().st_mode) == 0o600
    assert pool.read_text().startswith(HEADER + '?\t"\'+water ""the tap"""\tcat.md\tThe cat\tShe sleeps on')

    pool.write_text(pool.read_text().replace("?", "2", 1).replace("?", "0", 1), encoding, newline="\r\n")
    report = measure("--grades", pool, *common)
    assert Judgements(notes).all() == {'+water "the tap"': {"cat.md": 2}, "water": {"cat.md": 0}}
    assert report["arms"]["text"]["ndcg"] == 1.0
    assert pairs(pool) == [("water", "tea.md")]


def test_grades_for_a_set_are_kept_in_the_data_folder_and_always_declared(make_set, measure, tmp_path):
    folder, pool = make_set(), tmp_path / "pool.tsv"
    qrels = (folder / "qrels" / "test.tsv").read_bytes()
    pool.write_text(HEADER + "1\tgreen tea\tbike\n0\tgreen tea\ttea\n")
    measure(folder, "--arm", "text", "--grades", pool)
    report = measure(folder, "--arm", "text")
    assert report["arms"]["text"]["per_query"]["recall"]["1"] == 0.5
    assert str(Judgements(folder).file) in report["warnings"][-1]
    assert (folder / "qrels" / "test.tsv").read_bytes() == qrels


@pytest.mark.parametrize(
    ("content", "message"), [(HEADER + "2\tgreen tea\tbike\n", "grades that are not saved"), ("Dear Sam", "as a pool")]
)
def test_a_pool_never_overwrites_somebodys_work(make_set, refusal, tmp_path, content, message):
    (tmp_path / "pool.tsv").write_text(content)
    assert message in refusal(make_set(), "--pool", tmp_path / "pool.tsv")
    assert (tmp_path / "pool.tsv").read_text() == content


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("yes\tgreen tea\tcat", "write a grade"),
        ("1\tgreen tea", "write a grade"),
        ('1\t"green tea\tcat', "the cells can't be told apart"),
        ("1\tanother query\tcat", "this is no query of"),
    ],
)
def test_one_wrong_row_is_named_and_nothing_is_saved(make_set, refusal, tmp_path, row, message):
    folder = make_set()
    (tmp_path / "pool.tsv").write_text(f"{HEADER}1\tgreen tea\tbike\n{row}\n")
    assert f"pool.tsv, line 3: {message}" in refusal(folder, "--grades", tmp_path / "pool.tsv")
    assert Judgements(folder).all() == {}


def test_a_pool_is_read_by_the_names_of_its_columns(make_set, measure, tmp_path):
    folder = make_set()
    (tmp_path / "pool.tsv").write_bytes(b"ID,title,query,grade\rbike,Bike,green tea,2\r")
    measure(folder, "--arm", "text", "--grades", tmp_path / "pool.tsv")
    assert Judgements(folder).all() == {"green tea": {"bike": 2}}
