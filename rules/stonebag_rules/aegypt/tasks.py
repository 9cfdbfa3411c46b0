"""Actions that are under way at the table. Each changes the world only when its last answer is in."""

import json

from pydantic import BaseModel

from stonebag_rules.aegypt.catalogue import ACTIONS
from stonebag_rules.aegypt.dice import Result
from stonebag_rules.aegypt.play import Progress, Question, perform
from stonebag_rules.aegypt.world import World
from stonebag_rules.ruleset import Json, RuleError

MOST_UNFINISHED = 8


class Task(BaseModel):
    kind: str
    inputs: Json
    answers: dict[str, Result | str] = {}


class Campaign(BaseModel):
    """The stored state. The last task is the one in hand. An earlier one resumes after it: a correction
    may have left it wanting a roll."""

    version: int = 1
    world: World = World()
    tasks: list[Task] = []

    @classmethod
    def load(cls, state: Json) -> "Campaign":
        # The journal does not keep the order of keys, so the order of rolls must not hang on it.
        return cls.model_validate_json(json.dumps(state, sort_keys=True))

    def progress(self, task: Task) -> Progress:
        return perform(self.world, ACTIONS[task.kind], task.inputs, task.answers)

    def begin(self, kind: str, inputs: Json) -> tuple[Task, list[str]]:
        """Take up a new task. Unless it is mere bookkeeping, an open question gets its usual answer,
        and what comes of that is returned with the task."""
        lines = []
        while self.tasks and not ACTIONS[kind].bookkeeping:
            wait = self.progress(self.tasks[-1]).wait
            if wait is None or not isinstance(wait.need, Question):
                break
            lines += self.answer(self.tasks[-1], wait.step, wait.need.usual_answer)[0]
        task = Task(kind=kind, inputs=inputs)
        self.tasks = [*self.tasks, task][-MOST_UNFINISHED:]
        return task, lines

    def find(self, kind: str, inputs: Json) -> Task:
        for task in reversed(self.tasks):
            if (task.kind, task.inputs) == (kind, inputs):
                return task
        raise RuleError("What it was for is already over.")

    def answer(self, task: Task, step: str, answer: Result | str) -> tuple[list[str], Json]:
        """Gives what there is to tell that is new, and the facts so far."""
        progress = self.progress(task)
        told = len(progress.lines)
        # After a correction, a question can come up that play had already passed by.
        while (wait := progress.wait) and wait.step != step and isinstance(wait.need, Question):
            task.answers[wait.step] = wait.need.usual_answer
            progress = self.progress(task)
        task.answers[step] = answer
        return self.carry_on(task, told)

    def carry_on(self, task: Task, told: int = 0) -> tuple[list[str], Json]:
        progress = self.progress(task)
        lines = progress.lines[told:]
        if progress.wait is None:
            self.world = progress.world
            lines += self.drop(task)
        return lines, progress.facts

    def drop(self, task: Task) -> list[str]:
        """Forget a task, and see whether the one that it interrupted can still go on."""
        self.tasks = [other for other in self.tasks if other is not task]
        if not self.tasks:
            return []
        resumed = self.tasks[-1]
        try:
            return [] if self.progress(resumed).wait else self.carry_on(resumed)[0]
        except RuleError as error:
            return [f"Left unfinished: {ACTIONS[resumed.kind].title.lower()}. {error}", *self.drop(resumed)]
