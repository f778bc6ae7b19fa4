"""Games as arrays of decisions, for offline learning. docs/datasets.md has the format."""

from gym18xx.training.dataset.reading import Dataset, DatasetGame, Decisions

__all__ = ["Dataset", "DatasetGame", "Decisions"]
