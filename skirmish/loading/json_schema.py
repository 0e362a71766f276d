"""The JSON Schema of scenario files, from the forms that read them. It describes the standard spellings."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema
from pydantic_core import core_schema

from skirmish.dungeon.schema import DungeonForm
from skirmish.files.schema import Json
from skirmish.loading.schema import TableForm


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Json:
        return self.generate_inner(schema["schema"])  # None stands for "not given", and is no default to offer

    def model_schema(self, schema: core_schema.ModelSchema) -> Json:
        form = super().model_schema(schema)
        form["properties"]["note"] = {"description": "Any remark. It changes nothing."}
        if either := schema["cls"].either:
            form["oneOf"] = [{"required": [key], "properties": {key: {"not": {"type": "null"}}}} for key in either]
        if schema["cls"] in (TableForm, DungeonForm):
            form["properties"]["$schema"] = {"type": "string"}
        return {**form, "title": schema["cls"].called.capitalize()}

    def normalize_name(self, name: str) -> str:
        return super().normalize_name(name).removesuffix("Form")

    def sort(self, value: Json, parent_key: str | None = None) -> Json:
        return value


def build_json_schema() -> Json:
    forms: Any = [(form, "validation") for form in (TableForm, DungeonForm)]
    games, shared = models_json_schema(forms, schema_generator=_ForEditors)
    return {"$schema": _ForEditors.schema_dialect, "title": "A skirmish scenario", "anyOf": [*games.values()], **shared}
