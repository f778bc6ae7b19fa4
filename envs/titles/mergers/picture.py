"""The merger game as text."""

from collections.abc import Sequence
from typing import Any

from gym18xx.envs.engine.match import Match
from gym18xx.envs.engine.moves import BID, END_GAME, detail_of, kind_of, price_of, subject_of
from gym18xx.envs.render.colours import Palette
from gym18xx.envs.render.renderer import Cell, Connections, Renderer, Rows, Sheet, Spot, sheet
from gym18xx.envs.render.shapes import Drawing
from gym18xx.envs.render.tables import table
from gym18xx.envs.render.words import ending
from gym18xx.envs.titles.mergers.actions import CAPITALISE, DEVELOP, EXPAND, OFFER_SHARE
from gym18xx.envs.titles.mergers.components import TITLE
from gym18xx.envs.titles.mergers.town_map import COLOURS, TOWNS, draw_towns, link_ends

Snapshot = dict[str, Any]

ASKED = {
    "turn": "Expand along a link, develop a town, or capitalise a company.",
    "bidding": "Bid, or pass.",
    "free link": "Build the free link of {0}.",
    "acquirer": "Choose which of {0} and {1} acquires the other.",
    "must float": "Auction a share of a company that has not floated.",
    "may auction": "Auction a pool share or one of your own, or pass.",
    "must sell": "Auction one of your own shares.",
}


def _heading(match: Match, now: Snapshot, names: Sequence[str]) -> str:
    state = match.state
    paid = f"{now['dividends_paid']} of {TITLE.rounds} General Dividends paid"
    heading = f"The merger game, move {match.history.count}: {state.whereabouts()}; {paid}."
    if state.end_reason is None:
        task = ASKED[now["step"]].format(*now["step_companies"])
        return f"{heading}\n{names[state.to_act]} to act: {task}"
    return f"{heading}\n{ending(state, names)}"


def _players(now: Snapshot, names: Sequence[str]) -> Rows:
    rows: list[list[object]] = [["Player", "Cash", "Months spent", "Left", "Dividend", "Shares"]]
    for name, player in zip(names, now["players"], strict=True):
        shares = player["shares"].items()
        due = sum(count * now["companies"][company]["dividend"] for company, count in shares)
        # A last action may take more months than the round has left.
        months = player["months"], max(TITLE.round_months[len(names)] - player["months"], 0)
        holdings = ", ".join(f"{company} {count}" for company, count in shares)
        rows.append([name, f"£{player['cash']}", *months, f"£{due}", holdings])
    return rows


def _companies(now: Snapshot) -> Rows:
    rows: list[list[object]] = [["Company", "Treasury", "Income", "A share", "Pool", "Homes"]]
    for name, company in now["companies"].items():
        if company["status"] != "acquired":
            money = [f"£{company[key]}" for key in ("cash", "income", "dividend")]
            shown = money if company["status"] == "operating" else ["unfloated", "", ""]
            rows.append([name, *shown, company["pool"], ", ".join(company["homes"])])
    return rows


def _towns(now: Snapshot) -> str:
    """List each town with track or a home, and who owns the link to each of its neighbours."""
    companies = now["companies"].items()
    owners = {link: f" ({name})" for name, company in companies for link in company["links"]}
    homes = {town for _, company in companies for town in company["homes"]}
    rows: list[list[object]] = [["Town", "Value", "Links to"]]
    for town, (name, value) in enumerate(now["towns"].items()):
        links = [
            (TITLE.town_names[one + other - town], owners.get(link, ""))
            for link, one, other in zip(
                TITLE.link_names, TITLE.one_end, TITLE.other_end, strict=True
            )
            if town in (one, other)
        ]
        if name in homes or any(owner for _, owner in links):
            raised = value - TITLE.printed_value[town]
            shown = f"{value} (+{raised})" if raised else value
            rows.append([name, shown, ", ".join(other + owner for other, owner in links)])
    return table(rows)


def _mergers(now: Snapshot) -> str:
    return "\n".join(
        f"{merger['acquirer']} acquired {', '.join(merger['acquired'])} by {merger['kind']}, "
        f"with a Special Dividend of £{merger['dividend']} a share."
        for merger in now["mergers"]
    )


def _auction(now: Snapshot, names: Sequence[str]) -> str:
    auction = now["auction"]
    if auction is None:
        return ""
    seller = "the pool" if auction["seller"] is None else names[auction["seller"]]
    leader = auction["leader"]
    bid = "No bid yet" if leader is None else f"{names[leader]} leads at £{auction['bid']}"
    still_in = ", ".join(names[seat] for seat in auction["bidders"])
    return f"Auction of a share of {auction['company']} from {seller}. {bid}. Still in: {still_in}."


class MergerRenderer(Renderer):
    def __init__(self, match: Match, names: Sequence[str]) -> None:
        super().__init__(match, names)
        self.now = match.state.snapshot()

    def text(self) -> str:
        match, now, names = self.match, self.now, self.names
        parts = [_heading(match, now, names), table(_players(now, names))]
        parts += [table(_companies(now)), _towns(now)]
        parts += [_mergers(now), _auction(now, names)]
        return "\n\n".join(part for part in parts if part)

    def board(self, routes: Sequence[Connections] = ()) -> Drawing:
        return draw_towns(self.now)

    def facts(self) -> list[str]:
        paid = f"{self.now['dividends_paid']} of {TITLE.rounds} General Dividends paid"
        return [*super().facts(), paid]

    def notes(self) -> list[str]:
        return list(filter(None, [_auction(self.now, self.names)]))

    def sheets(self) -> list[Sheet]:
        heads, *players = _players(self.now, self.names)
        rows = [heads, *([self.player(seat), *row[1:]] for seat, row in enumerate(players))]
        heads, *companies = _companies(self.now)
        marked = [heads, *([Cell(str(row[0]), "company"), *row[1:]] for row in companies)]
        return sheet("Players", rows) + sheet("Companies", marked)

    def references(self) -> list[Sheet]:
        link, most = self.money(TITLE.link_cost), TITLE.most_developments
        rows: Rows = [
            ["Action", "Months", "Effect"],
            ["Expand", TITLE.expand_months, f"A company that you hold builds a link for {link}."],
            ["Develop", TITLE.develop_months, f"A town with track rises by 1, up to {most} times."],
            ["Capitalise", TITLE.capitalise_months, "A share of the pool is auctioned."],
        ]
        return sheet("A turn", rows)

    def colours(self) -> Palette:
        return COLOURS

    def money(self, amount: int) -> str:
        return f"£{amount:,}"

    def task(self) -> str:
        return ASKED[self.now["step"]].format(*self.now["step_companies"])

    def spot(self, move: int) -> Spot | None:
        if kind_of(move) == EXPAND:
            return Spot("link", TITLE.link_names[detail_of(move)], link_ends(detail_of(move)))
        if kind_of(move) == DEVELOP:
            town = TITLE.town_names[subject_of(move)]
            return Spot("stop", town, [TOWNS[town]])
        return None

    def button(self, move: int) -> tuple[str, str]:
        verb = {BID: "Bid", CAPITALISE: "Capitalise", OFFER_SHARE: "Offer"}.get(kind_of(move))
        return (TITLE.company_names[subject_of(move)], verb) if verb else super().button(move)

    def ledger(self) -> dict[object, str]:
        now = self.now
        entries: dict[object, str] = dict(enumerate(_mergers(now).splitlines()))
        for name, company in now["companies"].items():
            if company["status"] == "operating":
                entries[name] = f"{name} floats."
            for seat, player in enumerate(now["players"]):
                if count := player["shares"].get(name):
                    entries[seat, name] = f"{self.names[seat]} now holds {count} of {name}."
        return entries

    def payments(self, move: int, words: str) -> dict[object, str]:
        state = self.match.state.copy()
        state.apply(move)
        old, new, money = self.now, state.snapshot(), self.money
        pairs = zip(old["players"], new["players"], strict=True)
        gains = [after["cash"] - before["cash"] for before, after in pairs]
        told: dict[object, str] = {}
        if kind_of(move) == EXPAND and old["step"] != "free link":
            told["link"] = f"{TITLE.company_names[subject_of(move)]} pays {money(TITLE.link_cost)}."
        if (auction := old["auction"]) and new["step"] != "bidding" and kind_of(move) != END_GAME:
            told["auction"] = self._sale(auction, move, gains)
        for merger in new["mergers"][len(old["mergers"]) :]:
            is_flotation = merger["kind"] == "flotation"
            payer = merger["acquirer"] if is_flotation else merger["acquired"][0]
            holders = (new if is_flotation else old)["players"]
            special = [merger["dividend"] * player["shares"].get(payer, 0) for player in holders]
            gains = [gain - own for gain, own in zip(gains, special, strict=True)]
            told["special"] = self._shared("Special Dividend", special)
        if new["dividends_paid"] > old["dividends_paid"]:
            told["general"] = self._shared(f"General Dividend {new['dividends_paid']}", gains)
        return told

    def _sale(self, auction: Snapshot, move: int, gains: list[int]) -> str:
        """Tell an auction's result, and take it out of the players' gains."""
        buyer, price, seller = auction["leader"], auction["bid"], auction["seller"]
        if kind_of(move) == BID:
            buyer, price = self.match.state.to_act, price_of(move)
        if buyer is None:
            return "Nobody has bid."
        gains[buyer] += price
        if seller is not None:
            gains[seller] -= price
        payee = auction["company"] if seller is None else self.names[seller]
        return f"{self.names[buyer]} wins the share, and pays {payee} {self.money(price)}."

    def _shared(self, cause: str, sums: list[int]) -> str:
        paid = zip(self.names, sums, strict=True)
        shares = ", ".join(f"{name} {self.money(own)}" for name, own in paid if own)
        return f"{cause}: {shares or 'nothing'}."


RENDERER = MergerRenderer
