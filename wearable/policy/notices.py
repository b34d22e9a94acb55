"""News about the headset itself, which waits its turn and is repeated while it matters."""

from math import inf
from typing import NamedTuple

from wearable.policy import buzzes
from wearable.policy.mouth import Mouth
from wearable.policy.phrases import Phrase, together
from wearable.policy.situation import Situation
from wearable.policy.troubles import trouble
from wearable.records import Scene
from wearable.signals import Device, Problem

FIRST_REMINDER = 120.0
DARK_AFTER = 5.0
DARK_REMINDER = 600.0
PREVIEW_REMINDER = 60.0
_BACK = {Device.CAMERA: "camera.back", Device.BUTTON: "button.back"}


class Notice(NamedTuple):
    phrase: Phrase
    buzz: str | None
    urgent: bool = False  # buzz at once if the words must wait


class Notices:
    def __init__(self, situation: Situation, mouth: Mouth) -> None:
        self._situation = situation
        self._mouth = mouth
        self.queue: dict[str, Notice] = {}  # by topic, so that newer news replaces older
        self._remind_at: dict[Device, float] = {}  # for each fault that has been posted
        self._dark_since = inf
        self._dark_told = self._preview_told = -inf

    @property
    def due(self) -> float:
        if any(notice.urgent for notice in self.queue.values()):
            return self._mouth.buzzing_until
        return inf if self._situation.settings.paused else min([inf, *self._remind_at.values()])

    def post(self, topic: str, phrase: Phrase, buzz: str | None = None) -> None:
        self.queue[topic] = Notice(phrase, buzz)

    def ready(self, *before: Phrase) -> None:
        """Say that the headset is up, and anything that will keep it quiet."""
        situation = self._situation
        if situation.settings.paused:
            more = ["state.paused"]
        elif not situation.people:
            more = ["state.nobody"]
        else:
            more = ["state.ask_on"] * situation.settings.press_to_ask
        phrase = together(*before, *map(situation.words, ["state.ready", *more]))
        self.post("ready", phrase, buzzes.PAUSED if situation.settings.paused else buzzes.DONE)

    def fault(self, device: Device, problem: Problem | None) -> None:
        """A device has a new problem, or none any more."""
        situation = self._situation
        before = situation.faults.get(device)
        if problem is before:
            return
        was_mute = self._mouth.mute
        unsaid = self.queue.pop(device, None)
        told = self._remind_at.pop(device, None) and not (unsaid and unsaid.urgent)
        if problem:
            situation.faults[device] = problem
        else:
            del situation.faults[device]
            if told and device in _BACK and before is not Problem.LOW_BATTERY:
                self.post(device, situation.words(_BACK[device]), buzzes.DONE)
        if was_mute and not self._mouth.mute:
            self.ready(situation.words("speech.back"))
            self._remind_at.clear()  # the other faults were only buzzed, so say them now

    def see(self, scene: Scene) -> None:
        situation = self._situation
        dark = scene.dark and not scene.sightings and not situation.settings.press_to_ask
        self._dark_since = min(self._dark_since, scene.time) if dark else inf
        if scene.time >= max(self._dark_since + DARK_AFTER, self._dark_told + DARK_REMINDER):
            self._dark_told = scene.time
            self.post("dark", situation.words("camera.dark"), buzzes.DARK)

    def previewed(self) -> None:
        if self._situation.now >= self._preview_told + PREVIEW_REMINDER:
            self._preview_told = self._situation.now
            self.post("preview", self._situation.words("page.preview"), buzzes.WATCHED)

    def tick(self) -> None:
        """Post the faults that are new, or due for a reminder."""
        situation = self._situation
        paused = situation.settings.paused
        for device, problem in situation.faults.items():
            # The microphone matters only to enrolment, which says so itself.
            if device is Device.MICROPHONE or (paused and device is Device.CAMERA):
                continue
            new = device not in self._remind_at
            if new or (not paused and situation.now >= self._remind_at[device]):
                told = trouble(device, problem)
                self.queue[device] = Notice(situation.words(told.prompt), told.buzz, urgent=new)
                soon = new and told.remind <= 300
                self._remind_at[device] = situation.now + (FIRST_REMINDER if soon else told.remind)

    def speak(self) -> None:
        """Say the oldest notice."""
        notice = self.queue.pop(next(iter(self.queue)))
        self._mouth.say(notice.phrase, notice.buzz)

    def buzz_urgent(self) -> None:
        """Speech is taken, perhaps by a long menu, so let the buzzer give a new fault first."""
        if self._situation.now < self._mouth.buzzing_until:
            return
        for topic, notice in self.queue.items():
            if notice.urgent and notice.buzz:
                self.queue[topic] = notice._replace(urgent=False)
                if self._mouth.mute:
                    del self.queue[topic]
                self._mouth.buzz(notice.buzz)
                return
