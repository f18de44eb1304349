"""See why an Agent Skill does not fire, measure it, and stage a fix.

The public interface is the command line, its JSON, and the names in `__all__`, which return the same documents:

    import skilldoctor

    for skill in skilldoctor.check("skills")["skills"]:
        print(skill["name"], skill["score"], skill["grade"])

Every submodule of this package is internal, and may change in any release.
"""

# Type checkers honour the name, and importing `typing` for it would slow every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from skilldoctor.api import accept, check, evaluate, fix, reject, undo, why
    from skilldoctor.results import ChangeResult, CheckResult, EvalResult, FixResult, RejectResult, WhyResult
    from skilldoctor.util.errors import UserError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import skilldoctor.api

        return getattr(skilldoctor.api, name)


__version__ = "0.2.0"
__all__ = [
    "ChangeResult",
    "CheckResult",
    "EvalResult",
    "FixResult",
    "RejectResult",
    "UserError",
    "WhyResult",
    "accept",
    "check",
    "evaluate",
    "fix",
    "reject",
    "undo",
    "why",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
