"""A stored suite's inputs, with their answers worked out again."""

from autograder.code.declaring.course import Function
from autograder.code.declaring.drawing import Unsuitable
from autograder.code.declaring.names import named, numbered, recovered
from autograder.code.judge.comparing import first_difference
from autograder.code.judge.data import Answer, Case, Hidden, unpack

SAME = 1e-9  # The inputs were stored as floats, so an answer can come out differently by less than this.


class Recheck:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.corrected = 0

    def case(self, case: Case) -> Case:
        old = case.answer
        try:
            new: Answer = named(self.function.algorithm.answer(recovered(unpack(case.call))), numbered)
        except Unsuitable:  # It would not be drawn today, but students have been graded on it.
            return case
        # Which states are terminal was known when the case was drawn, and is not always plain from it.
        entries = {path: x for path, x in new.entries.items() if path not in old.terminal}
        new = new._replace(entries=entries, terminal={**old.terminal, **new.terminal})
        differ = [
            first_difference(a, b, Answer({}), SAME)
            for a, b in ((old.entries, entries), (entries, old.entries))
        ]
        if any(differ):
            self.corrected += 1
        return case._replace(answer=new)

    def hidden(self, hidden: Hidden) -> Hidden:
        trials = [trial._replace(cases=list(map(self.case, trial.cases))) for trial in hidden.trials]
        return Hidden(list(map(self.case, hidden.ordinary)), list(map(self.case, hidden.edge)), trials)
