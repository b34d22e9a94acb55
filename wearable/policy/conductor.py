"""Hands each scene, gesture and event to its part, and decides who speaks next."""

from collections.abc import Iterable, Mapping
from math import inf

from wearable.policy import buzzes
from wearable.policy.announcer import Announcer
from wearable.policy.answers import who_is_there, wrong_name
from wearable.policy.dialogue import Talk
from wearable.policy.enrolment import Aim, add_person
from wearable.policy.floor import Floor
from wearable.policy.gestures import Button, Gesture
from wearable.policy.guests import admit_phone, pair_speaker
from wearable.policy.menu import menu, speakerless
from wearable.policy.mouth import Mouth
from wearable.policy.notices import Notices
from wearable.policy.phrases import Words, name_of, plain
from wearable.policy.situation import NO_SCENE, Situation
from wearable.records import Person, Scene
from wearable.settings import Settings
from wearable.signals import (
    Action,
    Device,
    Event,
    Fault,
    FindSpeaker,
    OpenPage,
    Outcome,
    PairSpeaker,
    Press,
    Recorded,
    Recovered,
    Request,
    Save,
    Spoken,
    Started,
    SwitchOff,
    Tone,
    Undo,
)


class Conductor:
    """A dialogue or an answer cuts in. Notices wait for those, and names wait for notices."""

    def __init__(self, settings: Settings, words: Words) -> None:
        self.situation = situation = Situation(settings, words)
        self._mouth = mouth = Mouth(situation)
        self.announcer = Announcer(situation, mouth)
        self.talk = Talk(situation, mouth, self.announcer)
        self._notices = Notices(situation, mouth)
        self._floor = Floor(situation, mouth)
        self._button = Button()
        self._paused = settings.paused

    @property
    def due(self) -> float:
        """When `step` must next be called, even if nothing happens."""
        if self._paused != self.situation.settings.paused:
            return self.situation.now
        timers = [self._mouth.due, self._notices.due, self._button.due]
        timers.append(self._floor.due(self._button.deciding))
        if self._quiet:
            timers.append(self.announcer.due)
        return min(timers)

    @property
    def _quiet(self) -> bool:
        return self._mouth.free and not self._floor.taken and not self._button.deciding

    def step(
        self,
        now: float,
        seen: Scene | Aim | None,
        events: Iterable[Event],
        people: Mapping[int, Person],
    ) -> list[Action]:
        situation = self.situation
        situation.now, situation.people, situation.actions = now, people, []
        self._follow_pause()
        if seen is not None and not self._paused:
            self._see(seen)
        for event in events:
            self._handle(event)
        self._gestures(now)
        self._mouth.tick()
        self._floor.tick(self._button.deciding)
        self._notices.tick()
        self.announcer.prune()
        if self._quiet:
            (self._notices if self._notices.queue else self.announcer).speak()
        self._notices.buzz_urgent()
        return situation.actions

    def _see(self, seen: Scene | Aim) -> None:
        if isinstance(seen, Scene):
            self.situation.scene = seen
            self.announcer.see(seen)
            self._notices.see(seen)
        self._floor.offer(seen)

    def _lose_sight(self) -> None:
        self.situation.scene = NO_SCENE
        self.announcer.lose_sight()

    def _follow_pause(self) -> None:
        """The menu and the page both pause by changing the setting."""
        if self._paused == self.situation.settings.paused:
            return
        self._paused = not self._paused
        self._lose_sight()
        self._floor.clear()
        if self._paused:
            self.talk.tell("state.paused", buzzes.PAUSED)
        else:
            self.talk.tell("state.resumed", buzzes.DONE)

    def _handle(self, event: Event) -> None:
        match event:
            case Started():
                self._notices.ready()
            case Press(time):
                self._gestures(time)
                self._button.edge(event)
            case Spoken():
                if said := self._mouth.ended(event):
                    self.announcer.heard(said)
            case Fault(device, problem):
                self._notices.fault(device, problem)
                if device is Device.CAMERA:
                    self._lose_sight()
            case Recovered(device):
                self._notices.fault(device, None)
            case Request():
                self._request(event)
            case Recorded() | Outcome(FindSpeaker()):
                self._floor.offer(event)
            case Outcome():
                self._report(event)

    def _gestures(self, now: float) -> None:
        while gesture := self._button.decided(now):
            self._gesture(gesture)
            self._follow_pause()

    def _gesture(self, gesture: Gesture) -> None:
        floor, talk = self._floor, self.talk
        if gesture is Gesture.TRIPLE:
            floor.give(menu(talk))
        elif gesture is Gesture.LONG_HOLD:
            if speakerless(talk):
                floor.give(pair_speaker(talk))
        elif floor.taken:
            self._interrupt(Gesture.PRESS if gesture is Gesture.HOLD else gesture)
        elif gesture is Gesture.PRESS:
            floor.give(who_is_there(talk, self._button.began))
        elif gesture is Gesture.DOUBLE:
            floor.give(wrong_name(talk, self._button.began))
        else:
            floor.give(add_person(talk))

    def _interrupt(self, gesture: Gesture) -> None:
        # A press that began before the question was not meant for it, and must admit no phone.
        if self._button.began >= self._floor.opened and self._floor.offer(gesture):
            return
        if gesture is Gesture.DOUBLE:
            self._floor.clear()
            self.talk.tell("cancelled", buzzes.REFUSED)
        else:
            self._mouth.buzz(buzzes.REFUSED)
            self.situation.act(Tone())

    def _request(self, request: Request) -> None:
        people = self.situation.people
        if request.kind == "preview":
            self._notices.previewed()
        elif request.kind == "admit":
            self._floor.give(admit_phone(self.talk))
        elif request.kind == "enroll":
            self._floor.give(add_person(self.talk, request.person))
        elif request.person is not None and request.person in people:
            self._notices.post("say", name_of(people[request.person]))

    def _report(self, outcome: Outcome) -> None:
        """Tell how an action went. This outlives its dialogue, so no cancel can hide a save."""
        words, ok = self.situation.words, outcome.ok
        match outcome.action:
            case Save(name=name) if ok:
                self.talk.saved = outcome
                person = self.situation.people.get(outcome.person or 0)
                phrase = words("add.saved", name=name_of(person) if person else plain(name))
            case Save():
                phrase = words("add.failed")
            case Undo():
                self.talk.saved = None if ok else self.talk.saved
                phrase = words("undo.done" if ok else "undo.failed")
            case PairSpeaker(keep=True):
                phrase = words("pair.done" if ok else "pair.failed")
            case OpenPage():
                phrase = words("page.open" if ok else "page.failed")
            case SwitchOff() if not ok:
                phrase = words("off.failed")
            case _:
                return
        if self._floor.taken or isinstance(outcome.action, OpenPage):
            self._notices.post("outcome", phrase, buzzes.DONE if ok else buzzes.REFUSED)
        else:
            self._mouth.say(phrase, buzzes.DONE if ok else buzzes.REFUSED)

    def hold_scene(self) -> None:
        """No frame will follow, so a name that is waiting now is said however late."""
        self.announcer.patience = inf
