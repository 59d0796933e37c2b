"""Setting and reading an agent's table, which a student may have named in their own way."""

from typing import Any


def _tables(agent: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(agent).items() if hasattr(value, "__setitem__")}


def _attribute(agent: Any, name: str) -> str:
    """Where a student has named a table differently, it is the only one that could be meant."""
    if hasattr(agent, name):
        return name
    tables = list(_tables(agent))
    alike = [key for key in tables if key.lower().lstrip("_").startswith(name.lower().lstrip("_")[:1])]
    return next((found[0] for found in (alike, tables) if len(found) == 1), name)


def hold(agent: Any, name: str, value: Any) -> None:
    """A dict is filled and not replaced, since the agent's may have defaults."""
    name = _attribute(agent, name) if hasattr(value, "__setitem__") else name
    held = getattr(agent, name, None)
    if isinstance(held, dict) and isinstance(value, dict):
        held.clear()
        held.update(value)
    else:
        setattr(agent, name, value)


def held(agent: Any, name: str) -> Any:
    return getattr(agent, _attribute(agent, name))


def keeps(kind: Any, name: str) -> bool:
    """Whether any method of the class mentions the attribute."""
    methods = [method for base in getattr(kind, "__mro__", ()) for method in vars(base).values()]
    return any(name in method.__code__.co_names for method in methods if hasattr(method, "__code__"))


def take_tables(agent: Any, other: Any) -> None:
    vars(agent).update(_tables(other))
