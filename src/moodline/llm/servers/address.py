"""A server's URL as people type it, split into what may be shown and what is secret."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from ipaddress import ip_address

import httpx

from moodline.errors import InputError

_OPENAI_HOST = "api.openai.com"


@dataclass(frozen=True)
class Address:
    api: str
    """The base of the OpenAI-style paths. It holds no secret."""
    credentials: tuple[str, str] | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str) -> Address:
        url = _url(text.strip())
        path = url.path.rstrip("/")
        if path.endswith("/chat/completions"):
            path = path.removesuffix("/chat/completions")
        elif not re.search(r"/v\d", path):
            path = re.sub(r"/api(/chat|/generate)?$", "", path) + "/v1"
        api = str(url.copy_with(userinfo=b"", path=path)).rstrip("/")
        return cls(api, (url.username, url.password) if url.userinfo else None)

    @property
    def root(self) -> str:
        """The base of the server's own paths, and its name in messages."""
        return self.api.removesuffix("/v1")

    @property
    def is_openai(self) -> bool:
        return self.api.startswith(f"https://{_OPENAI_HOST}/")

    @property
    def is_loopback(self) -> bool:
        return _is_loopback(httpx.URL(self.api).host)

    def authorization(self) -> str | None:
        if self.credentials:
            return f"Basic {b64encode(':'.join(self.credentials).encode()).decode()}"
        for variable in ["MOODLINE_API_KEY", *["OPENAI_API_KEY"] * self.is_openai]:
            if key := os.environ.get(variable, "").strip():
                # Left to the HTTP library, the refusal would quote the key.
                if not re.fullmatch(r"[ -~]+", key):
                    raise InputError(f"{variable} holds a character that a key can't have.")
                return f"Bearer {key}"
        return None


def _url(text: str) -> httpx.URL:
    # No message repeats the text, which may hold a password.
    try:
        url = httpx.URL(text if "://" in text else f"http://{text}")
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise InputError("--server needs a URL such as http://localhost:11434.")
    if url.query or url.fragment or "@" in url.path:
        raise InputError(
            "--server takes a URL with no ? or # part, and with any password percent-encoded. "
            "A key goes in MOODLINE_API_KEY."
        )
    if "://" not in text and not url.port and not _is_loopback(url.host):
        return url.copy_with(scheme="https")
    return url


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
