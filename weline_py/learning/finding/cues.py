"""Words that say how long a wish holds and what it is about, in English and in Chinese.

Each pattern is matched against one sentence, in lower case and with its quotations masked.
"""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    # Without ASCII, there would be no word boundary between 用 and `npm`.
    return re.compile("|".join(patterns), re.ASCII)


# "Never commit until I say so" holds each time anew. "Don't touch the backend until I say so" holds once.
UNTIL_EACH_TIME = any_of(
    r"(?P<rule>\b(?:never|always|commit|push|merge|deploy)\b.{0,60}?) (?:untill?|till)"
    r" (?:i (?:\w+ly )?(?:ask|say|tell|approve|confirm)|(?:\w+ ){1,3}pass(?:es)?\b)"
)
# It holds for this task only.
TEMPORARY = any_of(
    r"\b(?:for now|for the moment|for the time being|right now|at the moment|this time|this once|today|tonight"
    r"|tomorrow|this (?:week|morning|afternoon|sprint)|temporar(?:y|ily)(?! (?:files?|scripts?))|yet|meantime|one-off"
    r"|(?:untill?|till)(?! further notice)|while (?:i|we))\b",
    r"\b(?:for|in|on|during|of) this (?:one|task|pr|run|session|chat|conversation|change|commit|branch|step|ticket"
    r"|demo|fix|round|script|case|phase|test)\b",
    "暂时|暂且|临时(?!文件|目录|变量|表|脚本)|这次|本次|本轮|这一次|这回|今天|今晚|明天|这周|目前先|先别|先不|先用|先把|先跳|别急|算了|眼下|一会",
)
# "From now on", but not "keep moving forward".
FROM_NOW_ON = (
    r"(?<!keep )(?<!when )(?<!going )(?<!before )(?<!continue )(?<! is )"
    r"\b(?:from (?:now|here|this point) (?:on(?: out)?|onwards?|forward)|(?:going|moving) forwards?(?! with)"
    r"|henceforth|as a (?:general )?rule(?! of))\b"
)
# It counts only at the start of a clause: after a verb, 以后 means "after".
FROM_NOW_ON_ZH = r"(?:以后|今后|往后|从今以后|从今往后|从现在(?:开始|起))"
# It says outright that it is meant to last.
LASTING = any_of(
    FROM_NOW_ON,
    r"\b(?:in (?:the )?future|for future reference|next time|ever again|no exceptions|(?:keep|bear) in mind)\b",
    r"\bremember(?: that|:|,)",
    rf"(?:^|[，,；;：: ])(?:请|我们|咱们|你|记得|但)?{FROM_NOW_ON_ZH}|记住|牢记|切记|每次",
)

# Tools of which a project picks one.
TOOL = (
    r"\b(?:p?npm|npx|yarn|bunx?|deno|nvm|node|pip3?|pipx|uvx?|poetry|pipenv|conda|pixi|venv|virtualenv|python3?|cargo"
    r"|maven|mvn|gradle|composer|dotnet|nix|brew|docker|podman|makefile|cmake|git|gh|jj|rg|ripgrep|grep|sed|curl"
    r"|bash|zsh|powershell|pwsh|cmd|wsl|sudo|pytest|unittest|tox|jest|vitest|mocha|playwright|cypress|ruff|black|mypy"
    r"|pyright|eslint|biome|prettier|tsc|typescript|javascript|webpack|vite|tailwind(?:css)?|shadcn|axios|lodash|zod"
    r"|pydantic|prisma|drizzle|postgres(?:ql)?|mysql|sqlite|loguru|pathlib|mcp|context7"
    r"|react|vue|svelte|angular|next\.?js|laravel|django|fastapi|flask|supabase)\b"
)
# What rules are about: the agent's way of working, and the way code is written.
CRAFT = any_of(
    TOOL,
    r"\b(?:commit|branch|rebas|squash|changelog|readme|dependenc|librar|lint|indent|semicolon|docstring|annotation"
    r"|naming|migration|hard[- ]?cod|convention|refactor|document|deploy|reformat|lockfile|abbreviat|subagent)",
    r"\b(?:push|pr|pull request|main|master|ci|test|testing|mock|build|package|import|export|tab|space|quote|comment"
    r"|type|typing|variable|function|method|class|classe|component|module|controller|interface|enum|constant|sql|print"
    r"|logger|logging|exception|secret|key|token|credential|env|environment|generated|vendor|inline|emoji|todo|css|async|await"
    r"|doc|spec|specification|schema|config|code|coding|codebase|repo|file|folder|directory|directorie|command"
    r"|terminal|server|production|prod|fallback|workaround|camelcase|snake_case|utc|english|chinese|best practice)s?\b",
    r"\.md\b|\bconsole\.log\b|\bline (?:length|ending)|\blines (?:under|below|shorter|longer)\b",
    "提交|分支|合并|推送|依赖|第三方|导入|测试|单测|格式化|缩进|分号|引号|注释|类型|命名|变量|函数|组件|迁移|日志|异常|密钥|生成的|硬编码|写死"
    "|常量|枚举|字段|表名|代码|配置|文档|文件|数据库|存储|模块|目录|注解|事务|脚本|命令|终端|环境|编译|构建|部署|重启|框架|规范|中文|英文|回复|回答",
)
# What tasks are about: the screens and the behaviour of the product.
SCREEN = any_of(
    r"\b(?:button|page|screen|modal|dialog|pop-?up|menu|sidebar|header|footer|card|icon|image|chart|graph|dropdown"
    r"|tooltip|panel|row)s?\b",
    r"\b(?:click|display|show(?! me)|visible|appear|scroll|render|hover|animat|redirect|logged in|\d+ ?px)",
    "按钮|弹窗|弹出|页面|界面|首页|菜单|图标|点击|显示|展示|跳转|滚动|刷新|画面",
)
PRODUCT = any_of(
    SCREEN.pattern,
    r"\b(?:user|customer|player|visitor|bot|game|price|email)s?\b",
    "用户|玩家|客户|订单|登录|游戏",
)
# It reports a fault.
SYMPTOM = any_of(
    r"\b(?:fails|failed|failing|crashe[sd]|hangs|broken|is (?:wrong|slow)|not working"
    r"|(?:doesn'?t|didn'?t|does not) work|i get|i got)\b",
    "老是|都会|还是会|就会|报错|崩溃|白屏|卡住|卡死|打不开|没反应|不生效|被禁止|用不了|都不行|都失败|提示错误",
)
QUESTION = any_of(
    r"[?？][!！)\"]{0,3}$|[吗呢么][。!！]?$",
    r"^(?:why|how|what|where(?! possible)|which|who|is|are|does|did|should|do (?:we|you|i)|can (?:we|i))\b",
    r"^(?:will|would) (?:it|this|that|they)\b",
    "是不是|要不要|该不该|能不能|是否|为什么|为啥|有没有|怎么|如何",
)
# Other sentences with a question mark may be polite orders.
PLAIN_QUESTION = any_of(
    r"^(?:why|how|what|where|which|who|is|are|does|did|should|do (?:we|you|i))\b.*\?$",
    r"^(?:can|could) you (?:explain|tell|see|check (?:if|whether))\b",
    r"^(?:can|could) you (?!always|never)\w+ (?:me )?(?:why|whether|what|how|which|where)\b",
    "^(?:为什么|为啥)",
)
SARCASM = any_of(
    r"^(?:oh,? (?:great|sure|yeah|good|nice|perfect|wonderful)|yeah,? (?:right|sure)"
    r"|sure,? (?:just|because|why not))\b",
    r"\bwhy don'?t you\W{0,3}$|\bwhat could (?:possibly )?go wrong|\s/s\W{0,3}$",
    r"\b(?:just kidding|jk|lol|lmao)\b|[🙄😂🙃]",
    r"\balways (?:break|ruin|forget|ignore|mess|screw)\b|\bnever (?:bother|listen)\b",
    "呵呵|真有你的|你可真行|开玩笑",
)
