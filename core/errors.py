"""Why something was not done, in words meant for the person who asked."""


class Refused(Exception):
    """Bad input or a broken rule. Carries every problem found, not only the first."""

    status = 400

    def __init__(self, *problems: object) -> None:
        super().__init__(*problems)
        self.problems = [str(problem) for problem in problems]

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Forbidden(Refused):
    """This person may not do it."""

    status = 403


class Conflict(Refused):
    """The record is no longer what the person saw."""

    status = 409
