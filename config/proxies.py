"""Believing a proxy about its client's address and scheme, if the operator has named that proxy."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from annotation.accounts.sessions import Handler
from annotation.core.errors import UserError

Address = IPv4Address | IPv6Address

# Some proxies add the client's port, which changes with every connection.
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


def networks(names: Iterable[str]) -> list[IPv4Network | IPv6Network]:
    found = []
    for name in names:
        try:
            found.append(ip_network(name.strip(), strict=False))
        except ValueError:
            raise UserError(
                f"A trusted proxy is an IP address or a network, such as 10.0.0.0/24, and not {name!r}. "
                "Check --trusted-proxy and OVERREAD_TRUSTED_PROXIES."
            ) from None
        if not found[-1].prefixlen:
            raise UserError(f"Trusting {name} would let anybody claim any address. Name the proxy's own.")
    return found


def _address(text: str) -> Address | None:
    with_port = _WITH_PORT.fullmatch(text := text.strip())
    try:
        address = ip_address(with_port[1] or with_port[2] if with_port else text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def trusted_proxy_middleware(get_response: Handler) -> Handler:
    proxies = networks(settings.OVERREAD_TRUSTED_PROXIES)
    if not proxies and not settings.SECURE_SSL_REDIRECT:
        raise MiddlewareNotUsed
    usual_scheme = settings.OVERREAD_URL.partition(":")[0]

    def trusted(address: Address) -> bool:
        return any(address in network for network in proxies)

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        client = _address(meta.get("REMOTE_ADDR", ""))
        claimed_scheme = meta.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip().lower()
        if client and trusted(client):
            # Each proxy appends its peer. Whatever stands left of the first stranger, that stranger wrote.
            hops = meta.get("HTTP_X_FORWARDED_FOR", "").split(",")
            while hops and trusted(client) and (earlier := _address(hops.pop())):
                client = earlier
            meta["REMOTE_ADDR"] = str(client)
            meta["wsgi.url_scheme"] = claimed_scheme if claimed_scheme in ("http", "https") else usual_scheme
        elif claimed_scheme == "https" and settings.SECURE_SSL_REDIRECT and not request.is_secure():
            # Redirecting it to HTTPS would go round for ever.
            return HttpResponse(
                f"This request came through a proxy at {client}, which the server does not trust. "
                "The operator can name it with --trusted-proxy or OVERREAD_TRUSTED_PROXIES.\n",
                content_type="text/plain",
                status=400,
            )
        return get_response(request)

    return middleware
