"""A bundle over several repositories as `structuredContent`, with the fields of a bundle over one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from weline_py.retrieval.bundle import Bundle
from weline_py.retrieval.continuation import Continuation
from weline_py.retrieval.overview import Overview
from weline_py.retrieval.request import BYTES_PER_TOKEN, BundleRequest, size_of
from weline_py.tools.bundle_fields import bundle_fields
from weline_py.tools.bundle_lessons import BundleLessons
from weline_py.tools.members.group import Group, MemberRepository
from weline_py.tools.members.prefixing import Prefixer
from weline_py.tools.members.sections import MemberSection
from weline_py.tools.receipts import new_id

_RISKS = ("none", "low", "unknown", "medium", "high", "critical")
_OF_THE_WHOLE = ("architecture", "candidate_paths", "candidate_roles", "coverage", "continuation", "region_count")


def joined_fields(
    group: Group,
    request: BundleRequest,
    text: str,
    asked: list[MemberSection],
    shown: list[MemberSection],
    remarks: list[str],
    overview: Overview,
    ending: Continuation,
    carried: dict[MemberRepository, BundleLessons],
) -> dict[str, Any]:
    first = asked[0]
    is_complete = all(section.bundle.status.complete for section in asked)
    status = next((one.bundle.status for one in asked if not one.bundle.status.complete), first.bundle.status)
    whole = Bundle(status, tuple(remarks), overview=overview, continuation=ending)
    fields = bundle_fields(first.member.project, request, whole)
    parts = list(_parts(shown))
    parts += [Prefixer(member).fields(own.fields) for member, own in carried.items()]
    for part in parts:
        for name, value in part.items():
            if isinstance(value, list) and name not in _OF_THE_WHOLE:
                fields[name] = [*fields.get(name, ()), *value]
            elif name in ("outline", "explanation", "history", "calls"):
                fields[name] = "\n".join(filter(None, (fields.get(name), value)))
            elif name == "changes":
                fields[name] = merged(fields.get(name), value)
    regions = [region._replace(path=one.member.prefix + region.path) for one in shown for region in one.bundle.regions]
    with_regions = bundle_fields(first.member.project, request, replace(whole, regions=tuple(regions)))
    risks = [part["impact_risk"] for part in parts if "impact_risk" in part]
    used_tokens = -(-(size_of(text) + request.reserved_bytes) // BYTES_PER_TOKEN)
    project_id = group.main.project.workspace.project_id if group.main else None
    return {
        **fields,
        **{name: with_regions[name] for name in _OF_THE_WHOLE},
        "query_id": new_id("query"),
        "project_id": project_id,
        "freshness": "current" if is_complete else "building",
        "impact_risk": max(risks, key=_RISKS.index, default="unknown"),
        "budget": {"requested_tokens": request.token_budget, "estimated_used_tokens": used_tokens},
        "repositories": [{"folder": member.name, "root": str(member.root)} for member in group.members],
    }


def _parts(shown: list[MemberSection]) -> Iterator[dict[str, Any]]:
    for section in shown:
        prefixer = Prefixer(section.member)
        fields = prefixer.fields(bundle_fields(section.member.project, section.request, section.bundle))
        for name in ("summary", "warnings"):
            fields[name] = [f"In {section.member.name}: {prefixer.text(line)}" for line in fields[name]]
        if section.review:
            fields |= prefixer.fields(section.review.fields)
        yield fields


def merged(first: Any, second: Any, name: str = "") -> Any:
    """The fields of two members' answers: lists and diffs are joined, and of other values the first that is set."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first | {key: merged(first.get(key), value, key) for key, value in second.items()}
    if first is not None and (isinstance(second, list) or name == "diff"):
        return first + second
    return first or second
