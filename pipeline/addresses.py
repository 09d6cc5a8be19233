"""What kind of place an `--input`, `--output` or `--rejected` names."""

import re


def is_index(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def is_topic(address: str) -> bool:
    return re.fullmatch(r"projects/[^/]+/topics/[^/]+", address) is not None


def is_subscription(address: str) -> bool:
    return re.fullmatch(r"projects/[^/]+/subscriptions/[^/]+", address) is not None


def is_folder(address: str) -> bool:
    return not (is_index(address) or is_topic(address) or is_subscription(address))
