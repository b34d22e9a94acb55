"""What dialogues are made of.

A dialogue is a generator. It speaks and acts, then yields a `Wait`, and is resumed with the first
cue that it wanted, or with None when the time is up. Cancelling it closes the generator.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from wearable.policy import buzzes
from wearable.policy.announcer import Announcer
from wearable.policy.gestures import Gesture
from wearable.policy.mouth import Mouth
from wearable.policy.phrases import Phrase
from wearable.policy.situation import Situation
from wearable.signals import Outcome

CHOOSE = 2.0  # after one of several choices is offered
CONFIRM = 8.0  # after a question


class Wait(NamedTuple):
    seconds: float
    wanted: tuple[Gesture | type, ...] = ()
    after_speech: bool = True  # the seconds start when the speech or buzz has ended

    def wants(self, cue: object) -> bool:
        return any(cue is kind or type(cue) is kind for kind in self.wanted)


T = TypeVar("T")
Steps = Generator[Wait, Any, T]
Dialogue = Steps[None]


@dataclass
class Talk:
    """What a dialogue works with."""

    situation: Situation
    mouth: Mouth
    announcer: Announcer
    enrolment: object = None  # stands for the enrolment that is collecting views, if one is
    saved: Outcome | None = None  # of the latest `Save`, until it is undone

    def tell(self, key: str, instead: str | None = None, **values: Phrase | int) -> None:
        self.mouth.say(self.situation.words(key, **values), instead)

    def offer(
        self, phrase: Phrase, seconds: float = CHOOSE, instead: str | None = None
    ) -> Steps[bool]:
        """Whether the wearer presses during `phrase`, or soon after it."""
        self.mouth.say(phrase, instead)
        return (yield Wait(seconds, (Gesture.PRESS,))) is not None

    def choose(self, phrases: Sequence[Phrase]) -> Steps[int | None]:
        """Offer each phrase in turn, and give the index of the one that gets a press."""
        for index, phrase in enumerate(phrases):
            if (yield from self.offer(phrase)):
                return index
        return None

    def confirm(self, key: str, **values: Phrase) -> Steps[bool]:
        if (yield from self.offer(self.situation.words(key, **values), CONFIRM)):
            return True
        self.tell("cancelled", buzzes.REFUSED)
        return False
