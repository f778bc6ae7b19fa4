"""The rules a second time, slowly and in reading order, as a check on the engine.

`Model.play` yields (seat, legal moves in words) and is sent (the move in words, its price).
"""

from gym18xx.envs.engine.data.folder import read_data

DATA = read_data("gym18xx.envs.titles.mergers", "title.toml")
COMPANIES = DATA["initial"] | DATA["secondary"]
LINKS = [(town, other) for town, row in DATA["towns"].items() for other in row["links"]]


class Model:
    def __init__(self, players):
        self.seats = range(players)
        self.cash = [DATA["players"][str(players)]["cash"]] * players
        self.months = [0] * players
        self.paid = 0
        self.value = {town: row["value"] for town, row in DATA["towns"].items()}
        self.pool = {name: row["shares"] for name, row in COMPANIES.items()}
        self.homes = {name: {row["home"]} for name, row in COMPANIES.items()}
        self.treasury = dict.fromkeys(COMPANIES, 0)
        self.holders = {}  # by operating company: a seat for each share
        self.owner = {}

    def ends(self, name):
        return [town for link, owner in self.owner.items() if owner == name for town in link]

    def income(self, name):
        return sum(self.value[town] for town in self.ends(name))

    def rivals_at(self, name, link):
        return [other for other in self.holders if other != name and self.homes[other] & set(link)]

    def expansions(self, name):
        ends = self.ends(name)
        near = self.homes[name] | set(ends)
        return {
            f"expand {name} along {'-'.join(link)}": (name, link)
            for link in LINKS
            if link not in self.owner
            and near & set(link)
            and all(ends.count(town) < 3 for town in link)
            and (self.paid >= 3 or not self.rivals_at(name, link))
        }

    def pay(self, name):
        for seat in self.holders[name]:
            self.cash[seat] += self.income(name) // len(self.holders[name])

    def absorb(self, name, other):
        self.owner = {link: name if was == other else was for link, was in self.owner.items()}
        self.holders[name] += self.holders.pop(other)
        self.homes[name] |= self.homes.pop(other)
        self.treasury[name] += self.treasury.pop(other)
        del self.pool[other]

    def auction(self, name, starter, own=False):
        queue = [(starter + step) % len(self.seats) for step in self.seats][own:]
        winner, bid = None, 0
        while queue and queue != [winner]:
            seat, least = queue.pop(0), max(5, bid + 1)
            bids = {f"bid £{least} for {name}"} if self.cash[seat] >= least else set()
            _, price = yield seat, {"pass"} | bids
            if price:
                winner, bid = seat, price
                queue.append(seat)
        return winner, bid

    def issue(self, name, buyer, price):
        self.cash[buyer] -= price
        self.treasury[name] += price
        self.pool[name] -= 1
        self.holders.setdefault(name, []).append(buyer)

    def capitalise(self, name, active, months):
        winner, price = yield from self.auction(name, active)
        self.months[active if winner is None else winner] += months
        if winner is None:
            return
        floats = name not in self.holders
        self.issue(name, winner, price)
        visitors = {owner for link, owner in self.owner.items() if COMPANIES[name]["home"] in link}
        if floats and visitors:
            for other in visitors:
                self.absorb(name, other)
            self.pay(name)
            yield from self.after_merger(active)

    def after_merger(self, active):
        own = {
            f"offer a share of {name}" for name, seats in self.holders.items() if active in seats
        }
        pool = {f"capitalise {name}" for name, left in self.pool.items() if left}
        new = {f"capitalise {name}" for name in self.pool if name not in self.holders}
        words, _ = yield active, new or (pool | own | {"pass"} if pool else own)
        name = words.split()[-1]
        if words in pool:
            yield from self.capitalise(name, active, 0)
        elif words in own:
            winner, price = yield from self.auction(name, active, own=True)
            if winner is not None:
                self.holders[name][self.holders[name].index(active)] = winner
                self.cash[winner] -= price
                self.cash[active] += price

    def turn(self, seat):
        expand = {}
        for name, seats in self.holders.items():
            if seat in seats and self.treasury[name] >= 10:
                expand |= self.expansions(name)
        towns = {town for link in self.owner for town in link}
        develop = {f"develop {t}" for t in towns if self.value[t] < DATA["towns"][t]["value"] + 2}
        on_sale = COMPANIES if self.paid >= 3 else DATA["initial"]
        capitalise = {f"capitalise {name}" for name in on_sale if self.pool.get(name)}
        words, _ = yield seat, set(expand) | develop | capitalise or {"pass"}
        if words in capitalise:
            yield from self.capitalise(words.split()[-1], seat, 3)
            return
        self.months[seat] += 2 if words in develop else 1
        if words in develop:
            self.value[words.split()[-1]] += 1
        elif words in expand:
            name, link = expand[words]
            self.owner[link] = name
            self.treasury[name] -= 10
            for other in self.rivals_at(name, link):
                choices = {f"have {name} acquire {other}", f"have {other} acquire {name}"}
                _, acquirer, _, acquired = (yield seat, choices)[0].split()
                self.pay(acquired)
                self.absorb(acquirer, acquired)
                yield from self.after_merger(seat)

    def play(self):
        for number, name in enumerate(DATA["initial"]):
            starter = number % len(self.seats)
            winner, price = yield from self.auction(name, starter)
            buyer = starter if winner is None else winner
            self.issue(name, buyer, price)
            links = self.expansions(name)
            self.owner[links[(yield buyer, set(links))[0]][1]] = name
        while self.paid < 7 and len(self.holders) > 2:
            while min(self.months) < DATA["players"][str(len(self.seats))]["months"]:
                yield from self.turn(min(self.seats, key=lambda s: (self.months[s], self.cash[s])))
            for name in self.holders:
                self.pay(name)
            self.months = [0] * len(self.seats)
            self.paid += 1
        yield None, set()
