"""Mask secrets in text. Hooks use this, so a pattern is compiled only for text that has one of its cues."""

import os
import re

MASK = "[REDACTED]"
_NAME = (
    r"(?:secret|token(?!s\b|i[sz])|passw(?:or)?d|passphrase|pwd|(?<![a-z])(?:pass|pw)(?=[=:_\x22'])|credentials?"
    r"|(?:api|access|private|app|[_-])[ _-]?key)"
)
_NAME_CUES = ("secret", "token", "pass", "pw", "credential", "key")
_VALUE = r"""(?:"[^"\n]+"|'[^'\n]+'|[^\s"'`,;&)，。]+)"""
_NOT_A_SECRET = r"""(?!["']?(?:[$<{\[=]|(?:true|false|null|none|str|string|the|an?)\b|os\.|process\.))"""
_TOKEN_START = r"(?<![A-Za-z])(?:sk-|[srp]k_(?:live|test)_|gh[pous]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|hf_)"
# Each rule has its cues, in lower case, and a pattern whose first group stays.
_RULES = (
    (("private key",), r"(?s)()-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*-----|\Z)"),
    (("://",), r"(://[^\s/:@]*:)[^\s/]+(?=@)"),
    (("bearer ", "basic "), r"(?i)(\b(?:bearer|basic) )(?=[\w.~+/-]*[\d=])[\w.~+/=-]{8,}"),
    (("authorization", "cookie"), r"""(?i)(\b(?:authorization|cookie)["']?: *["']?)[^\n"']{8,}"""),
    (("eyj",), r"()\beyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*"),
    (
        ("sk-", "k_live", "k_test", "gh", "github_pat", "glpat", "xox", "akia", "aiza", "hf_"),
        rf"(){_TOKEN_START}[\w-]{{12,}}",
    ),
    (
        _NAME_CUES,
        rf"""(?i)({_NAME}\w{{0,20}}["']?[ ]?(?:=>|=|:(?=\s*\S*[\d"'])|:(?=\s*\S+\s*$))[ ]*){_NOT_A_SECRET}{_VALUE}""",
    ),
    (_NAME_CUES, rf"(?i)(--[\w-]{{0,30}}{_NAME} +){_NOT_A_SECRET}(?!-){_VALUE}"),
    # The ways of PowerShell and cmd.exe to set a variable, or to pass a password.
    (("env:",), rf"(?i)(\benv:\w{{0,40}}{_NAME}\w{{0,20}}(?:\}}? *\+?= *|['\x22]? +-Value +)){_NOT_A_SECRET}{_VALUE}"),
    (
        ("setx", "set-item", "setenvironmentvariable"),
        rf"""(?i)((?:\bsetx(?: /m)? +|\bset-item +env:|SetEnvironmentVariable\( *)["']?\w{{0,40}}{_NAME}\w{{0,20}}"""
        rf"""["']?[ ,]+)(?!-){_NOT_A_SECRET}{_VALUE}""",
    ),
    (("securestring",), rf"(?i)(\bConvertTo-SecureString(?: +-\w+)* +)(?!-){_NOT_A_SECRET}{_VALUE}"),
    (_NAME_CUES, rf"( -(?:[A-Z][a-z]+){{0,3}}(?:Password|Secret|Token|ApiKey)[ :]+)(?![-(]){_NOT_A_SECRET}{_VALUE}"),
    (
        (*_NAME_CUES, "密码", "密钥", "令牌", "口令"),
        rf"""(?i)((?:{_NAME}|\bkey|密码|密钥|令牌|口令)(?: (?:for|of) \w+)?(?: +is|是|为)?"""
        r"""[ :：]*["'`]?(?<![a-z_./-]))"""
        r"(?=[!-~]*\d)(?![!-~]*\.[a-z]{1,4}\b)[\w!@#$%^&*+/=.~-]{6,}(?<!\.)",
    ),
    (
        ("password is ", "密码是"),
        r"(?i)(password is |密码是 ?)(?!(?:not|never|always|wrong|\w+(?:ed|ing|ect|id|al|ly))\b)[!-+\--~]{6,}(?<!\.)",
    ),
    (
        ("log in", "login", "sign in", "account", "credential", "账号", "帐号", "登录"),
        r"(?i)((?:log ?in|sign in|account|credentials?|[账帐]号|登录)[^\n/]{0,40}[\w@.-] / )[!-+\--~]{4,}",
    ),
    (("mysql",), r"(\bmysql\w*\b[^\n]{0,200}? -p)\S+"),
    (
        ("sshpass", "login", "mongo", " -u ", " --user"),
        r"(\b(?:sshpass|login|mongo\w*|(?<=[ -]-)(?:u|user\w*) \w+)\b[^\n]{0,200}? -[pP] ?)(?!\d+(?::\d+)?(?:\s|$))\S+",
    ),
    (("sqlcmd", "redis-cli"), r"(\b(?:sqlcmd\b[^\n]{0,200}? -P|redis-cli\b[^\n]{0,200}? -a) ?)\S+"),
    (("curl",), r"""((?: -u|--user) +["']?[^\s:]+:)[^\s"']+"""),
)
_LONG_RUN = r"[A-Za-z0-9+_=/-]{20,}"
_SECRET_VARIABLES = ("KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD")
_MARGIN = 400


def redact(text: str, limit: int = 8000) -> str:
    """A longer text loses its middle. That is cut after masking, since half a secret matches no pattern."""
    half = limit // 2
    if len(text) > limit + 2 * _MARGIN:
        head = _masked(text[: half + _MARGIN])
        tail = _masked(text[-half - _MARGIN :])
        return f"{head[: min(half, max(len(head) - _MARGIN, 0))]}\n[…]\n{tail[_MARGIN:][-half:]}"
    text = _masked(text)
    return text if len(text) <= limit else f"{text[:half]}\n[…]\n{text[-half:]}"


def without_tokens(code: str) -> str:
    """Only what has a vendor's start and a random look: in code, the other rules would mask plain names."""
    return re.sub(rf"{_TOKEN_START}(?=[\w-]{{0,200}}\d)(?=[\w-]{{0,200}}[A-Za-z\d]{{16}})[\w-]+", MASK, code)


def _masked(text: str) -> str:
    text = text.encode("utf-8", "replace").decode()
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;?]*[ -/]*[@-~]", "", text)
    for name, value in os.environ.items():
        if len(value) >= 8 and name.upper().endswith(_SECRET_VARIABLES):
            text = text.replace(value, MASK)
    lowered = text.lower()
    for cues, pattern in _RULES:
        if any(cue in lowered for cue in cues):
            text = re.sub(pattern, rf"\1{MASK}", text, flags=re.ASCII | re.MULTILINE)
    return re.sub(_LONG_RUN, lambda run: MASK if _looks_random(run[0]) else run[0], text)


def _looks_random(run: str) -> bool:
    """Names and paths keep to one class of character for long, and keys do not."""
    if run.startswith("edit-") and run[5:18].isdigit() and len(run) == 35:  # Weline's own id.
        return False
    if run.count("/") * 12 > len(run) or run.startswith("/"):
        return any(len(part) >= 20 and _looks_random(part) for part in run.split("/"))
    classes = "".join(map(_class_of, run))
    beside_digits = sum(classes.count(pair) for pair in ("dl", "ld", "du", "ud"))
    return beside_digits >= 5 or (beside_digits + classes.count("lu") >= len(run) / 4 and "d" in classes)


def _class_of(character: str) -> str:
    if character.isdigit():
        return "d"
    if character.isupper():
        return "u"
    if character.islower():
        return "l"
    return " "
