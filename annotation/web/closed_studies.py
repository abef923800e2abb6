"""Pages of a closed study show their forms disabled, since the services would refuse them."""

import re

from django.http import HttpResponse, HttpResponseBase

# A form that a closed study still allows says so with `data-when-closed`. Users' text is escaped, so only the
# templates' own markup can match.
_CHANGING_FORM = re.compile(
    rb'(<form(?![^>]*data-when-closed)[^>]* method="post"[^>]*>)(.*?)</form>', re.DOTALL
)
_DISABLED = rb'\1<fieldset disabled class="closed" title="The study is closed.">\2</fieldset></form>'


def disable_forms(response: HttpResponseBase) -> None:
    if isinstance(response, HttpResponse) and response["Content-Type"].startswith("text/html"):
        response.content = _CHANGING_FORM.sub(_DISABLED, response.content)
