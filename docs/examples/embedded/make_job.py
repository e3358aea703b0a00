def describe(program: str, hours: int) -> dict[str, str]:
    return {
        "executable": program,
        "periodic_remove": f"CommittedTime > {hours} * 3600",
    }
