"""Reaching an OpenSearch or Elasticsearch cluster, and putting its failures into words."""

import os
from typing import Any
from urllib.parse import unquote, urlsplit

from opensearchpy import OpenSearch, SSLError, TransportError

from keybeam.engine.errors import KeybeamError

_TIMEOUT_SECONDS = 60
_CREDENTIALS = "KEYBEAM_INDEX_USER and KEYBEAM_INDEX_PASSWORD, or KEYBEAM_INDEX_API_KEY"


def parse_address(url: str) -> tuple[str, str]:
    """The cluster's URL and the index's name."""
    # Not echoed: a password can hide anywhere in an address that does not parse.
    if "@" in url:
        raise KeybeamError(f"the index's address holds credentials; set {_CREDENTIALS} instead")
    try:
        parts = urlsplit(url)
        prefix, _, index = parts.path.rstrip("/").rpartition("/")
        if parts.hostname and parts.port != 0 and index and not (parts.query or parts.fragment):
            # Left to itself, the client takes plain HTTP without a port to mean 9200.
            port = "" if parts.port else {"http": ":80", "https": ":443"}[parts.scheme]
            return f"{parts.scheme}://{parts.netloc}{port}{prefix}", unquote(index)
    except (ValueError, KeyError):
        pass
    raise KeybeamError("an index's address must have the form http(s)://HOST:PORT/INDEX")


def connect(cluster: str) -> OpenSearch:
    """Credentials are read here, in the process that writes, so no pipeline graph holds them."""
    options: dict[str, Any] = {}
    if key := os.environ.get("KEYBEAM_INDEX_API_KEY", "").strip():
        # The HTTP library would quote a malformed header in its error.
        if not (key.isascii() and key.isprintable()):
            raise KeybeamError("KEYBEAM_INDEX_API_KEY must be the encoded key, on one line")
        options["headers"] = {"authorization": f"ApiKey {key}"}
    elif user := os.environ.get("KEYBEAM_INDEX_USER"):
        options["http_auth"] = (user, os.environ.get("KEYBEAM_INDEX_PASSWORD", ""))
    if authority := os.environ.get("KEYBEAM_INDEX_CA_FILE"):
        options["ca_certs"] = authority
    return OpenSearch(
        cluster, verify_certs=True, timeout=_TIMEOUT_SECONDS, max_retries=0, **options
    )


def describe(error: TransportError) -> str:
    """Why a request failed."""
    if isinstance(error, SSLError):
        return f"TLS failed ({error.error}); for a private authority, set KEYBEAM_INDEX_CA_FILE"
    if not isinstance(error.status_code, int):
        return f"no answer ({error.info.__cause__ or error.error})"  # type: ignore[union-attr]
    if error.status_code in (401, 403):  # the server's own words would name the user
        return f"access was denied (HTTP {error.status_code}); check {_CREDENTIALS}"
    details = error.info.get("error") if isinstance(error.info, dict) else None
    return reason(details) if details else f"HTTP {error.status_code}"


def reason(error: Any) -> str:
    """The error object of a response, with its chain of causes."""
    if not isinstance(error, dict):
        return str(error)
    text = f"{error.get('type')}: {error.get('reason')}"
    return f"{text}; {reason(error['caused_by'])}" if "caused_by" in error else text
