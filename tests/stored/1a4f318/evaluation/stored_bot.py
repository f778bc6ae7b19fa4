import gym18xx


class Bot:
    def __init__(self, seed):
        import stored_style

        self.inner = gym18xx.load_agent(stored_style.NAME, seed)

    def choose(self, game):
        return self.inner.choose(game)
