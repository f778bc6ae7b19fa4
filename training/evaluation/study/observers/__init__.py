"""What a study measures in each title. A title that is not listed has the common measures."""

from gym18xx.envs.catalog import find_title
from gym18xx.training.evaluation.study.observers.base import Observer
from gym18xx.training.evaluation.study.observers.mergers import ObserverOfMergers
from gym18xx.training.evaluation.study.observers.railway import StandardObserver
from gym18xx.training.evaluation.study.observers.t1825 import Observer1825
from gym18xx.training.evaluation.study.observers.t1830 import Observer1830
from gym18xx.training.evaluation.study.observers.t1835 import Observer1835

_OBSERVERS = {
    "1825": Observer1825,
    "1830": Observer1830,
    "1835": Observer1835,
    "mergers": ObserverOfMergers,
}


def observer_of(title: str) -> type[Observer]:
    entry = find_title(title)
    usual = StandardObserver if entry.is_standard else Observer
    return _OBSERVERS.get((entry.folder.base or entry.folder).id, usual)
