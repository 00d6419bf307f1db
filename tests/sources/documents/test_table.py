import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    "content",
    ['name,price\n"pear, red","1,5"\n', "name;price\r\npear, red;1,5\r\n", "name\tprice\npear, red\t1,5\n"],
)
def test_a_csv_is_a_table_on_the_files_own_lines(folder, outline, content):
    note = folder.note(content, "Stock.csv")
    assert (note.title, note.is_file_text, outline(note)) == ("Stock", True, ["table name\tprice\npear, red\t1,5"])


@given(
    rows=st.lists(st.lists(st.text('ab é"\n', max_size=5), min_size=2, max_size=3), min_size=1, max_size=5),
    delimiter=st.sampled_from(",;\t"),
)
@settings(max_examples=60, derandomize=True, database=None, deadline=None)
def test_each_cell_keeps_its_words_and_its_line(reused_folder, rows, delimiter):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    note = reused_folder.note(file.getvalue(), "a.csv")
    assert note.prose.split() == [word for row in rows for cell in row for word in cell.split()]
    assert [line.count("a") for line in note.prose.split("\n")] == [line.count("a") for line in note.text.split("\n")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "name,url,username,password,note\nbank,,me,secret,"),
        ("a.csv", "folder,favorite,type,name,login_uri,login_username,login_password\n"),
        ("a.csv", '\ufeff"Group";"Title";"Username";"Password"\r\n'),
        ("a.csv", "My logins\n\nSeite;Passwort\n"),
        ("keeper_export.csv", "Home,bank,me,secret,https://example.org"),
        ("a.json", '{"encrypted": false, "folders": [], "items": [{"login": {"password": "secret"}}]}'),
    ],
)
def test_a_password_managers_export_is_passed_over_and_named(folder, name, content):
    assert "passwords" in folder.read(content, name).refusal


def test_the_files_beside_a_list_of_credentials_stay_out_with_it(folder, zip_of):
    files = {"credentials.csv": "username,password\n", "payments.csv": "cc_number,code\n", "securenotes.csv": "note\n"}
    assert not folder.read(zip_of(files), "a.zip").notes
    assert folder.note("task,owner\nreset the password,Sam", "payments.csv").title == "payments"


def test_a_password_managers_zip_stays_out_with_its_attachments(folder, zip_of):
    assert "passwords" in folder.read(zip_of({"attachments/codes.txt": "1"}), "bitwarden_export_2026.zip").refusal
