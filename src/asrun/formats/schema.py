"""The result's JSON Schema, drawn from the dataclasses. `python -m asrun.formats.schema` prints it."""

import json
from typing import Any

from pydantic import TypeAdapter

from asrun.core.transcript import Transcript
from asrun.formats.result import FORMAT_VERSION, NOT_STORED


def schema() -> dict[str, Any]:
    generated = TypeAdapter(Transcript).json_schema()
    del generated["$defs"]["UnknownKeys"]
    generated["properties"] = {
        "format_version": {"const": FORMAT_VERSION},
        "text": {"type": "string", "description": "Every segment's text, joined. It is not read back."},
        **{key: value for key, value in generated["properties"].items() if key not in NOT_STORED},
        "baseline": {"type": "string", "description": "Checksums of the file as written, by which edits are found."},
    }
    generated["$defs"]["Utterance"]["properties"] |= {
        "id": {"type": "integer", "description": "The segment's place in the list, from 0."},
        "text": {"type": "string", "description": "The words, joined. Either may be corrected by hand."},
        "check": {"type": "string", "description": "CRC-32 of the text as written, to tell which was corrected."},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **generated,
        "title": "asrun result",
        "description": "Times are seconds in the recording. A stage that did not run leaves out its keys.",
        "required": ["format_version", *generated["required"]],
    }


if __name__ == "__main__":
    print(json.dumps(schema(), indent=2))
