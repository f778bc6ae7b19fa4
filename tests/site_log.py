"""Words a game's moves as the log of 18xx.games does, less the lines that follow from them."""

from gym18xx.envs.engine import moves
from gym18xx.envs.engine.position import POOL, account
from gym18xx.envs.engine.runs import best_run
from gym18xx.envs.engine.steps.stock import share_cost
from gym18xx.envs.game import match_of

STEPS = {
    "track": "lay/upgrade track",
    "token": "place a token",
    "train": "buy trains",
    "privates": "buy companies",
}


def _pass(pos, player, company):
    step = pos.step.name
    if step == "bidding":
        return [f"{player} passes bidding"]
    if step == "stock":
        declines = [] if pos.bought and pos.sold_now else [f"{player} declines to sell shares"]
        return declines if pos.acted else [f"{player} passes"]
    if step == "private's tile":
        return ["Ehime Railway passes lay track"]
    if step == "free token":
        return [f"{company} (DH) declines to place token"]
    return [f"{company} passes {STEPS[step]}"]


def _lines(pos, move, names):
    title, board, choice = pos.title, pos.board, pos.step.choice_for(move)
    subject, detail = moves.subject_of(move), moves.detail_of(move)
    companies, trains, player = title.company_names, title.train_names, names[pos.to_act]
    company = companies[pos.step.company(pos)]
    price, source = f"${moves.price_of(move)}", "market" if detail == POOL else "IPO"
    power = f" ({title.private_names[choice.private]})" if choice.private >= 0 else ""
    match choice.usual_kind:
        case moves.PASS:
            return _pass(pos, player, company)
        case moves.BID:
            line = f"{player} bids {price} for {title.privates[subject].full_name}"
        case moves.PAR:
            line = f"{player} pars {companies[subject]} at ${title.market.par_price(detail)}"
        case moves.BUY_SHARE:
            share = f"a 10% share of {companies[subject]} from the {source}"
            line = f"{player} buys {share} for ${share_cost(pos, subject, detail)}"
            if power:
                line = f"{player} exchanges {title.privates[choice.private].full_name} for {share}"
        case moves.SELL_SHARES:
            shares = "a 10% share" if detail == 10 else f"{detail // 10} shares"
            proceeds = detail // 10 * pos.price(subject)
            line = f"{player} sells {shares} of {companies[subject]} and receives ${proceeds}"
        case moves.BUY_PRIVATE:
            buyer = f"-- {player}" if pos.step.name == "stock" else companies[pos.operator]
            assert pos.private_owner[subject] < account(0)
            seller = names[pos.private_owner[subject]]
            line = f"{buyer} buys {title.privates[subject].full_name} from {seller} for {price}"
        case moves.LAY_TILE:
            tile = f"#{board.tiles[detail].name} with rotation {moves.rotation_of(move)}"
            line = f"{company}{power} lays tile {tile} on {board.hexes[subject].name}"
        case moves.PLACE_TOKEN:
            owner = companies[pos.homeless] if pos.homeless >= 0 else company
            line = f"{owner}{power} places a token on {board.hexes[board.stop_hex[subject]].name}"
        case moves.RUN:
            return [
                f"{company} runs a {route.train} train for ${route.revenue}: "
                + "-".join(hex_ for hex_, _ in route.stops)
                for route in best_run(pos, pos.operator).routes
            ] or [f"{company} does not run"]
        case moves.DIVIDEND:
            line = f"{company} {'pays out' if subject else 'withholds'} ${pos.revenue}"
        case moves.BUY_TRAIN:
            seller = ["The Depot", "The Discard", *companies][detail]
            line = f"{company} buys a {trains[subject]} train for {price} from {seller}"
        case moves.TRADE_IN:
            trade = f"a {trains[detail]} for a {trains[subject]} train"
            line = f"{company} exchanges {trade} for {price} from The Depot"
        case moves.DISCARD:
            line = f"{company} discards {trains[subject]}"
        case moves.BANKRUPT:
            line = f"-- {player} goes bankrupt and sells remaining shares --"
        case moves.ACCEPT:
            return []
    return [line]


def log_of(game, names):
    match = match_of(game).restarted()
    pos = match.state
    lines = ["-- 2025-01-01 --"]
    if pos.title.has_draw:
        drawn = pos.title.company_names[pos.drawn]
        lines.append(f"Cornelius Vanderbilt comes with the president's share of {drawn}")
    for move in match_of(game).history.to_list():
        before, seat = pos.round.describe(pos), pos.to_act
        lines += _lines(pos, move, names)
        was_open = pos.step.name == "stock" and move == moves.PASS
        match.apply(move)
        if not pos.finished and pos.round.describe(pos) != before:
            is_stock = pos.round is pos.rules.stock
            lines.append(f"-- Stock Round {pos.turn} --" if is_stock else "-- Operating Round 1 --")
        elif was_open and pos.to_act == seat:
            lines.append(f"{names[seat - 1]} has no valid actions and passes")
    worths = ", ".join(f"{name} (${pos.score(seat)})" for seat, name in enumerate(names))
    return "\n".join([*lines, f"-- Game over: {worths} --"])
