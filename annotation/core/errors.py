"""The ways in which Overread says no. Each message is a sentence for the user, with cause and cure."""


class UserError(Exception):
    status = 400
    code = "refused"


class Invalid(UserError):
    code = "invalid"

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class NotAllowed(UserError):
    status = 403
    code = "not_allowed"


class NotFound(UserError):
    status = 404
    code = "not_found"


class Conflict(UserError):
    """The request is well formed, but clashes with the present state."""

    status = 409
    code = "conflict"


class TooLarge(UserError):
    status = 413
    code = "too_large"


class Unavailable(UserError):
    """Something that the server rests on has failed. The same request may work later."""

    status = 503
    code = "unavailable"


class WouldUnblind(Conflict):
    """Going on would show a reader the answers to a report that they could still read blind."""

    code = "would_unblind"


class Closed(Conflict):
    """The study is read-only, or has been destroyed."""

    code = "study_closed"
