from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from annotation.core.downloads import Download


def attachment(download: Download) -> StreamingHttpResponse:
    response = StreamingHttpResponse(download.chunks, content_type=download.content_type)
    response["Content-Disposition"] = content_disposition_header(True, download.name) or ""
    if download.size is not None:
        response["Content-Length"] = download.size
    if download.counts is not None:
        causes = download.counts.causes
        response["Overread-Reports"] = download.counts.reports
        response["Overread-Left-Out"] = ", ".join(f"{cause}={count}" for cause, count in causes.items())
    return response
