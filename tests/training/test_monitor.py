"""Progress under a limit of time."""

import pytest

from gym18xx.training.runtime import monitor


@pytest.mark.parametrize(
    ("seconds", "steps", "shown", "fraction"),
    [(30, 1, "25%", 0.01), (30, 40, "40%", 0.4), (90, 1, "75%", 0.5), (150, 1, "100%", 1.0)],
)
def test_the_bar_follows_the_clock_from_the_start_and_the_schedule_from_half_time(
    seconds, steps, shown, fraction, monkeypatch, capsys
):
    monkeypatch.setattr(monitor.time, "monotonic", lambda: 0.0)
    with monitor.progress("League", 100, minutes=2) as task:
        monkeypatch.setattr(monitor.time, "monotonic", lambda: float(seconds))
        task.update(steps)
        assert task.fraction == pytest.approx(fraction)
    assert capsys.readouterr().err.split()[-1] == shown
