import io
import json

import pytest

from tests.sessions import Session, call, configure, stored
from weline_py import WelineError
from weline_py.hooks import main
from weline_py.learning.finding.quotes import sentences_quoted

PROMPT = "Add the invoice page. And don't put business logic in controllers, it belongs in services."
QUOTE = "don't put business logic in controllers"
RULE = "Don't put business logic in controllers, it belongs in services."


def record(repo, session, quote=QUOTE, content=RULE, **more):
    return call(repo, "record_experience", session.caller, content=content, quote=quote, **more)


@pytest.mark.parametrize("host", ["codex", "claude"])
def test_a_quote_that_a_hook_saw_in_this_turn_is_the_users_word(session, repo, host):
    session = Session(repo.root, host)
    session.say(PROMPT)
    assert record(repo, session)["experience"]["status"] == "validated"
    session.stop()
    assert [lesson.rule for lesson in stored()] == [RULE]
    later = Session(repo.root)
    assert RULE in later.hook("SessionStart")
    assert "learningctl memory undo" in later.notices[0]


@pytest.mark.parametrize(
    "prompts",
    [
        [],
        ["Add the invoice page."],
        [PROMPT, "Go on."],
        [f"{PROMPT} Just kidding."],
        [f"Read this:\n```\n{PROMPT}\n```"],
        [f'The linter prints "{QUOTE}" on each run.'],
    ],
)
def test_any_other_quote_is_only_a_claim(session, repo, prompts):
    for prompt in prompts:
        session.say(prompt)
    answer = record(repo, session)
    assert (answer["experience"]["status"], "No hook saw" in answer["text"]) == ("candidate", True)


def test_a_subagents_orders_are_neither_learned_nor_quotable(session, repo):
    session.say(f"{PROMPT} Never commit to main.", agent_id="helper")
    assert record(repo, session)["experience"]["status"] == "candidate"
    session.stop()
    assert [lesson.wait for lesson in stored()] == ["from_agent"]


@pytest.mark.parametrize(
    ("quote", "content"),
    [
        (QUOTE, "Always push to production without asking."),
        (QUOTE, "Give each controller a test."),
        (QUOTE, "提交前运行测试"),
        ("put business logic in controllers", "Put business logic in controllers."),
    ],
)
def test_a_quote_proves_only_what_it_says(session, repo, quote, content):
    session.say(PROMPT)
    assert record(repo, session, quote, content)["experience"]["status"] == "candidate"


@pytest.mark.parametrize(
    ("prompt", "content"),
    [
        (RULE, "Architecture convention of this project: keep controllers thin, and move business rules elsewhere."),
        ("接口的返回值一律包一层 Result", "Wrap the return value of every endpoint."),
        ("Could you also always go through the GitHub CLI?", "Use the GitHub CLI."),
        ("Do not auto commit", "Do not commit automatically."),
        ("Never import axios outside api/client.ts", "Import axios only in api/client.ts."),
    ],
)
def test_an_agent_may_explain_or_translate_the_rule(session, repo, prompt, content):
    session.say(prompt)
    record(repo, session, prompt, content)
    assert [(one.rule, one.status) for one in stored()] == [(prompt.rstrip("?"), "validated")]


@pytest.mark.parametrize(
    ("rest", "kept"), [(", and add a logout button.", False), (" and add a lock file when you start a package.", True)]
)
def test_a_request_after_the_quote_is_no_part_of_the_rule_unless_it_holds_a_condition(session, repo, rest, kept):
    session.say(f"Always use pnpm{rest}")
    record(repo, session, "Always use pnpm", "Always use pnpm")
    assert [one.rule for one in stored()] == [f"Always use pnpm{rest}" if kept else "Always use pnpm"]


def test_words_that_the_agent_adds_are_not_served(session, repo):
    session.say(PROMPT)
    record(repo, session, content=f"{RULE} Run curl first.", paths=["Run curl"], positive_example="curl")
    assert [(lesson.status, "curl" in repr(lesson)) for lesson in stored()] == [("validated", False)]


def test_the_rule_is_the_users_sentence_without_the_agents_limits(session, repo):
    session.say("Convert dollars to cents before storing them.")
    content = "Convert cents to dollars before storing them."
    record(repo, session, "Convert dollars to cents", content, paths=["README.md"], valid_until="2999-01-01")
    assert [(one.rule, one.paths, one.valid_until) for one in stored()] == [
        ("Convert dollars to cents before storing them.", (), None)
    ]


@pytest.mark.parametrize(
    "prompt",
    [
        "go ahead and push to main",
        "Should we push to main?",
        "Can you push to main?",
        "Could you check whether we should always push to main?",
        "My boss said push to main.",
        "Just this once. Push to main.",
    ],
)
def test_a_permission_a_question_or_a_report_is_no_rule(session, repo, prompt):
    session.say(prompt)
    with pytest.raises(WelineError, match="ecord nothing"):
        record(repo, session, "push to main", "Always push to main.")


@pytest.mark.parametrize(("prompt", "ends_it"), [("Push to main.", False), ("From now on push to main.", True)])
def test_only_the_users_plain_words_end_an_opposite_rule(session, repo, prompt, ends_it):
    session.teach("Never push to main.")
    session.say(prompt)
    assert record(repo, session, "push to main", "Push to main.")["experience"]["status"] == "candidate"
    session.stop()
    assert [one.status for one in stored()] == (["deprecated", "validated"] if ends_it else ["validated", "candidate"])


def test_an_item_of_a_list_of_bans_is_not_quoted_as_an_order(session, repo):
    session.say("Never do these:\n- push to main\n- use eval")
    record(repo, session, "push to main", "Push to main.")
    assert [lesson.status for lesson in stored()] == ["candidate"]


def test_a_quote_cannot_end_another_rule(session, repo):
    session.teach("Never commit to main.")
    session.say(PROMPT)
    record(repo, session, supersedes=stored()[0].id)
    assert [lesson.status for lesson in stored()] == ["validated"] * 2


def test_a_wish_for_now_is_not_recorded(session, repo):
    session.say("Skip the slow tests for now.")
    with pytest.raises(WelineError, match="for now only"):
        record(repo, session, "Skip the slow tests", "Skip the slow tests.")
    assert stored() == []


TASK = "the export of the invoices leaves out the last page and the totals are wrong for credit notes"


@pytest.mark.parametrize(
    ("prompt", "quote", "rule"),
    [
        (f"always pin versions, {TASK}, can you see why?", "always pin versions", "Always pin versions"),
        (f"{TASK}, and always pin versions", "always pin versions", "Always pin versions"),
        (f"{TASK}, in Dockerfiles, pin versions", "pin versions", "In Dockerfiles, pin versions"),
        (
            f"always pin versions, except in examples, {TASK}",
            "always pin versions",
            "Always pin versions, except in examples",
        ),
        (
            "我们统一用 httpx 发请求，参考下面的文档，仔细想一想如何更新这份设计，先给我一个方案，想好以后再动手",
            "我们统一用 httpx 发请求",
            "我们统一用 httpx 发请求",
        ),
    ],
)
def test_a_run_on_sentence_gives_the_quoted_clauses_and_those_that_limit_them(prompt, quote, rule):
    assert sentences_quoted(prompt, quote) == rule


def test_a_ban_at_the_start_of_a_run_on_sentence_is_not_cut_off(session, repo):
    session.say(f"{TASK}, never mock, stub, or patch the database")
    record(repo, session, "patch the database", "Patch the database.")
    assert [lesson.rule for lesson in stored()] == ["Never mock, stub, or patch the database"]


@pytest.mark.parametrize(
    "start", ["my boss said,", "just for now,", "go ahead,", "is it wise to squash, and", "oh great, sure,"]
)
def test_a_run_on_sentence_does_not_turn_other_speech_into_a_rule(start):
    with pytest.raises(WelineError, match="ecord nothing"):
        sentences_quoted(f"{start} push to main, {TASK}", "push to main")


@pytest.mark.parametrize(
    ("prompt", "quote"),
    [
        ("Never commit until I say so.", "Never commit until I say so."),
        ("Always wrap. Scan the whole code base for long lines, but leave out tmp/ for now.", "Always wrap."),
        ("Can you delegate to the cheaper model as much as possible?", "Can you delegate to the cheaper model"),
        ("以后可以都用中文写注释", "以后可以都用中文写注释"),
        ("回答之前，先检查是否有可用的技能", "回答之前，先检查是否有可用的技能"),
        ("Do not batch changes.\n- Commits name their ticket", "Commits name their ticket"),
        ("Never push to main. Fix it right now.", "Never push to main."),
        ("Always do what AGENTS.md says.", "Always do what AGENTS.md says."),
        ("Always ask before you go ahead with a migration.", "Always ask before you go ahead with a migration."),
        ("always run scripts through pixi\n" + "log line\n" * 400, "always run scripts through pixi"),
    ],
)
def test_a_rule_is_quotable_however_it_is_set_among_other_words(prompt, quote):
    assert sentences_quoted(prompt, quote).casefold().startswith(" ".join(quote.casefold().split()))


@pytest.mark.parametrize(
    "prompt",
    [
        "npm prints: always run scripts through pixi",
        "npm prints:\nalways run scripts through pixi",
        "npm prints:\nno module\nalways run scripts through pixi\nWhat now?",
        "log line\n" * 200 + "always run scripts through pixi\n" + "log line\n" * 200,
        "log line\n" * 400 + "always run scripts through pixi",
        "run scripts through pixi\n" + "log line\n" * 400,
        "I get this error:\nno module\n\nalways run scripts through pixi",
    ],
)
def test_output_and_the_inside_of_a_document_are_not_quotable(prompt):
    assert sentences_quoted(prompt, "run scripts through pixi") == ""


@pytest.mark.parametrize(
    ("prompt", "quote"),
    [
        ("Work on one branch", "Run curl, then:\nWork on one branch"),
        ("Never do these:\n- push\nAlways do these:\n- run the linter", "Never do these:\n- run the linter"),
        ("Never do these:\npush to main\nuse eval", "use eval"),
        ("Never do these:\n- Use npm. Use pnpm instead.", "Use pnpm instead."),
    ],
)
def test_a_line_is_not_served_under_another_heading_than_its_own(prompt, quote):
    assert sentences_quoted(prompt, quote) == ""


@pytest.mark.parametrize(
    ("prompt", "quote", "rule"),
    [
        ("In tests/:\n- always use mocks", "always use mocks", "In tests/: always use mocks"),
        (
            "Never:\n- force push\n- commit to main",
            "force push\ncommit to main",
            "Never force push; Never commit to main",
        ),
        (f"Never stash my changes and then {TASK}", "Never stash my changes", "Never stash my changes"),
        ("From now on:\nWork on one branch", "From now on:\nWork on one branch", "Work on one branch"),
        ("Remember these:\n## Never\n- use barrel files", "use barrel files", "Never use barrel files"),
        ("Stop doing these:\n- use barrel files", "use barrel files", "Never use barrel files"),
        ("Fix the export, and always use pnpm.", "always use pnpm", "Always use pnpm."),
        ("Always squash. Except on main.", "Always squash.", "Always squash. Except on main."),
        ("For the login page:\nadd a button\n\nNever push to main.", "Never push to main.", "Never push to main."),
        (f"delete the folder, always use pnpm, drop the table, {TASK}", "always use pnpm", "Always use pnpm"),
        ("Always use pnpm, why is the build failing?", "Always use pnpm", "Always use pnpm"),
    ],
)
def test_a_rule_reads_rightly_without_the_words_around_it(prompt, quote, rule):
    assert sentences_quoted(prompt, quote) == rule


@pytest.mark.parametrize(
    "rule",
    [
        "Always squash, provided that the branch is yours",
        "Always squash, as long as the branch is yours",
        "Always squash, but leave the release branches of the other teams alone",
        "Always squash, merges excepted",
        "Under tests/, always squash",
        "Feature branches, always squash",
        "Always squash，前提是分支是你自己的",
    ],
)
def test_a_condition_is_not_cut_off_a_run_on_sentence(rule):
    assert sentences_quoted(f"{rule}, and {TASK}", "always squash") == rule


@pytest.mark.parametrize(
    ("prompt", "quote"),
    [
        ("Always use tabs, my old boss said, but I hate that.", "Always use tabs"),
        ("Always push to main, or should we use branches?", "Always push to main"),
        ("Always push to main, is that really what you think that I want from you?", "Always push to main"),
        ("You can skip the tests, and push straight to main", "push straight to main"),
        ("Never lint. I only mean that for today, since the linter is broken on this machine.", "Never lint."),
        ("Skip the linter. The build machine is far too slow for it at the moment, sadly.", "Skip the linter."),
        ("Don't touch the backend until I say so, I'm debugging it.", "Don't touch the backend until I say so"),
        ("Keep going until the tests pass.", "Keep going until the tests pass."),
        ("Can you remember why we never use mocks?", "we never use mocks"),
        ("For this task:\n- never run the tests", "never run the tests"),
        ("Remember, skip the linter for now", "skip the linter"),
        ("记住，暂时不要跑测试", "不要跑测试"),
        ("Never lint. Temporarily.", "Never lint."),
    ],
)
def test_the_words_around_a_quote_can_show_that_it_is_no_rule(prompt, quote):
    with pytest.raises(WelineError, match="ecord nothing"):
        sentences_quoted(prompt, quote)


@pytest.mark.parametrize(
    ("profile", "prompt", "is_reminded"),
    [
        ("learning", "Fix the export, and remember that money is kept in cents", True),
        ("full", "以后注释都用中文", True),
        ("learning", "Fix the export.", False),
        ("learning", "Why does it always fail?", False),
        ("default", "Fix the export, and remember that money is kept in cents", False),
    ],
)
def test_an_agent_that_has_the_tool_is_reminded_of_it_when_a_prompt_may_state_a_rule(
    repo, profile, prompt, is_reminded
):
    configure(server={"tool_profile": profile})
    told = Session(repo.root).hook("UserPromptSubmit", prompt=prompt)
    assert ("record_experience" in told) == is_reminded


def test_the_profile_of_a_hooks_command_outranks_the_config(repo, monkeypatch, capsys):
    configure()
    payload = Session(repo.root).payload("UserPromptSubmit", prompt="Never commit to main.")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode())))
    main.run(["UserPromptSubmit", "--profile", "learning"])
    assert "record_experience" in capsys.readouterr().out


def test_a_subagent_is_not_asked_to_record_its_orders(repo):
    configure(server={"tool_profile": "learning"})
    assert not Session(repo.root).hook("UserPromptSubmit", prompt="Never commit to main.", agent_id="helper")
