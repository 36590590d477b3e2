"""Keeps the password in a camera's address out of logs, reports and messages, which people share."""

import re
from typing import Any

BEFORE_HOST = re.compile(r"(://[^/:@\s]*:)\S*(?=@)")
IN_QUERY = re.compile(
    r"([?&;/_-](?:password|passwd|passphrase|pass|pwd|token|key|auth)=)[^&\s]*", re.IGNORECASE
)


def without_passwords(value: Any) -> Any:
    """Of a text, or of every text in plain lists and dictionaries."""
    if isinstance(value, dict):
        return {key: without_passwords(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_passwords(item) for item in value]
    return IN_QUERY.sub(r"\1***", BEFORE_HOST.sub(r"\1***", value)) if isinstance(value, str) else value
