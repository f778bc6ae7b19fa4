"""The kinds of move that only 1835 has. The comments give subject, detail and rotation."""

from typing import Final

from gym18xx.envs.engine.moves import FIRST_OWN_KIND

# Of the shared kinds, BID names an item, and BUY_SHARE and SELL_SHARES add a size as rotation.
BUY_ITEM: Final = FIRST_OWN_KIND  # item
TAKE_SHARE: Final = FIRST_OWN_KIND + 1  # item
SEALED_BID: Final = FIRST_OWN_KIND + 2  # item
NO_BID: Final = FIRST_OWN_KIND + 3
BID_FOR_PLACE: Final = FIRST_OWN_KIND + 4  # place at the table
TAKE_POSITION: Final = FIRST_OWN_KIND + 5  # starting position
NATIONALISE: Final = FIRST_OWN_KIND + 6  # major, seat + 8 * its distance to the left, size
SWAP: Final = FIRST_OWN_KIND + 7  # major, the size that makes up the president's certificate
EXCHANGE: Final = FIRST_OWN_KIND + 8  # item
FLOAT: Final = FIRST_OWN_KIND + 9
POWER_LAY: Final = FIRST_OWN_KIND + 10  # hex, tile, rotation
POWER_TOKEN: Final = FIRST_OWN_KIND + 11  # stop
PICK_TRAIN: Final = FIRST_OWN_KIND + 12  # train, seller
SHARE_KITTY: Final = FIRST_OWN_KIND + 13  # PAY, whose action it takes
