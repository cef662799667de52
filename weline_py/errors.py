"""The one error type that reaches users."""

from collections.abc import Mapping


class WelineError(Exception):
    """A failure with a stable code, and a message that names the cause and the fix."""

    def __init__(
        self, code: str, message: str, *, retryable: bool = False, details: Mapping[str, object] | None = None
    ) -> None:
        # A message may quote input with lone surrogates, which could not be printed.
        message = message.encode("utf-8", "replace").decode()
        super().__init__(message)
        self.code = code
        self.message = message
        self.retryable = retryable
        self.details = dict(details or {})

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"
