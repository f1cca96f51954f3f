"""Whom a signed-in request is from, and what its body says."""

from typing import TypeVar

from flask import request
from pydantic import ValidationError
from werkzeug.exceptions import BadRequest

from notes_connector.core.messages import Record, Role, Sender

OWNER_ON_PAGE = Sender(role=Role.TRUSTED)

Model = TypeVar("Model", bound=Record)


def read_json(model: type[Model]) -> Model:
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError as error:
        first = error.errors()[0]
        raise BadRequest(f"The body is malformed: {' '.join(map(str, first['loc']))} {first['msg']}.") from None
