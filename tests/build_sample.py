"""Prints a digest of seeded games. With `--interpreted` it ignores the compiled engine."""

import hashlib
import json
import os
import random
import sys
from importlib.machinery import SOURCE_SUFFIXES, FileFinder, SourceFileLoader

# The interpreted engine is slow, so a sample of the decisions is compared unless this is set.
WHOLE_GAMES = bool(os.environ.get("GYM18XX_WHOLE_GAMES"))


def only_source(path):
    if not {"envs", "agents"} & set(path.split(os.sep)[-4:]) or "gym18xx" not in path:
        raise ImportError
    return FileFinder(path, (SourceFileLoader, SOURCE_SUFFIXES))


def random_play(gym18xx, title, variants):
    batch, dice = gym18xx.BatchEnv(title, 1, 4, variants, seed=5), random.Random(5)
    step, digest = batch.reset(), hashlib.sha256()
    for _ in range(5000 if WHOLE_GAMES else 300):
        step = batch.step([dice.choice(step.action_mask[0].nonzero()[0].tolist())])
        for array in step:
            digest.update(array.tobytes())
    return digest.hexdigest()


def heuristic_choices(gym18xx, path):
    """Ask the bot along a whole game that the compiled engine recorded."""
    agent = gym18xx.load_agent("heuristic-v1", 3)
    for number, game in enumerate(gym18xx.replay(path)):
        if not game.finished and (WHOLE_GAMES or number % 23 == 0):
            yield str(agent.choose(game))
    yield game.snapshot()


def sample(path):
    import gym18xx
    from gym18xx.envs.engine.tables import is_compiled

    game = gym18xx.load_record(path, upto=0)
    played = random_play(gym18xx, game.title, game.variants)
    return {"compiled": is_compiled(), "games": [played, *heuristic_choices(gym18xx, path)]}


if __name__ == "__main__":
    if "--interpreted" in sys.argv:
        sys.path_hooks.insert(0, only_source)
    print(json.dumps(sample(sys.argv[1])))
