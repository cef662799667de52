"""Parse JSON and YAML, refusing a key that is given twice: both parsers would drop the first in silence."""

import json
from collections import Counter
from typing import Any


def load_json(data: bytes) -> object:
    return json.loads(data, object_pairs_hook=_unique)


def load_yaml(data: bytes) -> object:
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            _unique([(str(key.value), None) for key, _ in node.value])
            return super().construct_mapping(node, deep)

    return yaml.load(data, Loader)


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(merged := dict(pairs)) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key `{name}` is given twice, where it may be given once")
    return merged
