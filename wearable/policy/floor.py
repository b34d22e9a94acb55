"""Runs the one dialogue that has the floor."""

from math import inf

from wearable.policy.dialogue import Dialogue, Wait
from wearable.policy.gestures import Gesture
from wearable.policy.mouth import Mouth
from wearable.policy.situation import Situation


class Floor:
    def __init__(self, situation: Situation, mouth: Mouth) -> None:
        self._situation = situation
        self._mouth = mouth
        self._dialogue: Dialogue | None = None
        self._wait = Wait(0)
        self.opened = -inf
        self._until = inf

    def due(self, pressing: bool) -> float:
        """When the wait ends. A press that began in time is heard out."""
        return inf if pressing and self._wait.wants(Gesture.PRESS) else self._until

    @property
    def taken(self) -> bool:
        return self._dialogue is not None

    def give(self, dialogue: Dialogue) -> None:
        self.clear()
        self._dialogue, self.opened = dialogue, self._situation.now
        self._mouth.lost = False
        self._resume(dialogue, None)

    def clear(self) -> None:
        if self._dialogue:
            self._dialogue.close()
        self._dialogue, self._until = None, inf

    def offer(self, cue: object) -> bool:
        """Whether the dialogue took the cue."""
        if self._dialogue and not self._mouth.lost and self._wait.wants(cue):
            self._resume(self._dialogue, cue)
            return True
        return False

    def tick(self, pressing: bool) -> None:
        now = self._situation.now
        while self._dialogue:
            if self._mouth.lost:  # nobody can answer a question that they did not hear
                self.clear()
                return
            if self._until == inf and (self._mouth.free or not self._wait.after_speech):
                self._until = now + self._wait.seconds
            if now < self.due(pressing):
                return
            self._resume(self._dialogue, None)

    def _resume(self, dialogue: Dialogue, cue: object) -> None:
        self._until = inf
        try:
            self._wait = dialogue.send(cue)
        except StopIteration:
            self._dialogue = None
