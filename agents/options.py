"""Checks the settings in an agent's name against the ones that it has."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from gym18xx.agents.names import split_name
from gym18xx.envs.engine.errors import InputError, one_of, quote


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


Chosen = TypeVar("Chosen", bound=Options)


def read_options(name: str, model: type[Chosen]) -> Chosen:
    base, settings = split_name(name)
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        fault = error.errors()[0]
        key = quote(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            known = one_of(model.model_fields)
            raise InputError(f"{base} has no setting {key}. It has: {known}.") from None
        raise InputError(
            f"{base} has {key} set to {quote(fault['input'])}. {fault['msg']}."
        ) from None
