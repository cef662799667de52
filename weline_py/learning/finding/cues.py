"""The turns of phrase by which a lasting rule differs from a request, in English and in Chinese.

Each is a feature of `likelihood`, and is matched against one sentence, in lower case and with its quotations masked.
After a change here, `benchmarks/fit_rules.py` fits their weights anew.
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    # Without ASCII, there would be no word boundary between 用 and `npm`.
    return re.compile("|".join(patterns), re.ASCII)


_CLAUSE = (
    r"(?:^|[,;:—]\s*| - )(?:(?:no|nope|please|pls|and|but|also|so|just|then|ok|okay|btw|again|remember to)\b[ ,]*)*"
)
_CLAUSE_ZH = r"(?:^|[，,；;：: ])(?:请|麻烦|另外|还有|而且|但是?|那)?"
_VERB = (
    "(?:use|run|write|put|keep|add|prefer|ask|call|name|wrap|follow|update|check|include|import|go|do|make|store|pass"
    "|return|log|test|commit|push|edit|touch|modify|mock|squash|rebase|pin|prefix|handle|validate|format|create|open"
    "|define|declare|throw|raise|catch|swallow|hard-?code|delete|remove|skip|disable|merge|force|leave|set|reply"
    r"|answer)"
)
_MODAL = r"(?:must|should|shall|ha(?:ve|s) to|needs?|requires?|gets?|go(?:es)?|belongs?|lives?|stays?|uses?|takes?)"

TEMPORARY = _any(
    r"\b(?:for now|for the moment|for the time being|right now|at the moment|this time|this once|today|tonight|tomorrow"
    r"|this (?:week|morning|afternoon|sprint)|temporar\w+|yet|until|till|while (?:i|we)\b|meantime|one-off|never ?mind"
    r"|(?:for|in|on|during) this (?:one|task|pr|run|session|change|commit|branch|step|ticket|demo|fix|round|script))\b",
    "暂时|暂且|临时(?!文件|目录|变量|表)|这次|本次|这一次|这回|今天|今晚|明天|这周|目前先|先别|先不|先用|先把|先跳|别急|算了|眼下|等我|一会",
)
QUESTION = _any(
    r"\?$",
    r"^(?:why|how|what|where|which|is|are|does|did|should|would|do (?:we|you|i)|can we)\b",
    r"？$|[吗呢么][。!！]?$|是不是|要不要|该不该|为什么|为啥|有没有",
)
# It says outright that it is meant to last.
LASTING = _any(
    r"\b(?:from (?:now|here) on|going forward|moving forward|in (?:the )?future|for (?:the )?future|future reference"
    r"|henceforth|next time|as a (?:general )?rule|rule of thumb|(?:house|team|project|hard|standing|general|ground"
    r"|new) rule"
    r"|(?:our|the|team|project) (?:rule|convention|policy|standard|style) (?:here )?is|by convention|for the last time"
    r"|ever again|no exceptions|under no circumstances|keep in mind|bear in mind|for the record|how many times)\b",
    r"^(?:rule|convention|policy|reminder)\s*:|\bremember(?: that|:|,)",
    _CLAUSE_ZH + r"(?:我们|咱们|你|记得|但)?(?:以后|已后|今后|往后|从今|从现在|下次|之后都|后续都|后面都|以后都)",
    "以后(?:都|一律|不要|别|不许|统一)|记住|记一下|记下|牢记|切记|多少遍|多少次|说过了?[，,]|再说一[遍次]|规矩|原则上|(?:规范|约定|规定|惯例)(?:是|[：:，,])",
    "长期(?:注意|有效|遵守)|硬性(?:要求|规定)|铁律|红线|(?:是|作为)(?:我们|团队|项目)的?(?:规范|约定|规定|习惯|要求|惯例)",
    r"\b(?:stay|keep it) that way|\bmake (?:that|it|this) (?:the default|a habit|a rule)|\bthat's (?:a|the"
    r"|our) (?:rule|convention)",
)
# A sentence of its own that says so of the one before.
EMPHASIS = _any(
    r"^(?:every time|always|ever|no exceptions|remember (?:that|this|it)|记住了?|切记|以后都这样|每次都要)\W*$"
)
# It speaks of the project or of its people.
PROJECT_WIDE = _any(
    r"\b(?:this|our|the whole) (?:repo|repository|project|code ?base|monorepo|team|org)\b|\b(?:around here|anywhere"
    r"|everywhere)\b",
    r"\b(?:throughout|across) the (?:repo|project|code)|\b(?:project|repo)-wide|\bthis (?:library|package)\b|^our \w+",
    "(?:这个|本|整个|我们的?|咱们的?|该)(?:项目|仓库|代码库|工程|团队|组)|项目[里中]|仓库[里中]|咱们?这边|我们这[边里儿]|全项目|这个库|^我们的",
)
PRACTICE = _any(
    r"\b(?:uses?|follows?|targets?|ships?|requires?|(?:is|are) (?:\w+ed|built|written) (?:with|in|by)"
    r"|go(?:es)? through)\b",
    "用的是|采用|[^不调没作]用|保持|都是|遵循",
)
HABIT = _any(
    r"\bwe(?: always| never| only| don't| do not| no longer|'re not allowed to) (?!know|need|have|want|see|get"
    r"|understand)\w+",
    r"\bwe (?:use|prefer|follow|keep|write|put|avoid|name|squash|rebase|pin|indent|store|target|stick"
    r"|standardi[sz]ed?|call (?:them|it|these)|spell|ship|wrap)\b",
    r"\bi (?:prefer|always want|never want|hate|dislike|(?:don't|do not) (?:like|ever want))\b(?! (?:the|this|that|it"
    r"|how)\b)",
    r"\b(?:is|are) (?:banned|forbidden|prohibited|not allowed|off[- ]limits|mandatory|append-only)\b",
    "(?:我们|咱们)[^，。]{0,14}(?:都是|都用|都要|都得|只用|不用|从不|不写|不做|不允许|一直|一向|用的是|统一|习惯)|我(?:个人)?(?:习惯|偏好|讨厌|一向)",
)
# An order with no end.
ABSOLUTE = _any(
    _CLAUSE
    + r"(?:you (?:should |must )?)?(?:al+ways|never|don't ever|do not ever) (?:ever )?(?!mind|seen|been|had|got|was)"
    r"(?!\w*(?:[^su]s|[^e]ed|ing)\b)\w+",
    r"\b(?:must|should|shall) (?:always|never)\b|\bmust not be\b.*\b(?:by hand|manually|directly)",
    _CLAUSE + rf"(?:whenever|every time|each time|any ?time) (?:you|we)\b|{_VERB}\b.*\b(?:whenever you|(?:before"
    rf"|after) (?:every|each|any))\b",
    r"^(?:before|after) (?:every|each|any)\b|\b(?:don't|do not) \w+ (?!the |this |that |it )\S+ (?:by hand|manually"
    r"|directly)",
    "一律|一概|禁止|严禁|不准|不许|不得(?!不)|永远(?:不要|不能|别|不许|都要|用)|任何时候|任何情况|绝对?(?:不要|不能|不可|别)|千万(?:不要|别|不能)",
    "统一(?:用|使用|走|放|按|写|由|采用|通过|叫)|都按|每次[^，。]{1,10}[前后]|每次[^，。]*(?:都要|都得|都跑|都先|必须|记得|先跑|要先)|只要[^，。]*就(?:得|要|必须)|凡是",
)
# An order that lasts only if it is about a whole kind of thing.
ORDER = _any(
    _CLAUSE
    + rf"(?:(?:don't|dont|do not|stop|quit|avoid|prefer|stick (?:to|with)|only {_VERB}|no more)\b(?! (?:worry|bother"
    rf"|know|think|understand|forget|see|care))"
    r"|no (?!idea|need|luck|change|problem|worries|thanks|errors?\b|it\b|that|i\b)\w+)",
    r"\b(?:must|should|shoud|ha(?:ve|s) to|belongs? (?:in|to|under))\b|\bkeep \w+(?: \w+)? (?:out of|under|in"
    r"|next to)\b",
    "不要|别(?:用|再|在|写|把|加|直接|随便|往|动|改|提交|乱)|不能|不可以|不允许|必须|只能|只用|只准|务必|都要|都得|都用|都走|都放|全部用|要先|得先|先问|尽量|优先用",
    "(?:全部|全都|都)(?:从|走|放|提到|写在|通过|按|带|加上)|要保持|避免|不(?:写|加|做|引入|提交)",
    r"^(?:when|if|before|after) (?:you )?\w+ (?:a|an|any|new)\b[^,]*, (?:always |also )?\w+|^(?:use"
    r"|prefer) \S+(?: \S+)? for \w+s\b",
)
STATEMENT = _any(
    rf"^(?:\w+ )?(?:all|every|each|any|new)\b.* {_MODAL}\b",
    r"^(?:(?!the |this |that |my |it |i |you |users )[\w/.-]+ ){0,2}[a-z]+[^s ]s (?:always |only |never )?(?:go"
    r"|belong|live|stay|get|follow|use|start with|end with)\b",
    r"^(?!the |this |that |my |it |users )\w+(?: \w+)?[^s ]s\b.* never (?!\w*(?:s|ed)\b)\w+",
    r"\b(?:is|are) always (?:stored|written|named|kept|done|in)\b",
    "(?:所有|全部|任何|每个|新)[^，。]{1,16}(?:都要|都得|必须|都用|全部用|都放|都走|都不)",
)
CHOICE = _any(
    rf"{_CLAUSE}(?:use|prefer) .+(?:\bnot\b|\bnever\b|instead of|rather than|\bover\b|don't use)|^\w+,? not \w+",
    r"用.+(?:不要|别|不|而不是|而非)用?|(?:不要|别)用.+用",
)
USE_HERE = _any(rf"{_CLAUSE}use \S+ here\b", "这里用|这边用")
CORRECTION = _any(
    r"^(?:no|nope|wrong|not like that|stop|ugh|argh)\b[,.!: ]|\b(?:that's|that is|this is) (?:wrong|not how)"
    r"|\bi (?:already )?(?:told you|said)\b",
    r"\b(?:why (?:is there|did you|are you)|you)\b.*\bagain\b|\byou keep\b",
    "^(?:不对|不是这样|错了|不行|不[，,])|怎么又|你又|又用|说过|别再|不要再",
)
# It points at one thing, or reports what a program does.
PARTICULAR = _any(
    r"\b(?:this|that|these|those)\b(?! (?:repo|repository|project|code ?base|monorepo|team|going|way|style|is how|you"
    r"|we)\b)",
    r"^(?:the|my|it|users?)\b|\b(?:it|them|there)\b[.!]?$|\bport \d",
    _CLAUSE + r"(?:don't|dont|do not|stop|avoid) (?:\w+ )?(?:the|my|it|anything|now)\b",
    "这个(?!项目|仓库|代码库|工程|库)|那个|这[里段行张条页份两几些块]|那[里段行张些]|刚才|上面|按钮|弹窗|页面|[\u4e00-\u9fff]页的|点击|用户",
)
REQUEST = _any(
    _CLAUSE
    + r"(?:can you |could you )?(?:add|fix|create|implement|build|write|make|change|rename|remove|delete|replace|move"
    r"|find"
    r"|refactor|update|show|tell|explain|investigate|figure|look|check|convert|migrate|switch|give|list|search|debug) "
    r"(?:a|an|the|this|that|it|me|out|why|all|every|them|some|into|sure)\b",
    "帮我|加个|加一个|写个|写一个|做个|做一个|实现|修一下|修复|查一?[下查]|看一?[下看]|排查|改一下|改成|换成|把.+(?:改|换|删|加|移)",
)
SYMPTOM = _any(
    r"\b(?:fails?|failing|crash\w*|hangs?|broken|times? out|returns? (?:null|\d+)|bug where|but it|doesn't|isn't"
    r"|won't)\b",
    "总是|老是|报错|失败|崩溃|白屏|超时|卡住|卡死|打不开|没反应|不生效|被禁止|显示|提示|不能(?:正常|登录|打开|保存|点|启动)|用不了",
)
# The things that rules are about, as against the features that tasks are about.
CRAFT = _any(
    r"\b(?:commit|branch|merge|rebase|push|pr|prs|pull request|changelog|dependenc|librar|packag|import|export|test"
    r"|mock|lint"
    r"|format|indent|tab|semicolon|quote|comment|docstring|type|annotation|naming|variable|function|method|class"
    r"|component"
    r"|controller|handler|migration|sql|quer|log|print|exception|secret|env|generated|vendor|inline|magic|global"
    r"|hard-?cod"
    r"|unwrap|emoji|todo|timestamp|constant|enum|column|endpoint|camel|snake|css|hook|assert|reformat|lockfile|barrel"
    r"|module|service|error|config|docs|style|schema|cast|arrow|async|promise|operator|statement|abbreviat|code\b)\w*"
    r"|\b(?:any|var|main|master|npm|pnpm|yarn|pip|uv)\b",
    "提交|分支|合并|依赖|第三方|导入|导出|测试|单测|格式化|缩进|分号|注释|类型|命名|变量|函数|方法|组件|迁移|日志|异常|密钥|生成|硬编码|魔法|全局|常量|枚举|字段|表名|样式|代码|配置|文档|数据库"
    r"|建表|状态管理|服务之间|模块|循环|写死|目录|前缀|注解|工具类|事务|发版|类名",
)
