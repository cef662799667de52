"""The records of learning, and the words that they use."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

Status = Literal[
    "candidate",
    "corroborated",
    "validated",
    "promotion_eligible",
    "promoted",
    "contested",
    "revised",
    "rejected",
    "deprecated",
]
Kind = Literal["global_rule", "project_rule", "skill_knowledge", "operational_observation"]
Category = Literal[
    "user_preference",
    "project_constraint",
    "temporary_context",
    "project_fact",
    "architecture_decision",
    "debugging_strategy",
    "anti_pattern",
    "workflow_rule",
    "tool_usage",
    "test_oracle",
    "security_boundary",
]
EvidenceKind = Literal[
    "user_intent",
    "user_confirmation",
    "test_result",
    "build_result",
    "lint_result",
    "browser_result",
    "ci_result",
    "runtime_observation",
    "claim",
]
MemoryType = Literal["decision", "fact", "preference", "workflow", "problem"]
Scope = Literal["project", "global"]
Layer = Literal["core", "archive"]

SERVED: tuple[Status, ...] = ("validated", "promotion_eligible", "promoted")
PENDING: tuple[Status, ...] = ("candidate", "corroborated", "contested", "revised")
SKILL_KINDS: tuple[Kind, ...] = ("skill_knowledge", "operational_observation")
NON_TECHNICAL: tuple[Category, ...] = ("user_preference", "project_constraint", "temporary_context")
# A lesson that is recorded with a type gets the first of its categories.
MEMORY_TYPES: dict[MemoryType, tuple[Category, ...]] = {
    "decision": ("architecture_decision", "project_constraint", "security_boundary"),
    "fact": ("project_fact", "test_oracle", "temporary_context"),
    "preference": ("user_preference",),
    "workflow": ("workflow_rule", "tool_usage"),
    "problem": ("debugging_strategy", "anti_pattern"),
}
HOUR, DAY = 3600, 86_400


def iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def day_of(moment: float) -> str:
    return iso(moment)[:10]


@dataclass(frozen=True)
class Actor:
    """Only the CLI speaks for a person. What any other actor says is a claim."""

    name: str
    is_person: bool = False
    session: str = ""
    turn: str = ""


WORKER = Actor("learningd")


@dataclass(frozen=True)
class Event:
    seq: int
    id: str
    project: str
    session: str
    turn: str
    agent: str
    kind: str
    trust: str  # user and host come from hooks, first_hand from Weline itself, and claim over MCP.
    at: float
    content: str  # A prompt, a command, or a summary.
    program: str
    outcome: str  # passed, failed, unknown, or "" for an event that has none.
    data: dict[str, Any]


@dataclass(frozen=True)
class Evidence:
    id: str
    project: str
    session: str
    turn: str
    agent: str
    kind: EvidenceKind
    claim: str
    polarity: str = "supports"
    strength: float = 0.9
    verified: bool = True
    at: float = 0
    signature: str = ""  # The same for two fixes of one failure in one way.
    data: dict[str, Any] = field(default_factory=dict)

    @property
    def proves(self) -> bool:
        return self.verified and self.polarity == "supports"

    @property
    def is_outcome(self) -> bool:
        return self.kind not in ("user_intent", "claim")


@dataclass(frozen=True)
class Lesson:
    """The API's word for it is `experience`. Without an id, it is a draft."""

    rule: str
    positive_example: str = ""
    negative_example: str = ""
    kind: Kind = "project_rule"
    category: Category = "project_constraint"
    title: str = ""
    problem: str = ""
    trigger: str = ""
    root_cause: str = ""
    surface: str = ""
    environment: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    program: str = ""  # Set when the examples are commands.
    id: str = ""
    project: str = ""
    version: int = 0
    fingerprint: str = ""
    scope: Scope = "project"
    layer: Layer = "core"
    status: Status = "candidate"
    confidence: float = 0.5
    agent: str = ""
    waits_for: str = ""  # Why it is not validated.
    needs_person: bool = False
    known_in: str = ""  # Where the repository's documents say it too.
    supersedes: str = ""
    superseded_by: str = ""
    valid_from: float = 0
    valid_until: float | None = None
    created_at: float = 0
    updated_at: float = 0

    @property
    def heading(self) -> str:
        return self.title or self.rule[:80]

    @property
    def has_expired(self) -> bool:
        return self.valid_until is not None and self.valid_until <= time.time()


@dataclass(frozen=True)
class Draft:
    lesson: Lesson
    evidence_ids: tuple[str, ...]
