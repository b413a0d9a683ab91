"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the cause, for a person."""

    def __init__(
        self, cause: str, *, source: str = "", row: int | None = None, option: str = ""
    ) -> None:
        place = ", ".join(filter(None, [source, f"row {row}" if row else ""]))
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause = cause
        self.source = source
        self.row = row
        self.option = option
