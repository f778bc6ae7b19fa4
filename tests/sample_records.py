"""Small records of 1830, spelled as 18xx.games exports them."""

ANN, BOB, CY = 1627, 82, 117


def act(type_, entity, **arguments):
    kind = "player" if isinstance(entity, int) else "corporation"
    return {"type": type_, "entity": entity, "entity_type": kind, **arguments}


def bid(player, private, price):
    return act("bid", player, company=private, price=price)


def buy(player, share):
    return act("buy_shares", player, shares=[share], percent=10)


def passes(*entities):
    return [act("pass", entity) for entity in entities]


def record(*actions, **more):
    """Number the actions from 1, where they have no id."""
    return {
        "id": 7,
        "title": "1830",
        "players": [
            {"id": ANN, "name": "Ann"},
            {"id": BOB, "name": "Bob"},
            {"id": CY, "name": "Cy"},
        ],
        "actions": [{"id": number, **action} for number, action in enumerate(actions, 1)],
        **more,
    }


AUCTION = [
    bid(ANN, "SV", 20),
    bid(BOB, "CS", 40),
    bid(CY, "DH", 70),
    bid(ANN, "MH", 110),
    bid(BOB, "CA", 160),
    bid(CY, "BO", 220),
    act("par", CY, corporation="B&O", share_price="67,5,6"),
]
# Cy floats B&O with 40%, beside Ann and Bob, and it builds to Atlantic City and buys two trains.
FIRST_TURN = [
    *AUCTION,
    buy(ANN, "B&O_8"),
    buy(BOB, "B&O_2"),
    buy(CY, "B&O_3"),
    *passes(ANN, BOB),
    buy(CY, "B&O_1"),
    *passes(ANN, BOB, CY),
    act("lay_tile", "B&O", hex="I17", tile="9-3", rotation=1),
    act("buy_train", "B&O", train="2-0", price=80),
    act("buy_train", "B&O", train="2-1", price=80),
    *passes("B&O"),
]
BEFORE_THE_RUN = [*FIRST_TURN, *passes(ANN, BOB, CY, "B&O")]


def run(train="2-1", hexes=("I15", "I17", "I19"), revenue=40):
    route = {"train": train, "connections": [list(hexes)], "revenue": revenue}
    return act("run_routes", "B&O", routes=[route])
