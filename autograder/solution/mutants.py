"""The mutants of one graded function, ready to be run."""

from collections.abc import Callable, Collection, Mapping

from autograder.authoring.code import Arguments, Function
from autograder.sandbox.protocol import CallOutcome
from autograder.solution.clues import reached
from autograder.solution.mutating import Mutation, mutations
from autograder.solution.probing import attempt
from autograder.solution.running import SolutionRunner
from autograder.solution.source import SolutionFile

MOST_MUTANTS = 150
SLOWER = 5  # A mutant whose loops turn this many times more than the solution's is taken never to end.
TURNS_EACH = 100_000  # After that, the search for a case that tells a mutant from the solution stops.


def mutants_of(
    source: SolutionFile, runner: SolutionRunner, function: Function, others: Collection[str]
) -> Mapping[str, Callable[[Arguments], CallOutcome]]:
    """Of the function and its helpers, but not of the `others`, which are graded or given."""
    apart = [source.function(name) for name in others if name != function.name]
    lines = [node.lineno for node in reached(source, function.name) if node not in apart]
    needed: dict[str, int] = {}

    def run(arguments: Arguments, turns: int, mutation: Mutation | None) -> tuple[CallOutcome, int]:
        before = runner.turns
        (outcome,) = runner.run(function.name, [attempt(function, arguments, turns, mutation)])
        return outcome, runner.turns - before

    def mutant(mutation: Mutation) -> Callable[[Arguments], CallOutcome]:
        spent = 0

        def call(arguments: Arguments) -> CallOutcome:
            nonlocal spent
            if spent > TURNS_EACH:
                return CallOutcome("missing")
            if (key := repr(arguments)) not in needed:
                needed[key] = run(arguments, 10 * TURNS_EACH, None)[1]
            outcome, turns = run(arguments, 2000 + SLOWER * needed[key], mutation)
            spent += turns
            return outcome

        return call

    found = mutations(source.without_demos, lines)
    spread = found[:: -(-len(found) // MOST_MUTANTS)] if found else []
    return {f"{source.place(mutation.line)}: {mutation.text}": mutant(mutation) for mutation in spread}
