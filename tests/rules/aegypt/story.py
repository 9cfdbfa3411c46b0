"""Playing actions with scripted dice."""

import pytest

from stonebag_rules.aegypt import throwing
from stonebag_rules.aegypt.catalogue import ACTIONS
from stonebag_rules.aegypt.play import Question, perform
from stonebag_rules.aegypt.world import World
from stonebag_rules.ruleset import RuleError

# A trait die and a wild die that ace on no die, and fail or pass whatever the usual modifiers.
FAIL, PASS, RAISE = (2, 2), (5, 5), (23, 23)


class Story:
    def __init__(self):
        self.world = World()
        self.asked = []  # the rolls and questions of the latest action
        self.text = ""

    def __getitem__(self, name):
        return self.world.characters[name]

    def add(self, name, traits="", **sheet):
        self.do("character.sheet", name=name, trait=traits, **{"bennies": 0} | sheet)

    def do(self, action, /, *script, **inputs):
        """Run an action, which must take exactly the dice (tuples, numbers) and answers (text) given."""
        progress = self._run(action, script, inputs)
        assert progress.wait is None, f"still wanted: {progress.wait}"
        self.world = progress.world
        return progress.facts

    def next_up(self, action, /, *script, **inputs):
        """The roll or question that follows the script. Nothing changes."""
        return self._run(action, script, inputs).wait.need

    def refuses(self, rule, action, /, **inputs):
        before = self.world.model_copy(deep=True)
        with pytest.raises(RuleError, match=rule):
            self._run(action, (), inputs)
        assert self.world == before

    def _run(self, action, script, inputs):
        answers, self.asked = {}, []
        progress = perform(self.world, ACTIONS[action], inputs, answers)
        for line in script:
            assert progress.wait, f"nothing asked for {line}"
            need = progress.wait.need
            assert isinstance(need, Question) == isinstance(line, str), f"{need} met {line}"
            dice = line if isinstance(line, tuple) else (line,)
            answers[progress.wait.step] = line if isinstance(line, str) else throwing.typed(need, dice)
            self.asked.append(need)
            progress = perform(self.world, ACTIONS[action], inputs, answers)
        self.text = " ".join(progress.lines)
        return progress


def modifiers(roll):
    return {factor.label: factor.amount for factor in roll.factors}
