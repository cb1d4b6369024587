"""Keep a dataclass field's stored JSON key when its attribute has another name."""

# Assign this to `__pydantic_config__` in each stored root class, so that no caller has to pass `by_alias`.
JSON_CONFIG = {"serialize_by_alias": True}


def stored_as(key: str) -> dict[str, str]:
    """Return `dataclasses.field` metadata that makes pydantic read and write the field under `key`."""
    return {"alias": key}
