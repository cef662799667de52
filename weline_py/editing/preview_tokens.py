"""Plans that were previewed, each waiting behind a token that works once and expires."""

import hashlib
import json
import logging
import secrets
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path

from weline_py.errors import ErrorCode, WelineError
from weline_py.storage import private_folder

_REMEMBERED = timedelta(days=1)  # For this long after it expires, a token gets an answer that says what became of it.
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PreviewedPlan:
    plan: object
    plan_digest: str
    diff: str  # What the preview showed.
    expires_at: float


class PreviewTokens:
    """A file is named by its token's hash, so that a listing of the folder grants nothing."""

    def __init__(self, folder: Path, lifetime: timedelta) -> None:
        self._folder = folder
        self._lifetime = lifetime

    def issue(self, plan: object, diff: str) -> tuple[str, PreviewedPlan]:
        self._forget_old()
        token = secrets.token_urlsafe(24)
        digest = hashlib.sha256(json.dumps(plan, sort_keys=True).encode()).hexdigest()
        previewed = PreviewedPlan(plan, f"sha256:{digest}", diff, time.time() + self._lifetime.total_seconds())
        self._file(token, "waiting").touch(0o600)
        self._file(token, "waiting").write_text(json.dumps(asdict(previewed)))
        return token, previewed

    def redeem(self, token: str, plan_digest: str) -> PreviewedPlan:
        try:
            previewed = PreviewedPlan(**json.loads(self._file(token, "waiting").read_bytes()))
            given = plan_digest.lower().removeprefix("sha256:")
            if plan_digest and given != previewed.plan_digest.removeprefix("sha256:"):
                raise WelineError(
                    ErrorCode.EDIT_PLAN_DIGEST_MISMATCH, "plan_digest is not this token's. Correct it, or omit it."
                )
            if time.time() > previewed.expires_at:
                raise WelineError(ErrorCode.EDIT_TOKEN_EXPIRED, "The token has expired. Call prepare_edit again.")
            # Of two callers, only one can remove it.
            self._file(token, "waiting").unlink()
        except FileNotFoundError:
            used = self._file(token, "used")
            if used.exists():
                fate = f"was used for {used.read_text()}"
            else:
                fate = "is unknown, or was used"
            raise WelineError(
                ErrorCode.EDIT_TOKEN_INVALID, f"The token {fate}. Call prepare_edit for a new one."
            ) from None
        return previewed

    def note_edit(self, token: str, edit_id: str) -> None:
        try:
            self._file(token, "used").touch(0o600)
            self._file(token, "used").write_text(edit_id)
        except OSError:  # The edit has landed, and its answer must say so.
            _log.debug("Cannot note that a token was used for %s", edit_id, exc_info=True)

    def edit_id(self, token: str) -> str:
        try:
            return self._file(token, "used").read_text()
        except FileNotFoundError:
            raise WelineError(
                ErrorCode.EDIT_TOKEN_INVALID, "No edit was made with this token. Give an edit_id."
            ) from None

    def _file(self, token: str, state: str) -> Path:
        return self._folder / f"{hashlib.sha256(token.strip().encode('utf-8', 'replace')).hexdigest()}.{state}"

    def _forget_old(self) -> None:
        for file in private_folder(self._folder).iterdir():
            with suppress(FileNotFoundError):
                if time.time() - file.stat().st_mtime > (self._lifetime + _REMEMBERED).total_seconds():
                    file.unlink()
