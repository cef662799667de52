"""The PHP program's settings that have no effect here. They load, so that its config file does."""

_NAMES = {
    "": "mode",
    "collector.": "redact_secrets allow_cross_project",
    "analysis.": "require_non_model_evidence_for_technical_rules",
    "analysis.automatic_learning.": "max_existing_experiences max_project_matches related_similarity",
    "retrieval.": "include_candidates",
    "promotion.": "automatic",
    "privacy.": "redact_before_model",
    "index.": "enabled sidecar_enabled refresh_interval max_chunk_chars context_token_budget"
    " vector_dimensions vector_max_terms sqlite_mmap_bytes sqlite_cache_kib include_tests allowed_extensions",
    "editing.": "lock_poll_interval_ms",
    "knowledge.": "auto_generate_skills auto_doc_sync generated_skill_status",
}
INERT_KEYS = tuple(prefix + name for prefix, names in _NAMES.items() for name in names.split())


def legacy_names(prefix: str) -> list[str]:
    """The names of the legacy keys and sections directly below a prefix such as `index.`."""
    inner = (key.removeprefix(prefix) for key in INERT_KEYS if key.startswith(prefix))
    return list(dict.fromkeys(key.partition(".")[0] for key in inner))


def legacy_keys_in(section: object, prefix: str = "") -> list[str]:
    if not isinstance(section, dict):
        return []
    found = []
    for name, value in section.items():
        key = f"{prefix}{name}"
        if key in INERT_KEYS:
            found.append(key)
        else:
            found += legacy_keys_in(value, f"{key}.")
    return found
