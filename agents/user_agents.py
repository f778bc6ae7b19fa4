"""A user's agent, by the name of its class or of a `PolicyAgent`."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

from numpy.typing import ArrayLike

from gym18xx.agents.names import Setting, split_name
from gym18xx.agents.network.foreign import Given, Masks, Observations
from gym18xx.agents.network.policy import Policy
from gym18xx.agents.policy_agent import PolicyAgent, is_plain_policy
from gym18xx.agents.user_code import import_named
from gym18xx.envs.engine.errors import InputError, one_of, quote
from gym18xx.envs.single_seat import Agent


@dataclass(frozen=True)
class UserClass:
    build: Callable[..., Agent]
    settings: dict[str, Setting] = field(default_factory=dict)
    is_policy: bool = False  # its agents play by one policy function alone

    def __call__(self, seed: int) -> Agent:
        return self.build(seed=seed % 2**32, **self.settings)  # many libraries take no more bits


def user_class(name: str) -> UserClass:
    settings = split_name(name, keep_case=True)[1]
    module_name, _, class_name = name.partition("[")[0].partition(":")
    found = import_named(name, "agent")
    if not callable(getattr(found, "choose", None)):
        raise InputError(
            f"{quote(module_name)} has no class {quote(class_name)} with a method choose(game), "
            "and no PolicyAgent of that name."
        )
    is_policy = is_plain_policy(found)
    if isinstance(found, PolicyAgent):
        found = found.with_seed
    elif not callable(found):
        raise InputError(f"{quote(name, 300)} is an agent that is built already. Name its class.")
    signature = inspect.signature(found)
    kinds = {own.name: own.kind for own in signature.parameters.values()}
    by_name = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
    known = [key for key, kind in kinds.items() if kind in by_name and key != "seed"]
    for key in settings:
        if key == "seed":
            raise InputError(
                f"{quote(name, 300)} sets 'seed', which its caller gives. Leave it out."
            )
        if key not in known and inspect.Parameter.VAR_KEYWORD not in kinds.values():
            has = f"It has: {one_of(known)}." if known else "It has none."
            raise InputError(f"{module_name}:{class_name} has no setting {quote(key)}. {has}")
    try:
        signature.bind(seed=0, **settings)
    except TypeError as error:
        raise InputError(
            f"{quote(name, 300)} must be built as {class_name}(seed=...), with any settings in "
            f"its name, as in {class_name}[key=value]: {error}."
        ) from None
    return UserClass(found, settings, is_policy)


@cache
def _policy_agent(name: str) -> PolicyAgent:
    maker = user_class(name)
    agent = maker(0) if maker.is_policy else None
    if not isinstance(agent, PolicyAgent):
        raise InputError(
            f"{quote(name, 300)} is not a network. Give trained, a checkpoint's path, or a "
            "PolicyAgent that has no choose() of its own."
        )
    return agent


def _ask_named(name: str, observations: Observations, masks: Masks) -> ArrayLike:
    return _policy_agent(name).policy(observations, masks)


def named_policy(name: str, title: str) -> Policy:
    """A worker is sent the name and imports it, since a user's function may not pickle."""
    agent = _policy_agent(name)
    network = Given(title, agent.version, partial(_ask_named, name))
    return Policy(network, {}, agent.temperature, deals=True)
