"""What identifies the weights that an agent plays by."""

import os
from hashlib import sha256
from pathlib import Path

from gym18xx import agents
from gym18xx.agents.bots.registry import bot_names
from gym18xx.agents.loading import _CLASS
from gym18xx.agents.names import base_of


def is_class_name(name: str) -> bool:
    return bool(_CLASS.fullmatch(name)) and not os.path.exists(name)


def weights_stamp(name: str, title: str) -> str:
    if base_of(name) in bot_names():
        return ""
    if os.path.exists(name):
        folder = Path(name) if os.path.isdir(name) else Path(name).parent
        cards = [folder / "agent.json", folder / "agent" / "agent.json"]
    else:
        cards = sorted(Path(agents.__file__).parent.glob(f"**/*{title}/agent.json"))
    return sha256(b"".join(card.read_bytes() for card in cards if card.is_file())).hexdigest()[:12]
