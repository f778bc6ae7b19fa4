"""Shares a run's steps and minutes out among its stages."""

from itertools import accumulate, pairwise

from gym18xx.envs.catalog import LARGEST, whole_number
from gym18xx.envs.engine.errors import InputError, quote
from gym18xx.training.config import STAGES, Stage, TrainingConfig

MOST_MINUTES = 1_000_000


def with_budget(config: TrainingConfig, steps: int | None, minutes: float | None) -> TrainingConfig:
    """The stages keep their proportions. With `steps` alone, no limit of time cuts them short."""
    if steps is None and minutes is None:
        return config
    stages: dict[str, Stage] = {n: own for n in STAGES if (own := getattr(config, n)) is not None}
    counts = [stage.steps for stage in stages.values()]
    shares = counts if any(counts) else [1] * len(counts)
    if steps is not None:
        steps = whole_number("--steps", steps, 0, LARGEST)
        ends = [steps * end // sum(shares) for end in accumulate(shares, initial=0)]
        counts = [end - start for start, end in pairwise(ends)]
    if minutes is not None and not 0 < minutes <= MOST_MINUTES:
        raise InputError(
            f"--minutes must be above 0 and at most {MOST_MINUTES:,}, not {quote(minutes)}."
        )
    limits = [stage.minutes or 0.0 for stage in stages.values()]
    weights = limits if all(limits) else [float(share) for share in shares]
    times = [(minutes or 0.0) * weight / sum(weights) or None for weight in weights]
    return config.model_copy(
        update={
            name: stage.model_copy(update={"steps": count, "minutes": time})
            for (name, stage), count, time in zip(stages.items(), counts, times, strict=True)
        }
    )
