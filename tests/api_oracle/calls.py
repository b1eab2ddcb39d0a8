"""Try each form of call on two signatures. Python's own binding decides, and no rule does."""

from inspect import Parameter, Signature

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
# No parameter has this name, so only `**kwargs` takes it.
ANY_KEYWORD = "any keyword"


def signature(rows):
    return Signature(
        [Parameter(name, kind, default=None if is_optional else Parameter.empty) for name, kind, is_optional in rows]
    )


def forms(old, most_positional):
    """Each number of positional arguments, with the keywords that it needs and at most one more."""
    named = [each for each in old.parameters.values() if each.kind not in VARIADIC]
    for count in range(most_positional + 1):
        left = [each for place, each in enumerate(named) if place >= count or each.kind not in POSITIONAL]
        needed = [each.name for each in left if each.default is Parameter.empty]
        yield count, needed
        for extra in [*(each.name for each in left if each.name not in needed), ANY_KEYWORD]:
            yield count, [*needed, extra]


def receivers(target, count, keywords):
    """The parameter that each argument reaches, by its position or keyword. Raises TypeError as a call would."""
    bound = target.bind(*range(count), **{keyword: keyword for keyword in keywords})
    reached = {}
    for name, value in bound.arguments.items():
        parameter = target.parameters[name]
        for argument in value if parameter.kind in VARIADIC else [value]:
            reached[argument] = parameter
    return reached


def compare(old_rows, new_rows):
    """One of "broken", "uncheckable" and "compatible", with the reason."""
    if old_rows is None or new_rows is None:
        return "uncheckable", "it has no signature"
    if old_rows == new_rows:
        return "compatible", "the signatures are equal"
    old, new = signature(old_rows), signature(new_rows)
    is_hidden = False
    for count, keywords in forms(old, max(len(old_rows), len(new_rows)) + 1):
        try:
            before = receivers(old, count, keywords)
        except TypeError:
            continue
        call = f"({', '.join(['_'] * count + [f'{keyword}=_' for keyword in keywords])})"
        try:
            after = receivers(new, count, keywords)
        except TypeError as error:
            return "broken", f"{call}: {error}"
        for argument, was in before.items():
            now = after[argument]
            if (was.kind in VARIADIC) != (now.kind in VARIADIC):
                is_hidden = True
            elif was.kind not in VARIADIC and was.name != now.name:
                # No caller can tell that a positional-only parameter was merely renamed.
                if was.kind != Parameter.POSITIONAL_ONLY or was.name in new.parameters:
                    return "broken", f"{call}: {was.name} now reaches {now.name}"
    if is_hidden:
        return "uncheckable", "only the body knows what *args or **kwargs takes"
    return "compatible", "every form of call binds as before"
