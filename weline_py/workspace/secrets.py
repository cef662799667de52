"""Which files hold secrets. They are never indexed, shown or written."""

import re

_SECRET_SEGMENT = re.compile(
    r"(?:^|/)(?:"
    r"\.env(?:\.[^/]*)?|[^/]+\.env|\.envrc|\.ssh|\.aws|\.gnupg"
    r"|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|\.dockercfg"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?"
    r")(?:/|$)"
    r"|(?:^|/)(?:"
    r"(?:auth|credentials|client_secret[^/]*|service[-_]?account(?:[-_]?key)?)\.json"
    r"|\.?secrets?\.(?:ya?ml|json|toml|ini)|app/etc/env\.php|wp-config\.php"
    r"|[^/]*\.(?:pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfstate(?:\.backup)?)"
    r")$"
)
_HOLDS_NO_SECRET = re.compile(
    r"(?:^|/)(?:\.env(?:\.[^/]*)?\.(?:example|sample|template|dist|defaults)|(?:example|sample|template)\.env)$"
    r"|(?:^|/)(?:locales?|lang|i18n|translations?|messages)/(?:[^/]+/)*(?:auth|credentials)\.json$"
    r"|(?:^|/)templates/(?:[^/]+/)*secrets?\.ya?ml$"
)
_PRIVATE_KEY = re.compile(rb"\s*-----BEGIN [A-Z ]*PRIVATE KEY")


def is_secret_path(path: str) -> bool:
    folded = path.casefold()
    if not _SECRET_SEGMENT.search(folded):
        return False
    return not _HOLDS_NO_SECRET.search(folded) or is_secret_path(folded.rpartition("/")[0] + "/")


def is_secret_content(data: bytes) -> bool:
    """A private key is one under any name."""
    return bool(_PRIVATE_KEY.match(data))
