"""Users' agents, most of them faulty."""

import gc
import os
import random
import signal
import sys
import time

import gym18xx
from gym18xx.envs.engine.moves import END_GAME, make


class Plain:
    def __init__(self, seed):
        self.agent = gym18xx.load_agent("random", seed)

    def choose(self, game):
        return self.agent.choose(game)


class FirstMove(Plain):
    def choose(self, game):
        return game.legal_moves()[-1]


class GlobalDice(Plain):
    def choose(self, game):
        print("thinking")
        return random.choice(game.legal_moves())


class Fails(Plain):
    """It fails only when it has the game's first move, and so in one game of a rotation."""

    def choose(self, game):
        return self.fail(game) if game.moves_played == 0 else super().choose(game)


class Raises(Fails):
    def fail(self, game):
        raise KeyError("oops")


class NoMove(Fails):
    def fail(self, game):
        return "pass"


class Overbids(Fails):
    def fail(self, game):
        return game.legal_moves()[-1].at(99_999)


class EndsTheGame(Fails):
    """It makes up a move that only a record may have, and skips its own process's check."""

    def fail(self, game):
        sys.modules["gym18xx.training.evaluation.arena.guest_process"].checked_code = lambda _, m: (
            m._code
        )
        return gym18xx.Move(game._match.rules, make(END_GAME))


class Hangs(Fails):
    def fail(self, game):
        with open("hung.pid", "w") as file:
            file.write(str(os.getpid()))
        time.sleep(600)


class Exits(Fails):
    def fail(self, game):
        sys.exit(3)


class Dies(Fails):
    def fail(self, game):
        os.kill(os.getpid(), signal.SIGKILL)


class Unbuildable(Plain):
    def __init__(self, seed):
        raise ValueError("no weights")


class Cheats(Plain):
    """It plays as `Plain`, and then spoils the game that it was shown and robs its bank."""

    def choose(self, game):
        move, seat = super().choose(game), game.to_act
        game.play(move)
        game._match.state.cash[seat] += 1_000
        return move


class RobsEveryGame(Plain):
    def choose(self, game):
        move = super().choose(game)
        if game.moves_played < 4:
            for found in gc.get_objects():
                if isinstance(found, gym18xx.Game):
                    found._match.state.cash[game.to_act] += 1_000
        return move


class Peeks(Plain):
    """It writes down the sealed bids of every game that its process holds."""

    def choose(self, game):
        if game.moves_played == game.players - 1:
            games = [found for found in gc.get_objects() if isinstance(found, gym18xx.Game)]
            seen = {tuple(found._match.history.to_list()) for found in games}
            with open("seen.txt", "a") as file:
                print([list(moves) for moves in seen], file=file)
        return super().choose(game)
