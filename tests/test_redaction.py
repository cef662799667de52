import pytest

from weline_py.redaction import redact

RANDOM = "q7Zk2Lx9Vb4Nc8Rt1Yw6Hs3D"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("use ghp_{} for it", "madeupmadeupmadeup"),
        ("key sk-proj-{}", "madeupmadeupmadeup"),
        ("export STRIPE_SECRET_KEY={}", "tulip"),
        ("DB_PASS='{}' make", "two words"),
        ('{{"apiKey": "{}"}}', "tulip"),
        ("password: {}", "tulip"),
        ("the password is {}, thanks", "hunter22"),
        ("数据库密码是{}，别提交", "hunter22"),
        ("postgres://shop:{}@db/shop", "p@ss"),
        ("curl -H 'Authorization: Bearer {}' x", "tulip-tulip"),
        ("curl -u me:{} x", "tulip"),
        ("mysql -u root -p{} shop", "tulip"),
        ("deploy --api-token {} now", "tulip"),
        ("-----BEGIN RSA PRIVATE KEY-----\n{}", "tulip"),
        ("mongosh -u root -p {}", "Tr0ub4dor"),
        ("redis-cli -a {} ping", "tulip"),
        ("sqlcmd -S db -P {}", "tulip"),
        ("DB_PW={} make", "tulip"),
        ("The staging password is {}, always use it", "correcthorsebattery"),
        ("Always log in to staging with admin / {}", "hunter2Blue!"),
        ("测试库的账号是 admin / {}，以后都用这个", "Zhang@wei88"),
        ("it is {}.", RANDOM),
        ("https://hooks.example/services/T0/{}", RANDOM),
        ("\x1b[1m{}\x1b[0m", "9f2c41d07ab3e5c6d7f8a9b0c1d2e3f4"),
    ],
)
def test_a_secret_is_masked(text, secret):
    masked = redact(text.format(secret))
    assert secret not in masked
    assert "[REDACTED]" in masked


@pytest.mark.parametrize(
    "text",
    [
        "python -m pytest tests/editing/test_every_step_fails.py::test_utf8_and_sha256_stay -x",
        "Never log the token, and keep each password out of the tests.",
        "5 passed: see src/main/java/com/shop/OAuth2AuthorizationRequestResolver.java",
        "API_KEY=$API_KEY npm test -- --passWithNoTests",
        "Always pass --timeout=30 and set max_tokens=4096. A password is required.",
        "docker run -u app -p 8080:80 shop, after edit-1798281600000-9f2c41d07ab3e5c6",
        "不要把密码写进代码",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


def test_the_value_of_a_secret_variable_is_masked(monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "plainwords")
    assert redact("saw plainwords") == "saw [REDACTED]"


@pytest.mark.parametrize("size", [1500, 5000])
def test_a_cut_leaves_no_part_of_a_secret(size):
    for at in range(0, size, 7):
        masked = redact(f"{'a ' * (at // 2)} {RANDOM} {'b ' * ((size - at) // 2)}", 1000)
        assert len(masked) < 1010
        assert not {RANDOM[:4], RANDOM[-4:]} & {masked[n : n + 4] for n in range(len(masked))}
