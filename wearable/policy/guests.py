"""Letting in a new speaker or a new phone. Each takes a press, so nobody nearby can do it."""

from wearable.policy import buzzes
from wearable.policy.dialogue import Dialogue, Talk, Wait
from wearable.policy.gestures import Gesture
from wearable.signals import Admit, FindSpeaker, Outcome, PairSpeaker

SEARCH = 90.0
KEEP = 20.0
ADMIT = 22.0  # after the question, so that the page's 30 s have not run out


def pair_speaker(talk: Talk) -> Dialogue:
    situation = talk.situation
    talk.tell("pair.searching", buzzes.PAIRING)
    situation.act(FindSpeaker())
    keep = False
    try:
        found = yield Wait(SEARCH, (Outcome,))
        if found and found.ok:
            # Hearing the question shows that the speaker is the wearer's, not a neighbour's.
            talk.mouth.send(situation.words("pair.confirm"), buzzes.CONFIRM)
            talk.mouth.buzz(buzzes.CONFIRM)
            keep = (yield Wait(KEEP, (Gesture.PRESS,))) is not None
    finally:
        situation.act(PairSpeaker(keep))
    if keep:
        talk.mouth.buzz(buzzes.DONE)
    else:
        talk.tell("pair.failed", buzzes.REFUSED)


def admit_phone(talk: Talk) -> Dialogue:
    # With no speaker the page is the way to pair one, so this works by buzz too.
    if (yield from talk.offer(talk.situation.words("page.admit"), ADMIT, buzzes.CONFIRM)):
        talk.situation.act(Admit())
        talk.tell("page.admitted", buzzes.DONE)
    else:
        talk.tell("page.refused", buzzes.REFUSED)
