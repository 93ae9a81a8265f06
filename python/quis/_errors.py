"""The exceptions."""


class QuisError(Exception):
    """quis could not run. Data that cannot be assessed is no error: it gives the verdict BLOCKED.

    `code` is the command line's `error.code`, and `fix` says what to do. `file` and `line` are the place, if known.

    >>> import quis
    >>> try:
    ...     quis.run(evals="no-such-file.jsonl")
    ... except quis.QuisError as error:
    ...     print(error.code, error.file)
    unreadable_input no-such-file.jsonl
    """

    __module__ = "quis"

    def __init__(self, code: str, message: str, fix: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(code, message, fix, file, line)
        self.code = code
        self.message = message
        self.fix = fix
        self.file = file
        self.line = line

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]\n{self.fix}"


class NotPassed(AssertionError):
    """What `require_pass` raises. It is an `AssertionError`, so that a test runner counts it as a failed test."""

    __module__ = "quis"

    def __init__(self, verdict: str, reason: str, next_step: str) -> None:
        super().__init__(verdict, reason, next_step)
        self.verdict = verdict
        self.reason = reason
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.verdict}: {self.reason}" + (f"\nNext step: {self.next_step}" if self.next_step else "")
