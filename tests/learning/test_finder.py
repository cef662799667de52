import pytest

from weline_py.learning.finding import cues
from weline_py.learning.finding.rules import RuleStatement, is_global, statements_in
from weline_py.learning.finding.sentences import own_sentences

RULE = "From now on, always run tox in this repository, never pytest."


def kinds_in(prompt: str) -> list[str]:
    return [statement.kind for statement in statements_in(prompt)]


@pytest.mark.parametrize(
    "rule",
    [
        "Use pnpm here, never npm",
        "We use yarn in this repo.",
        "This project uses Biome, not Prettier.",
        "Never commit to main.",
        "Always use double quotes.",
        "You must never edit a migration that has shipped.",
        "I never want you to push a tag",
        "Whenever you add a route, update the README.",
        "Run the linter after every change.",
        "Keep the changelog up to date as we go.",
        "Do not install packages unless I ask",
        "All commit messages should name their ticket.",
        "In Makefiles, always indent with tabs.",
        "Never commit until I say so.",
        "I want Claude to always ask before it deletes a branch.",
        "When you add a column, remember to add its migration.",
        "Under no circumstances edit the lockfile.",
        "Run the linter always",
        "以后不要用 pnpm",
        "每次改完代码都要跑一遍单测",
        "永远不要把密钥写进代码",
    ],
)
def test_a_rule_with_a_mark_of_lasting_is_lasting(rule):
    assert statements_in(rule) == [RuleStatement(rule, "lasting")]


@pytest.mark.parametrize(
    ("prompt", "rule"),
    [
        ("No, use pnpm here, never npm", "Use pnpm here, never npm"),
        ("不对，这个项目用 pnpm，不要用 npm", "这个项目用 pnpm，不要用 npm"),
        ("We switched: use single quotes from now on", "Use single quotes"),
        ("why did you use pip again. we use uv here", "We use uv here"),
        ("记住：金额一律用整数分存储", "金额一律用整数分存储"),
        ("切记不要直接修改生成的文件", "不要直接修改生成的文件"),
        (
            "Remember: the JWT secret must never change, it would break every token",
            "The JWT secret must never change, it would break every token",
        ),
        ("no force pushes from now on", "No force pushes"),
        ("merge it, and from now on ask before you rebase", "Ask before you rebase"),
        ("Works. Next time, run the tests first.", "Run the tests first."),
        ("add to CLAUDE.md: prefer small commits", "Prefer small commits"),
        ("Dates are stored in UTC. Remember that.", "Dates are stored in UTC."),
        ("Dates are stored in UTC. Also add this to the CLAUDE.md file.", "Dates are stored in UTC."),
        ("fix it, and save in memory that the schema is in db/", "The schema is in db/"),
        ("I told you to never touch the lockfile", "Never touch the lockfile"),
        ("在 CLAUDE.md 里加上：提交前先跑测试", "提交前先跑测试"),
        ("在全局claude.md里增加如下内容:\n1. 先写测试再改代码", "先写测试再改代码"),
        ("We use React, add a form for the address", "We use React"),
        ("<user-memory-input>Never edit the lockfile</user-memory-input>", "Never edit the lockfile"),
        ("請記住以下規則\n1. 註釋用英文", "註釋用英文"),
        ("# always use rg to search", "Always use rg to search"),
        (
            "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nNever mock.",
            "Never mock.",
        ),
        ("<system-reminder>Always use tabs.</system-reminder>\nNever commit to main.", "Never commit to main."),
    ],
)
def test_a_rule_loses_its_opening_and_keeps_its_meaning(prompt, rule):
    assert statements_in(prompt) == [RuleStatement(rule, "lasting")]


@pytest.mark.parametrize(
    "prompt", ["don't start the dev server", "use uv, not pip", "请用中文回答", "Reply in German.", "不要自动提交"]
)
def test_a_correction_without_a_mark_waits_to_be_made_again(prompt):
    assert kinds_in(prompt) == ["correction"]


@pytest.mark.parametrize(
    "prompt",
    [
        "Always use that approach from now on",
        "以后都按这种方式写",
        "Remember to update the README.",
        "From now on the checkout page shows net prices.",
    ],
)
def test_what_cannot_stand_alone_or_may_be_a_task_is_doubtful(prompt):
    assert kinds_in(prompt) == ["doubtful"]


@pytest.mark.parametrize(
    "prompt",
    [
        "I want to add search to all tables",
        "https://example.com/always/use/tabs",
        "The save button should always be visible.",
        "Always show the total at the top of the page.",
        "Whenever I click save, the dialog should close.",
        "It never finishes and always times out.",
        "In the future we will add a second currency.",
        "Don't change anything else.",
        "Don't write code, just explain.",
        "Don't commit yet.",
        "Never push until Friday.",
        "The cache is now in Redis. Also add this to the README.md file.",
        "Keep in memory the last ten rows.",
        "Should we always use pnpm?",
        "oh great, always break the build",
        "never mind, use the first one",
        "npm WARN deprecated: never use this package in production",
        'Change the banner to "Always use a strong password".',
        "let's keep moving forward",
        "Whenever you are ready, start on the parser.",
        "Update CLAUDE.md so it matches what we should do.",
        "每次测试都失败",
        "登录以后不要跳转到首页",
        "以后可能要支持多语言",
        "每次提交都会报错",
        "加一个记住密码的功能",
        "先分析，不要改代码",
    ],
)
def test_tasks_reports_and_questions_give_no_statement(prompt):
    assert statements_in(prompt) == []


@pytest.mark.parametrize(
    "opening",
    [
        "[SYSTEM NOTIFICATION - NOT USER INPUT]\nThe job finished.",
        "<task-notification>done</task-notification>",
        "This session is being continued from a previous conversation that ran out of context.",
        "[Request interrupted by user]",
        "<command-name>/review</command-name>",
        "Base directory for this skill: /skills/review",
        "Please analyze this codebase and create a CLAUDE.md file.",
        "You are a careful code reviewer.",
        "Your task is to audit the parser. Report back with a list.",
        "你是一名资深工程师。",
    ],
)
def test_what_a_host_or_a_model_wrote_has_no_sentence_of_the_users(opening):
    assert own_sentences(f"{opening}\n{RULE}") == []


def test_a_pasted_document_gives_only_the_rule_that_is_typed_after_it():
    document = "## Plan\n" + "**Step**: build the parser.\n- Always write tests first.\n" * 10
    assert statements_in(document) == []
    assert statements_in(f"{document}From now on ask before you push.") == [
        RuleStatement("Ask before you push.", "lasting")
    ]


@pytest.mark.parametrize(
    "prompt",
    [
        "we never call the function anywhere",
        "Don't implement it without my approval",
        "记住上一次打开的文件",
        "board items never get actually deleted",
        "还有，记得随时更新 readme",
    ],
)
def test_a_sentence_of_no_known_form_is_at_most_doubtful(prompt):
    assert {statement.kind for statement in statements_in(prompt)} <= {"doubtful"}


@pytest.mark.parametrize(
    "prompt",
    [
        "Parse the rows and save in memory, then write them to the cache",
        "Make it a rule to reject files over 5 MB",
        "Fix the header. And add this to CLAUDE.md",
        "在 CLAUDE.md 里添加：\n- 项目简介\n- 目录结构",
        "Add these to AGENTS.md:\n- an overview\n- the folder layout",
        "When you are done, remember to close the ticket",
        "When you get a chance, remember to rename the helper",
        "When you fix the parser, remember to rename the helper",
        "Use the dark theme always.",
        "这个项目里如果有任何没用的文件请删除",
        "For this task:\n- never run the tests",
        "For now:\nnever run the tests",
        "Just for today. Never run the tests.",
        "Update the README with the new endpoints. And add this to CLAUDE.md",
        "Add these to AGENTS.md:\n- write an overview of the project\n- list the commands",
        "在 CLAUDE.md 里添加：\n- 项目的主要功能\n- 使用说明\n- 用户手册链接",
        "npm ERR! could not resolve\nAlways use --legacy-peer-deps to install packages",
    ],
)
def test_a_request_in_the_words_of_a_rule_is_not_lasting(prompt):
    assert "lasting" not in kinds_in(prompt)


@pytest.mark.parametrize(
    ("prompt", "rule"),
    [
        ("Add these to AGENTS.md:\n- an overview\n- use tabs in Go files", "Use tabs in Go files"),
        ("在 CLAUDE.md 里添加：\n- 项目简介\n- 不要改生成的文件", "不要改生成的文件"),
        ("In tests/:\n- never mock the database", "In tests/: Never mock the database"),
        ("Go files:\n- always use tabs", "Go files: Always use tabs"),
        ("## Frontend\n- always use tabs", "Frontend: Always use tabs"),
        ("**Only in tests:**\n- always use mocks", "Only in tests: Always use mocks"),
        ("From now on:\n- In tests:\n  - use mocks", "In tests: Use mocks"),
        ("When you release, from now on:\n- tag the commit", "When you release, from now on: Tag the commit"),
        ("前端：\n- 永远不要用 var 变量", "前端： 永远不要用 var 变量"),
        ("A few things:\n- always use tabs", "Always use tabs"),
        ("From now on:\n- use ruff\n\n## Todo\n- delete the old lockfile", "Use ruff"),
        ("Never do these:\n- Use npm. Use pnpm instead.", "Never use npm."),
        ("Remember the following:\n- always write docstrings", "Always write docstrings"),
        ("Always use mocks. But only in unit tests.", "Always use mocks. But only in unit tests."),
    ],
)
def test_a_rule_is_read_with_its_heading_and_its_exception(prompt, rule):
    assert statements_in(prompt) == [RuleStatement(rule, "lasting")]


def test_the_likeliest_sentence_of_no_known_form_is_doubtful():
    (statement,) = statements_in("The page is blank. Also make sure that you update the changelog every time, please.")
    assert (statement.kind, "changelog" in statement.text) == ("doubtful", True)


def test_a_limit_in_a_long_task_is_no_correction():
    assert statements_in("Add an export of the invoices, with one line for each. " * 8 + "Do not commit.") == []


def test_a_long_prompt_is_a_task_unless_it_is_mostly_rules():
    steps = "".join(f"Handle case {number}. " for number in range(15))
    rules = "".join(f"Never use tool{number}. " for number in range(15))
    assert kinds_in(f"{steps}Never write two files.") == []
    assert kinds_in(rules) == ["lasting"] * 15


def test_a_rule_for_every_project_is_global():
    rules = ["In all my projects, never commit to main.", "所有项目都用 pnpm", "Never commit to main."]
    assert list(map(is_global, rules)) == [True, True, False]


@pytest.mark.parametrize("words", ["never mind the rule about tabs", "we use uv now"])
def test_a_reversal_is_not_temporary(words):
    assert not cues.TEMPORARY.search(words)


@pytest.mark.parametrize(
    "rule",
    [
        "Always put price helpers in money.py.",
        "Never log a user's email address.",
        "Two spaces and trailing commas, that's our style",
        "Dates are always stored as text in this codebase.",
        "Use relative links throughout the repo.",
        "不要用全局变量，这是团队规范",
        "合并前必须通过全部测试",
    ],
)
def test_a_convention_or_a_plain_rule_is_lasting(rule):
    assert [statement.kind for statement in statements_in(rule)] == ["lasting"]


def test_a_plain_rule_about_the_product_is_none_among_the_requirements_of_a_task():
    task = "Build an export of all orders as CSV, with one line for each item and the totals at the end. " * 2
    assert "lasting" not in [one.kind for one in statements_in(f"{task}Always include the customer's name.")]
