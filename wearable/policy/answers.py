"""A press asks who is there, and a double press says that the name was wrong."""

from wearable.policy import buzzes
from wearable.policy.dialogue import Dialogue, Talk, Wait
from wearable.policy.phrases import Phrase, name_of, together
from wearable.policy.situation import Situation
from wearable.policy.troubles import trouble
from wearable.records import Flaw, Scene, Sighting, Verdict
from wearable.signals import Device, Withdraw

FRESH = 1.0  # an older scene answers nothing
PATIENCE = 0.2  # for a better look; the search has been hurried since the button went down


def advice(situation: Situation, flaw: Flaw | None) -> Phrase:
    return situation.words(f"advice.{(flaw or Flaw.UNCLEAR).name.lower()}")


def refuse_blind(talk: Talk) -> bool:
    """If the camera is paused or faulty, say so."""
    situation = talk.situation
    if situation.settings.paused:
        talk.tell("state.paused", buzzes.PAUSED)
    elif problem := situation.faults.get(Device.CAMERA):
        told = trouble(Device.CAMERA, problem)
        talk.tell(told.prompt, told.buzz)
    else:
        return False
    return True


def who_is_there(talk: Talk, pressed: float) -> Dialogue:
    situation = talk.situation
    if refuse_blind(talk):
        return
    until = situation.now + PATIENCE
    while not _settled(situation.scene, pressed):
        scene = yield Wait(until - situation.now, (Scene,), after_speech=False)
        if not scene or situation.now >= until:
            break
    if talk.mouth.mute:
        talk.mouth.explain_silence()
        return
    if situation.now - situation.scene.time > FRESH:
        talk.announcer.name(situation.words("answer.no_picture"), "answer", {})
        return
    friends, others = {}, []
    for sighting in situation.scene.sightings:
        person = sighting.person
        encounter = None if person is None else talk.announcer.encounters.get(person)
        if (
            person is not None
            and person in situation.people
            and encounter
            and not encounter.withdrawn
        ):
            friends[person] = sighting
        else:
            others.append(sighting)
    named = [talk.announcer.sentence(friends)] if friends else []
    talk.announcer.name(together(*named, *_rest(situation, others, named)), "answer", friends)


def _settled(scene: Scene, pressed: float) -> bool:
    return scene.time >= pressed and all(s.verdict is not Verdict.PENDING for s in scene.sightings)


def _rest(situation: Situation, others: list[Sighting], named: list[Phrase]) -> list[Phrase]:
    """What there is to say besides the names."""
    words = situation.words
    if not others and not named:
        if situation.scene.dark:
            return [words("answer.unclear"), advice(situation, Flaw.DARK)]
        return [words("answer.nobody")]
    unclear = [s for s in others if s.verdict in (Verdict.UNCLEAR, Verdict.PENDING)]
    strangers = [s for s in others if s.verdict in (Verdict.STRANGER, Verdict.FRIEND)]
    sentences = []
    if len(strangers) == 1:
        sentences.append(words.placed([(strangers[0].across, words("answer.stranger"))]))
    elif strangers:
        sentences.append(words("answer.strangers", count=len(strangers)))
    if unclear:
        nearest = max(unclear, key=lambda sighting: sighting.box.w)
        sentences.append(words("answer.others_unclear" if named or strangers else "answer.unclear"))
        sentences.append(advice(situation, nearest.flaw))
    return sentences


def wrong_name(talk: Talk, pressed: float) -> Dialogue:
    situation = talk.situation
    latest = talk.announcer.take_latest(pressed)
    if not latest:
        talk.tell("wrong.nothing")
        return
    # All of a group's names are in doubt until the wearer says which was wrong.
    for encounter in latest.values():
        encounter.withdrawn = True
    people = [situation.people[person] for person in latest]
    wrong: int | None = 0
    if len(people) > 1:
        names = [name_of(person) for person in people]
        names[0] = together(situation.words("wrong.which"), names[0])
        wrong = yield from talk.choose(names)
    if wrong is None:
        talk.tell("wrong.all")
        return
    for index, encounter in enumerate(latest.values()):
        encounter.withdrawn, encounter.said = index == wrong, True
    situation.act(Withdraw(people[wrong].id))
    talk.tell("wrong.done", buzzes.DONE, name=name_of(people[wrong]))
