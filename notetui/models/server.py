"""Requests to the model server that the user names, and the guards that keep notes on this machine."""

import ipaddress
import itertools
import logging
import os
import re
import time
from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from typing import Any

import httpx2

from notetui import locations
from notetui.errors import ModelError, reason
from notetui.settings import ModelSettings
from notetui.text.display import printable

QUICK, PATIENT = 10.0, 120.0
"""Seconds for an answer, when a search is waiting for it and when none is."""
_TRUST = 10.0
"""Seconds for which a server is believed not to forward. A name can be given to another model."""
_BUSY = (408, 429, 502, 503, 504)
_FIRST_PAUSE = 0.25
_PAUSES = 0.25
"""The share of those seconds that may go on waiting for a busy server."""


class Server:
    def __init__(self, settings: ModelSettings) -> None:
        """Raises, and has sent nothing, unless the settings let notes go there."""
        self._settings = settings
        self._url = url = _parsed(settings.url or "")
        self.address = settings.server
        self._is_here = _is_this_machine(url.host)
        if not settings.send_notes and not self._is_here:
            raise self._not_allowed("is not on this machine")
        if not settings.send_notes and re.search(r"[:-]cloud$", settings.name, re.IGNORECASE):
            raise self._not_allowed(f"would pass them on, since {settings.name} is a cloud model")
        self._key = _key(settings.key_variable) if settings.key_variable else ""
        self._trusted_until = 0.0
        self._failure = 0.0, ""
        """Until when a search is spared another wait, and why."""

    def embeddings(self, texts: list[str], seconds: float) -> httpx2.Response:
        """Any answer but that it is busy."""
        if not self._settings.send_notes and time.monotonic() > self._trusted_until:
            self._refuse_forwarding(seconds)
        path = self._url.path.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        response = self._post(path, {"model": self._settings.name, "input": texts, "encoding_format": "float"}, seconds)
        if not response.is_success:  # as for a model that Ollama has yet to get
            self._trusted_until = 0.0
        return response

    def fault(self, what: str) -> ModelError:
        return ModelError(f"The model server at {self.address} {what}.")

    def refusal(self, response: httpx2.Response) -> ModelError:
        status, said = response.status_code, self._told(response.text)
        if response.is_redirect:
            return self.fault("redirects elsewhere, where notes are not sent. Set model.url to its real address")
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):  # its words may quote a part of the key
            return self.fault(f"refuses the request ({status}). Check the key, whose variable is model.key_variable")
        if status == HTTPStatus.NOT_FOUND:
            remedy = f"Check that it has {self._settings.name}, and model.url, which mostly ends in /v1"
            return self.fault(f"answers 404 ({said}). {remedy}")
        return self.fault(f"answers {status} ({said})")

    def _refuse_forwarding(self, seconds: float) -> None:
        """Ollama says where it would send a model's texts. Other servers don't know the question."""
        path = re.sub(r"(/v1)?(/embeddings)?/*$", "/api/show", self._url.path, count=1)
        response = self._post(path, {"model": self._settings.name}, seconds)
        with suppress(ValueError, AttributeError):
            if host := response.json().get("remote_host"):
                raise self._not_allowed(f"would pass them on to {self._told(str(host))}")
        self._trusted_until = time.monotonic() + _TRUST

    def _not_allowed(self, why: str) -> ModelError:
        remedy = f"To allow that, set model.send_notes = true in {locations.config_file()}."
        return ModelError(f"No notes were sent: the model server at {self.address} {why}. {remedy}")

    @cached_property
    def _client(self) -> httpx2.Client:
        """It follows no redirect. A proxy is another machine, and only a server elsewhere is reached through one."""
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        logging.getLogger("httpx2").setLevel(logging.WARNING)  # it would log the address, and any key in that
        is_plain = self._is_here and self._url.scheme == "http"  # loading the certificates takes longer than a search
        return httpx2.Client(headers=headers, trust_env=not self._is_here, verify=not is_plain)

    def _post(self, path: str, body: dict[str, Any], seconds: float) -> httpx2.Response:
        started, (until, why) = time.monotonic(), self._failure
        if seconds == QUICK and started < until:
            raise ModelError(why)
        try:
            response = self._retried(self._url.copy_with(path=path), body, seconds)
        except ModelError as error:
            self._failure = time.monotonic() + 2 * min(time.monotonic() - started, QUICK), str(error)
            raise
        self._failure = 0.0, ""
        return response

    def _retried(self, url: httpx2.URL, body: dict[str, Any], seconds: float) -> httpx2.Response:
        left = seconds * _PAUSES
        for attempt in itertools.count():
            pause = _FIRST_PAUSE * 2**attempt
            try:
                response = self._client.post(url, json=body, timeout=seconds)
            except httpx2.TimeoutException:
                raise self.fault(f"did not answer within {seconds:g} seconds") from None
            except (httpx2.HTTPError, ImportError, OSError, ValueError) as error:  # the last three: a proxy's settings
                # A connection that was kept open may have been closed meanwhile.
                if attempt or isinstance(error, httpx2.ConnectError):
                    raise self.fault(f"can't be reached ({self._told(reason(error))}). Check that it runs") from None
                continue
            if response.status_code not in _BUSY:
                break
            with suppress(KeyError, ValueError):
                pause = max(pause, float(response.headers["Retry-After"]))
            if (left := left - pause) < 0:
                raise self.refusal(response)
            time.sleep(pause)
        return response

    def _told(self, words: str) -> str:
        """The server's own words, in a line, without the key."""
        for secret in filter(None, (self._key, self._url.password, self._url.query.decode())):
            words = words.replace(secret, "…")
        message = re.search(r'"(?:message|error)":\s*"((?:[^"\\]|\\.)*)"', words)
        return printable(" ".join((message[1].replace('\\"', '"') if message else words).split())[:200])


def _parsed(address: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        if (url := httpx2.URL(address)).scheme in ("http", "https") and url.host:
            return url
    raise ModelError(f'model.url in {locations.config_file()} must be an address such as "http://localhost:11434/v1".')


def _is_this_machine(host: str) -> bool:
    """No name is looked up: what it stands for may change before the connection is made."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if re.fullmatch("[!-~]+", key):
        return key
    # What is no variable's name may be the key itself, put there by mistake.
    named = f" ({variable})" if re.fullmatch("[A-Z_][A-Z0-9_]{,40}", variable) else ""
    raise ModelError(f"The environment variable that model.key_variable names{named} holds no key. Set it to the key.")
