from datetime import datetime
from email.message import EmailMessage

import pytest


def mail(text=None, **headers):
    message = EmailMessage()
    for name, value in headers.items():
        message[name] = value
    if text:
        message.set_content(text, charset="iso-8859-1", cte="quoted-printable")
    return message


def test_a_mail_has_its_subject_date_people_and_text_but_not_its_attachments(folder):
    message = mail("Crème is *in*.\n\n> #1", Subject="Café", From="Shop <s@example.org>", Date="6 Feb 2024 13:00 +0100")
    message.add_attachment("secret", filename="keys.txt")
    note = folder.note(bytes(message), "a.eml")
    assert (note.title, note.type, note.date) == ("Café", "mail", datetime(2024, 2, 6, 12))
    assert note.properties == (("from", "Shop <s@example.org>"), ("attachment", "keys.txt"))
    assert note.prose == "Crème is *in*.\n\n> #1"


def test_of_two_forms_the_fuller_is_read_and_so_is_a_mail_that_is_passed_on(folder):
    inner = mail("See HTML")
    inner.add_alternative("<p>The <b>salsify</b> is on its way", subtype="html")
    outer = mail("Look:", Subject="Fwd")
    outer.add_attachment(inner)
    assert folder.note(bytes(outer), "a.eml").prose == "Look:\n\nThe salsify is on its way"


@pytest.mark.parametrize(
    "head", ["Date: soon", 'From: "a" <', "To: a@[", "Content-Type: text/plain; charset=nonsense", "\ufeffX: y"]
)
def test_an_ill_formed_header_costs_no_text(folder, head):
    note = folder.note(f"{head}\r\nSubject: Thé\r\n\r\nwörds", "a.eml")
    assert (note.title, note.prose) == ("Thé", "wörds")


def test_what_cannot_be_read_is_named(folder):
    assert "no headers" in folder.read("only words", "a.eml").refusal
    assert "encrypted" in folder.read("Content-Type: application/pkcs7-mime\n\nQUJD", "a.eml").warning
