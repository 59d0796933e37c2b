"""The variables that a notebook's function reads from other cells, where it may have meant its own."""

import symtable
from collections.abc import Iterator


def leftovers_read(code: str, function: str) -> list[str]:
    """Constants in capitals are meant to be shared, so they are left out."""
    try:
        notebook = symtable.symtable(code, "<notebook>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    variables = {
        symbol.get_name()
        for symbol in notebook.get_symbols()
        if symbol.is_assigned() and not symbol.is_namespace() and not symbol.is_imported()
    }
    scopes = [scope for scope in notebook.get_children() if scope.get_name() == function]
    read = {name for scope in scopes if isinstance(scope, symtable.Function) for name in _globals(scope)}
    return sorted(name for name in read & variables if len(name) == 1 or not name.isupper())


def _globals(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    for inner in scope.get_children():
        yield from _globals(inner)
