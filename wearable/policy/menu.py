"""The spoken menu: choices are read out in turn, and a press takes the one just read."""

from collections.abc import Callable

from wearable.policy import buzzes
from wearable.policy.dialogue import CHOOSE, Dialogue, Talk, Wait
from wearable.policy.enrolment import add_person, undo
from wearable.policy.guests import pair_speaker
from wearable.policy.phrases import together
from wearable.policy.troubles import trouble
from wearable.signals import Device, OpenPage, Problem, SwitchOff

BY_BUZZ = 4.0  # to take a choice that was offered as a buzz
VOLUME_STEP = 10


def speakerless(talk: Talk) -> bool:
    return talk.situation.faults.get(Device.SPEAKER) not in (None, Problem.LOW_BATTERY)


def menu(talk: Talk) -> Dialogue:
    situation = talk.situation
    settings, words = situation.settings, situation.words
    # Pause comes first and needs no speech: a triple press, then a press.
    first = words("menu.resume" if settings.paused else "menu.pause")
    if (yield from talk.offer(first, BY_BUZZ if talk.mouth.mute else CHOOSE, buzzes.MENU)):
        situation.change("paused", not settings.paused)
        return
    if speakerless(talk) and (yield from talk.offer(words("menu.pair"), BY_BUZZ, buzzes.PAIRING)):
        yield from pair_speaker(talk)
        return
    choices: dict[str, Callable[[Talk], Dialogue | None]] = {
        "menu.add": add_person,
        "menu.undo": undo,
        "menu.ask_off" if settings.press_to_ask else "menu.ask_on": _press_to_ask,
        "menu.volume": _volume,
        "menu.status": _status,
        "menu.page": _page,
        "menu.off": _switch_off,
    }
    chosen = None if talk.mouth.mute else (yield from talk.choose([words(key) for key in choices]))
    if chosen is None:
        talk.tell("menu.closed", buzzes.REFUSED)
    else:
        yield from list(choices.values())[chosen](talk) or ()


def _press_to_ask(talk: Talk) -> None:
    on = not talk.situation.settings.press_to_ask
    talk.situation.change("press_to_ask", on)
    talk.tell("state.ask_on" if on else "state.ask_off")


def _volume(talk: Talk) -> Dialogue:
    """Each press is one step, and the same way is offered again at the new volume."""
    situation = talk.situation
    for key, step in ("volume.louder", VOLUME_STEP), ("volume.quieter", -VOLUME_STEP):
        before = situation.settings.volume
        while (level := min(max(situation.settings.volume + step, 10), 100)) != (
            situation.settings.volume
        ) and (yield from talk.offer(situation.words(key))):
            situation.change("volume", level)
        if situation.settings.volume != before:
            break
    talk.tell("volume.level", percent=situation.settings.volume)


def _status(talk: Talk) -> None:
    situation = talk.situation
    count = len(situation.people)
    keys = [{0: "state.nobody", 1: "state.one"}.get(count, "state.people")]
    keys += ["state.paused"] * situation.settings.paused
    keys += ["state.ask_on"] * situation.settings.press_to_ask
    keys += [trouble(*fault).prompt for fault in situation.faults.items()] or ["state.well"]
    talk.mouth.say(together(*(situation.words(key, count=count) for key in keys)))


def _page(talk: Talk) -> None:
    talk.tell("page.opening")
    talk.situation.act(OpenPage())


def _switch_off(talk: Talk) -> Dialogue:
    # The wearer may need help to switch on again, so one stray press must not do this.
    if (yield from talk.confirm("off.confirm")):
        talk.tell("off.now", buzzes.DONE)
        yield Wait(0)
        talk.situation.act(SwitchOff())
