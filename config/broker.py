"""The address of Redis."""

from urllib.parse import parse_qsl, urlencode, urlsplit


def verifying(url: str) -> str:
    """Celery accepts any certificate for `rediss://`, unless the address itself says otherwise."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    given = dict(parse_qsl(parts.query))
    if given.get("ssl_cert_reqs", "required").lower().removeprefix("cert_") == "required":
        given = {"ssl_check_hostname": "true", **given, "ssl_cert_reqs": "required"}
    return parts._replace(query=urlencode(given)).geturl()
