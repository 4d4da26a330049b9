"""Declaring use cases. Calling one only binds its options; the runner runs it."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Concatenate, Generic, Literal, ParamSpec

if TYPE_CHECKING:
    from bot.engine.context import Context
    from bot.engine.job import Job
    from bot.engine.reply import Reply

P = ParamSpec("P")

# The journal and posted buttons hold these names and their options, so neither may be renamed after a release.
USE_CASES: "dict[str, UseCase[...]]" = {}


class UseCase(Generic[P]):
    def __init__(
        self, name: str, kind: Literal["read", "write", "job"], private: bool, body: Callable[..., Any]
    ) -> None:
        assert name not in USE_CASES, f"two use cases are called {name}"
        self.name, self.kind, self.private, self.body = name, kind, private, body
        self._parameters = dict(list(inspect.signature(body).parameters.items())[1:])
        self.opens_form: Callable[[Mapping[str, Any]], bool] = lambda options: False
        USE_CASES[name] = self

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> "Call":
        given = dict(zip(self._parameters, args, strict=False)) | kwargs
        usual = {name: parameter.default for name, parameter in self._parameters.items()}
        return Call(self, {name: value for name, value in given.items() if value != usual.get(name)})


@dataclass(frozen=True)
class Call:
    use_case: UseCase[...]
    options: dict[str, Any]

    @property
    def secret(self) -> bool:
        """A `secret` option makes a roll private, with Reveal."""
        return bool(self.options.get("secret"))

    @property
    def private(self) -> bool:
        return self.use_case.private or self.secret

    def run(self, ctx: "Context") -> "Reply":
        reply: Reply = self.use_case.body(ctx, **self.options)
        return reply


def reads(name: str, *, private: bool = True) -> "Callable[[Callable[Concatenate[Context, P], Reply]], UseCase[P]]":
    """Changes nothing and rolls nothing. The options of its buttons must fit a custom_id: about 60 characters."""
    return lambda body: UseCase(name, "read", private, body)


def writes(name: str, *, private: bool = False) -> "Callable[[Callable[Concatenate[Context, P], Reply]], UseCase[P]]":
    """Runs in one transaction, and gets a journal row."""
    return lambda body: UseCase(name, "write", private, body)


def job(
    name: str, *, private: bool = False
) -> "Callable[[Callable[Concatenate[Job, P], Awaitable[Reply]]], UseCase[P]]":
    """Does something slow, off the event loop and outside any transaction."""
    return lambda body: UseCase(name, "job", private, body)


def opens_form(*unless: str) -> Callable[[UseCase[P]], UseCase[P]]:
    """A form must be the first answer, so these are never deferred early. Any option in `unless` means no form."""

    def mark(use_case: UseCase[P]) -> UseCase[P]:
        use_case.opens_form = lambda options: all(options.get(name) is None for name in unless)
        return use_case

    return mark
