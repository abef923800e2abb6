"""Why a language model gave no answer. A server's own message may quote the report, so it is never kept."""

from enum import StrEnum

from modeling.ml.errors import ModelError


class Cause(StrEnum):
    TIMEOUT = "timeout"
    BUSY = "busy"
    SERVER = "server"
    REJECTED = "rejected"
    SCHEMA = "schema"
    REFUSED = "refused"
    BROKEN = "broken"
    UNFINISHED = "unfinished"
    TOO_LONG = "too_long"
    CUT = "cut"


SENTENCES = {
    Cause.TIMEOUT: "The endpoint did not answer in time.",
    Cause.BUSY: "The endpoint was too busy, although it was asked three times.",
    Cause.SERVER: "The endpoint failed, or dropped the connection.",
    Cause.REJECTED: "The endpoint rejected the request. A reasoning model must be set up as one.",
    Cause.SCHEMA: "The endpoint does not take a JSON schema for its reply.",
    Cause.REFUSED: "The model, or the endpoint's content filter, refused to answer.",
    Cause.BROKEN: "The reply did not fit the questions.",
    Cause.UNFINISHED: "The reply ran past the endpoint's limit on its length.",
    Cause.TOO_LONG: "The prompt and the report together are too long for the model.",
    Cause.CUT: "The endpoint read only part of what was sent. Its context is smaller than its settings say.",
}
# These may pass by themselves, so the next run asks again without being told to.
TRANSIENT = (Cause.TIMEOUT, Cause.BUSY, Cause.SERVER)


class NoAnswer(Exception):
    """One report got no answer. The next may."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(SENTENCES[cause])
        self.cause = cause


class EndpointError(ModelError):
    """No report will get an answer until somebody has fixed this."""
