import pytest

from wearable.keeper import Keeper
from wearable.people.store import Store
from wearable.signals import Outcome, Save, Undo, Withdraw


@pytest.fixture
def keeper(friends, recognizer):
    with Store(friends.store) as store:
        yield Keeper(store, recognizer)


def samples(keeper):
    return tuple(keeper.store.samples(1).values())


def counts(keeper):
    return {
        person.name: len(keeper.gallery.vectors[n]) for n, person in keeper.gallery.people.items()
    }


def test_a_new_person_is_known_at_once_and_can_be_undone_once(keeper):
    before = counts(keeper)
    outcome = keeper.carry_out(Save(samples(keeper), "Cara", b"wav"))
    assert keeper.gallery.people[outcome.person].name == "Cara"
    assert keeper.store.clip(outcome.person) == b"wav"
    assert [keeper.carry_out(Undo()).ok for _ in range(2)] == [True, False]
    assert counts(keeper) == before


def test_undoing_new_views_keeps_the_person(keeper):
    before = counts(keeper)
    keeper.carry_out(Save(samples(keeper), "Anna", person=1))
    assert counts(keeper)["Anna"] == 2 * before["Anna"]
    assert keeper.carry_out(Undo()).ok
    assert counts(keeper) == before


def test_a_wrong_name_is_counted(keeper):
    keeper.carry_out(Withdraw(2))
    assert [person.withdrawn for person in keeper.store.people()] == [0, 1]


def test_a_refused_change_is_a_failed_outcome(keeper):
    revision = keeper.store.revision()
    views = samples(keeper)
    for action in Save(views, "anna"), Save(views, "Gone", person=99), Withdraw(99), Undo():
        assert keeper.carry_out(action) == Outcome(action, False)
    assert keeper.store.revision() == revision


def test_the_gallery_follows_another_process(keeper, friends):
    assert not keeper.refresh()
    with Store(friends.store) as other:
        other.rename(1, "Annie")
    assert keeper.refresh()
    assert keeper.gallery.people[1].name == "Annie"
