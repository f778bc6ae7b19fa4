"""An export's chat, which is saved again where it stood among the actions."""

from dataclasses import dataclass

from gym18xx.envs.records.fields import Action, other_keys


@dataclass(frozen=True)
class Chat:
    lines: tuple[Action, ...] = ()
    # For the first of the lines, the count of actions before each. The others were written later
    # than the action at which the game was opened, and go last, as they would after an undo.
    places: tuple[int, ...] = ()

    def placed(self, count: int, after: int) -> "Chat":
        """Put the next `count` lines after that many actions."""
        return Chat(self.lines, self.places + (after,) * count) if count else self

    def among(self, actions: list[Action]) -> list[Action]:
        """Return the actions with the chat between them, all numbered afresh."""
        if not self.lines:
            return actions
        places = self.places + (len(actions),) * (len(self.lines) - len(self.places))
        lines = [other_keys(line, ()) for line in self.lines]
        both = [*zip(places, lines, strict=True), *enumerate(actions)]
        both.sort(key=lambda pair: pair[0])
        return [action | {"id": number} for number, (_, action) in enumerate(both, 1)]
