"""Adding the person in view, with no screen. Nothing is stored before the last press."""

from itertools import count
from typing import NamedTuple

from wearable.policy import buzzes
from wearable.policy.answers import advice, refuse_blind
from wearable.policy.dialogue import CONFIRM, Dialogue, Steps, Talk, Wait
from wearable.policy.gestures import Gesture
from wearable.policy.phrases import Phrase, name_of
from wearable.policy.situation import Situation
from wearable.policy.troubles import trouble
from wearable.records import Flaw, Sample
from wearable.signals import Device, Problem, Record, Recorded, Save, Undo

VARY_UNTIL = 6.0  # seconds; after that, enough views will do even if they are alike
GIVE_UP = 20.0
STEADY = 0.5  # guidance must be needed for this long before it is given
REPEAT = 5.0  # before the same guidance is given again
NAME_SECONDS = 3.0


class Aim(NamedTuple):
    """How the latest frame went, and what has been collected."""

    faces: int
    flaw: Flaw | None = None
    varied: bool = False
    samples: tuple[Sample, ...] = ()  # empty until there are enough
    resembles: int | None = None


def add_person(talk: Talk, person: int | None = None) -> Dialogue:
    """Enrol whoever is in view, or add views of `person`."""
    situation = talk.situation
    if situation.faults.get(Device.STORE) is Problem.UNWRITABLE:
        talk.tell("add.unwritable", trouble(Device.STORE, Problem.UNWRITABLE).buzz)
        return
    if refuse_blind(talk) or not (aim := (yield from _collect(talk))):
        return
    like = None if aim.resembles is None else situation.people.get(aim.resembles)
    if person is not None:
        if not (known := situation.people.get(person)):
            talk.tell("add.failed")
            return
        if like and like.id != person:
            talk.tell("add.somebody_else", name=name_of(like))
            yield Wait(0)
        if (yield from talk.confirm("add.more_of", name=name_of(known))):
            situation.act(Save(aim.samples, known.name, person=person))
        return
    if like:
        talk.tell("add.is_this", name=name_of(like))
        reply = yield Wait(CONFIRM, (Gesture.PRESS, Gesture.DOUBLE))
        if reply is None:
            talk.tell("cancelled", buzzes.REFUSED)
            return
        if reply is Gesture.PRESS:
            situation.act(Save(aim.samples, like.name, person=like.id))
            return
    clip = yield from _record(talk)
    number = _number(situation)
    if clip:
        question = talk.confirm("add.confirm", name=Phrase((clip,), number.text))
    else:
        question = talk.confirm("add.confirm_number", name=number)
    if (yield from question):
        situation.act(Save(aim.samples, number.text, clip))


def _collect(talk: Talk) -> Steps[Aim | None]:
    situation = talk.situation
    start = needed_since = given_at = situation.now
    needed = given = None
    talk.tell("add.start")
    talk.enrolment = object()
    try:
        while (elapsed := situation.now - start) < GIVE_UP:
            aim = yield Wait(1, (Aim,), after_speech=False)
            if refuse_blind(talk):
                return None
            if aim is None:
                continue
            if aim.samples and (aim.varied or elapsed >= VARY_UNTIL):
                break
            if (guidance := _guidance(situation, aim)) != needed:
                needed, needed_since = guidance, situation.now
            steady = situation.now - needed_since >= STEADY
            fresh = needed != given or situation.now - given_at >= REPEAT
            if needed and steady and fresh and talk.mouth.free:
                given, given_at = needed, situation.now
                talk.mouth.say(needed)
        else:
            talk.tell("add.gave_up")
            return None
    finally:
        talk.enrolment = None
    return aim


def _guidance(situation: Situation, aim: Aim) -> Phrase | None:
    if aim.faces > 1:
        return situation.words("add.several")
    if aim.flaw:
        return advice(situation, aim.flaw)
    if not aim.faces:
        return situation.words("add.nobody")
    return None if aim.varied else situation.words("add.turn")


def _record(talk: Talk) -> Steps[bytes | None]:
    for prompt in "add.say_name", "add.say_again":
        if Device.MICROPHONE in talk.situation.faults:
            break
        talk.tell(prompt)
        yield Wait(0)
        talk.situation.act(Record(NAME_SECONDS))
        recorded = yield Wait(NAME_SECONDS + 3, (Recorded,))
        if recorded and recorded.clip:
            return recorded.clip
    return None


def _number(situation: Situation) -> Phrase:
    """The first "Person N" that is free."""
    taken = {person.name.casefold() for person in situation.people.values()}
    names = (situation.words("add.number", number=number) for number in count(1))
    return next(name for name in names if name.text.casefold() not in taken)


def undo(talk: Talk) -> Dialogue:
    """Take back the latest enrolment by button, having said whom that removes."""
    saved = talk.saved
    person = talk.situation.people.get(saved.person) if saved and saved.person else None
    if not saved or not person:
        talk.tell("undo.nothing")
        return
    only_views = isinstance(saved.action, Save) and saved.action.person is not None
    key = "undo.views" if only_views else "undo.person"
    if (yield from talk.confirm(key, name=name_of(person))):
        talk.situation.act(Undo())
