"""A module's `doc/ai/INDEX.json`, and a skill that says where things are in it. Both come from the index alone."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from weline_py.doc_drift.current_code import is_document
from weline_py.doc_drift.modules import holds
from weline_py.doc_drift.ratings import Rating
from weline_py.editing.generated import GeneratedFiles, Rewrite
from weline_py.editing.generated_markers import json_with_digest, read_if_unchanged, text_hash
from weline_py.errors import ErrorCode, WelineError
from weline_py.index import Index
from weline_py.words.markdown import code_span, front_matter, prose
from weline_py.words.skill_names import LONGEST_DESCRIPTION, locator_name
from weline_py.workspace.modules import Module
from weline_py.workspace.roles import role_of

MARKER = "weline:mcp-skill:auto-generated"
_META = ".skill-meta.json"
_MOST_FILES = 300
_MOST_SYMBOLS = 12
_IN_SKILL = 8
_TOP_KINDS = ("class", "interface", "trait", "struct", "enum", "type", "function")


def rewrites_for(
    index: Index, files: GeneratedFiles, module: Module, ratings: Sequence[Rating], *, with_skill: bool
) -> list[Rewrite]:
    """Also for the files that are current. It raises if one was written or changed by hand."""
    name = module.title
    folder = posixpath.join(module.folder, "doc/ai")
    knowledge = _knowledge(index, module, name, [one for one in ratings if "/doc/ai/" not in f"/{one.path}"])
    wanted = {f"{folder}/INDEX.json": json_with_digest(knowledge)}
    slug = locator_name(name)
    skill = f"{folder}/skills/{slug}/SKILL.md"
    meta = f"{folder}/skills/{slug}/{_META}"
    if with_skill:
        wanted[skill] = _skill(slug, knowledge).encode("utf-8", "replace")
        wanted[meta] = json_with_digest(
            {"schema_version": "module-skill-meta.v1", "marker": MARKER, "file_hash": text_hash(wanted[skill])}
        )
    rewrites = []
    if with_skill:
        rewrites += _outdated(index, files, f"{folder}/skills/", meta)
    for path, after in wanted.items():
        before = files.read(path)
        if before is None:
            rewrites.append(Rewrite(path, None, after))
            continue
        is_ours = _is_sealed_by(files.read(meta), before) if path == skill else _is_marked(before)
        if not is_ours:
            message = f"{path} was written or changed by hand, so nothing is written. Move it away."
            raise WelineError(ErrorCode.KNOWLEDGE_CONFLICT, message)
        is_current = text_hash(before) == text_hash(after)
        rewrites.append(Rewrite(path, before, before if is_current else after))
    return rewrites


def _is_marked(data: bytes) -> bool:
    seal = read_if_unchanged(data) or {}
    return seal.get("marker") == MARKER


def _is_sealed_by(meta: bytes | None, skill: bytes) -> bool:
    seal = read_if_unchanged(meta or b"") or {}
    return seal.get("marker") == MARKER and seal.get("file_hash") == text_hash(skill)


def _outdated(index: Index, files: GeneratedFiles, skills_folder: str, current: str) -> list[Rewrite]:
    """The skills from before the module had this name, unless they were changed by hand."""
    rewrites = []
    for meta in index.paths_named(_META):
        if meta == current or not meta.startswith(skills_folder):
            continue
        skill = meta.replace(_META, "SKILL.md")
        text = files.read(skill)
        sealed_text = files.read(meta)
        if text and _is_sealed_by(sealed_text, text):
            rewrites += [Rewrite(skill, text, None), Rewrite(meta, sealed_text, None)]
    return rewrites


def _knowledge(index: Index, module: Module, name: str, ratings: Sequence[Rating]) -> dict[str, Any]:
    own = [path for path in sorted(index.paths()) if holds(module, path) and "/doc/ai/" not in f"/{path}"]
    by_role: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    code_files = [path for path in own if not is_document(path)]
    code_files.sort(key=lambda path: (role_of(path) in ("test", "example or script"), -_weight(index, path)))
    for path in code_files[:_MOST_FILES]:
        by_role[role_of(path)].append({"path": path, "symbols": _names(index, path, _TOP_KINDS)})
    return {
        "schema_version": "module-knowledge-index.v1",
        "marker": MARKER,
        "module": name,
        "folder": module.folder or ".",
        "file_count": len(own),
        "files": dict(sorted(by_role.items())),
        "documents": [
            {"path": one.path, "state": one.state, "headings": _names(index, one.path, ("section",))} for one in ratings
        ][:_MOST_FILES],
    }


def _weight(index: Index, path: str) -> int:
    record = index.record(path)
    return record.symbol_count if record else 0


def _names(index: Index, path: str, kinds: Sequence[str]) -> list[str]:
    outline = index.outline(path)
    symbols = outline.symbols if outline else ()
    public = (one for one in symbols if one.kind in kinds and not one.name.startswith("_"))
    names = dict.fromkeys(one.name for one in public if one.parent is None or one.kind == "section")
    return list(names)[:_MOST_SYMBOLS]


def _skill(slug: str, knowledge: dict[str, Any]) -> str:
    module = knowledge["module"]
    folder = knowledge["folder"]
    description = f"Where the code and the documents of `{folder}` ({module}) are. Read this before you work there."
    lines = [
        front_matter(slug, description[:LONGEST_DESCRIPTION]),
        f"<!-- {MARKER} -->\n\n# {prose(module)}\n",
        f"Call `get_edit_bundle` with your task and {code_span(folder)} in `paths`. `INDEX.json` lists more files.",
    ]
    for role, entries in knowledge["files"].items():
        lines.append(f"\n## {role.capitalize()}\n")
        lines += [
            f"- {code_span(one['path'])}: {prose(', '.join(one['symbols'][:5]))}".rstrip(": ")
            for one in entries[:_IN_SKILL]
        ]
    if documents := knowledge["documents"][: 2 * _IN_SKILL]:
        lines.append("\n## Documents\n")
        for document in documents:
            title = "".join(document["headings"][:1])
            line = f"- {code_span(document['path'])}: {prose(title)}"
            if document["state"] == "stale":
                line += " (stale)"
            lines.append(line)
    return "\n".join(lines) + "\n"
