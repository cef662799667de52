"""Every setting and its default. `config.example.yaml` says what each is for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Literal, get_args

MIB = 1024 * 1024
Profile = Literal["default", "learning", "full"]
Maturity = Literal["validated", "promotion_eligible", "promoted"]
PromotionTarget = Literal["repository_knowledge", "agents_md_proposal", "skill_proposal", "test_proposal"]


def default_data_dir() -> Path:
    # Hosts pass HOME to both servers and hooks, but not XDG variables.
    return Path.home() / ".learning-mcp"


@dataclass(frozen=True)
class ServerSettings:
    result_format: Literal["auto", "text", "structured"] = "auto"
    max_result_tokens: int = 0
    response_prefix: bool = True
    tool_profile: Profile = "default"


@dataclass(frozen=True)
class IndexSettings:
    max_file_bytes: int = 2 * MIB
    excluded_paths: tuple[str, ...] = ()
    languages: Mapping[str, str] = field(default_factory=dict, hash=False)
    history_commits: int = 5000
    search_wait: timedelta = timedelta(seconds=20)
    auto_refresh: bool = True


@dataclass(frozen=True)
class Check:
    """A command of the user's that runs after an edit to matching paths of one repository."""

    repository: Path
    command: tuple[str, ...]
    name: str = ""
    paths: tuple[str, ...] = ()
    timeout: timedelta = timedelta(seconds=60)


@dataclass(frozen=True)
class EditingSettings:
    enabled: bool = True
    ticket_ttl: timedelta = timedelta(minutes=10)
    lock_timeout_ms: int = 30_000
    max_operations: int = 500
    max_files: int = 200
    max_file_bytes: int = 8 * MIB
    max_total_bytes: int = 32 * MIB
    allowed_roots: tuple[str, ...] = ()
    denied_paths: tuple[str, ...] = ()
    extra_writable_roots: tuple[Path, ...] = ()
    allow_unknown_sandbox: bool = False
    journal_retention: timedelta = timedelta(days=30)
    journal_max_bytes: int = 512 * MIB
    checks: tuple[Check, ...] = ()


@dataclass(frozen=True)
class LanguageServer:
    """A command of the user's that is asked about the code of one repository."""

    repository: Path
    name: str
    command: tuple[str, ...]
    languages: tuple[str, ...] = ()
    environment: tuple[str, ...] = ()
    timeout: timedelta = timedelta(seconds=20)


@dataclass(frozen=True)
class CollectorSettings:
    enabled: bool = True
    read_transcript: bool = True
    max_event_bytes: int = 8 * MIB


@dataclass(frozen=True)
class AutomaticLearningSettings:
    enabled: bool = True
    auto_validate: bool = True
    max_candidates: int = 6
    duplicate_similarity: float = 0.86
    conflict_similarity: float = 0.62
    project_duplicate_similarity: float = 0.9
    minimum_validation_confidence: float = 0.9


@dataclass(frozen=True)
class AnalysisSettings:
    provider: Literal["codex", "openai", "none"] = "codex"
    max_calls_per_day: int = 20
    max_session_tokens: int = 50_000
    api_key_env: str = "OPENAI_API_KEY"
    base_url: str = "https://api.openai.com/v1"
    extractor_model: str = ""
    verifier_model: str = ""
    request_timeout: timedelta = timedelta(seconds=60)
    automatic_learning: AutomaticLearningSettings = AutomaticLearningSettings()


@dataclass(frozen=True)
class RetrievalSettings:
    minimum_status: Maturity = "validated"
    max_items: int = 5
    token_budget: int = 1800


@dataclass(frozen=True)
class PromotionSettings:
    allowed_targets: tuple[PromotionTarget, ...] = get_args(PromotionTarget)


@dataclass(frozen=True)
class PrivacySettings:
    raw_retention: timedelta = timedelta(days=90)


@dataclass(frozen=True)
class SchedulerSettings:
    auto_process_on_stop: bool = True
    session_idle_after: timedelta = timedelta(minutes=15)
    poll_interval: timedelta = timedelta(seconds=10)
    launchd_interval: timedelta = timedelta(minutes=10)
    lease: timedelta = timedelta(minutes=2)
    max_attempts: int = 5


@dataclass(frozen=True)
class LearningSkillSettings:
    enabled: bool = True
    output_directory: str = ""
    minimum_confidence: float = 0.9
    max_experiences: int = 100
    max_skills: int = 12
    max_module_skill_projections: int = 64
    inject_on_prompt: bool = True
    prompt_skill_limit: int = 3
    prompt_token_budget: int = 2400


@dataclass(frozen=True)
class CodexSettings:
    enabled: bool = True
    binary: str = ""
    model: str = ""
    timeout: timedelta = timedelta(seconds=120)
    max_context_chars: int = 60_000


@dataclass(frozen=True)
class KnowledgeSettings:
    learning_skills: LearningSkillSettings = LearningSkillSettings()
    codex: CodexSettings = CodexSettings()


@dataclass(frozen=True)
class SkillSettings:
    max_files: int = 500
    max_bytes: int = 10 * MIB


@dataclass(frozen=True)
class YellowBacklogs:
    candidates: int = 1
    evidence: int = 5
    review: int = 5
    verdicts: int = 1
    skills: int = 1


@dataclass(frozen=True)
class RedBacklogs:
    candidates: int = 10
    evidence: int = 20
    review: int = 20
    verdicts: int = 6
    skills: int = 5


@dataclass(frozen=True)
class LoopSettings:
    yellow: YellowBacklogs = YellowBacklogs()
    red: RedBacklogs = RedBacklogs()
    review_within: timedelta = timedelta(days=14)


@dataclass(frozen=True)
class Settings:
    data_dir: Path = field(default_factory=default_data_dir)
    debug_log: bool = False
    server: ServerSettings = ServerSettings()
    index: IndexSettings = IndexSettings()
    editing: EditingSettings = EditingSettings()
    language_servers: tuple[LanguageServer, ...] = ()
    collector: CollectorSettings = CollectorSettings()
    analysis: AnalysisSettings = AnalysisSettings()
    retrieval: RetrievalSettings = RetrievalSettings()
    promotion: PromotionSettings = PromotionSettings()
    privacy: PrivacySettings = PrivacySettings()
    scheduler: SchedulerSettings = SchedulerSettings()
    knowledge: KnowledgeSettings = KnowledgeSettings()
    skills: SkillSettings = SkillSettings()
    loop: LoopSettings = LoopSettings()
    # Not themselves settings: where these were read from, and the keys there that have no effect.
    source: Path | None = field(default=None, metadata={"internal": True})
    legacy_keys: tuple[str, ...] = field(default=(), metadata={"internal": True})
    # The --config and --data-dir that another process needs in order to read the same settings.
    place_arguments: tuple[str, ...] = field(default=(), compare=False, metadata={"internal": True})
