"""A count with its noun, for messages and reports."""


def counted(count: float, thing: str) -> str:
    many = "people" if thing == "person" else f"{thing}s"
    return f"{count:,.0f} {thing if count == 1 else many}"
