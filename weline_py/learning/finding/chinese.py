"""The ways in which people word a rule in Chinese. Patterns see a sentence in lower case, its quotations masked."""

from weline_py.learning.finding.cues import FROM_NOW_ON_ZH, TOOL
from weline_py.learning.finding.forms import form

# The start of a clause. A space after a Latin word starts none: "装了 docker 以后" means "after".
_CLAUSE = (
    r"(?:^|[，,；;：:（(] ?|(?<=[\u4e00-\u9fff]) )"
    r"(?:请你?|麻烦|另外|还有|而且|并且|然后|但是?|那么?|注意|记得|我?希望你?){0,2}"
)
_END = r"[。！!.]*$"
_WE = r"(?:你|我们|咱们)?"
_ORDER = r"(?:都|所有|每次|一律|统一|不要|不用|不准|不许|不能|不再|别|禁止|必须|务必|记得|请)"
# "Later we may need it" is a plan for the product.
_NO_PLAN = r"(?!.{0,30}(?:可能|也许|再说|考虑|打算|扩展|拓展|方便|还会|还要|会有|用到|再(?:做|加|改|优化|实现)))"
# "Every time I have to do it again" is a complaint.
_NO_COMPLAINT = (
    r"(?!.{0,40}(?:手动|麻烦|太慢|很慢|很久|我都|都(?:会|是|没|有|不|在|出)|都(?:要|得|需要)(?:重新|重启|等)))"
)
_REMEMBER = r"(?:你?(?:要|一定要?|给我)?记住(?!密码|了|用户|上次|以下|下面)|切记|牢记|谨记|记一下(?=[，,：:]))"
# What an agent does again and again.
_STEP = r"(?:修改|改动|改完|改代码|写完|写代码|做完|完成|测试|提交|推送|回答|回复|开发|更新代码|生成代码|commit|push)"
_MEMORY = r"(?:(?:claude|agents?|gemini)\.md|(?:全局|项目|你的|cursor) ?(?:规则|rules?|记忆|memory))"
_PROJECT = r"(?:(?:这个|本|整个|我们的?|咱们的?)(?:项目|仓库|代码库|工程|团队)[里中]?|我们|咱们)"
_USES = r"(?:都|只|统一|一直|是|不)?(?:用|使用|采用)(?:的是)? ?"
_LANGUAGE = r"(?:简体|繁体)?(?:中文|英文|汉语|英语)"
_TALK = r"(?:回答|回复|交流|对话|沟通|交互)"
_DO_NOT = r"(?:不要|别|禁止|不许|不准)"

# Words before a rule that are no part of it.
OPENERS = (
    r"(?:不对|不是|不|错了|不行|好的?|另外|还有|对了|注意|麻烦记一下|说了多少[遍次]了)[，,：:！!\s]",
    r"(?:[记記]住|切[记記]|牢[记記])[，,：:！!]?|[请請](?!求)",
)

_ASKS_TO_RECORD = form(
    # 写入 AGENTS.md：不要新建文件
    rf"(?:写|加|添加|记|记录|存|保存)[入到进在] ?(?:{_MEMORY}|规则|记忆)(?:文件)?[里中]?面?[：:] ?(?P<rule>.{{4}})",
    # 在 CLAUDE.md 里加上：提交前先跑测试
    rf"{_MEMORY} ?[里中]面?(?:加上|加入|写上|写入|记上|添加|加一条)[，,：:] ?(?P<rule>.{{4}})",
    # 更新 CLAUDE.md，所有路径都用绝对路径
    rf"(?:修改|更新|[写加][入到进]) ?{_MEMORY}[里中]?[，,：: ]+(?P<rule>.{{0,30}}(?:都|一律|必须|{_DO_NOT}))",
    about="anything",
    is_explicit=True,
)
_REMEMBER_THAT = form(
    # 记住：金额用整数存储
    rf"{_CLAUSE}{_REMEMBER}[：:] ?(?P<rule>.{{4}})",
    # 切记不要改生成的文件, but not 记住窗口的位置. In the middle of a request, it is a limit on that request.
    rf"^(?:.{{0,4}}[，,])?请?{_REMEMBER}[，,！!]? ?(?=.{{0,30}}(?:{_ORDER}|要|用|只|先))(?P<rule>[^，,。].{{3}})",
    # 不要生成总结文档，记住
    rf".{{5}}[，,]请?你?(?:记住了?|切记){_END}",
    # 新增一条规则，不确定就先问
    r"(?:新增|添加|增加|加)一条(?:内置|全局|项目)?的?(?:规则|准则|规范|记忆)[，,：:] ?(?P<rule>.{4})",
    about="not the product",
    is_explicit=True,
)
_FROM_NOW_ON = form(
    # 以后都用 pnpm
    rf"{_CLAUSE}(?P<rule>{_WE}{FROM_NOW_ON_ZH}{_NO_PLAN}(?:.{{0,30}}?{_ORDER}|你?(?:用|使用|直接|只|先)))",
    about="not the product",
    is_explicit=True,
)
_ALWAYS = form(
    # 后续的代码都要加注释
    rf"{_CLAUSE}(?P<rule>{_WE}(?:后续|之后|后面|接下来){_NO_PLAN}[^，,]{{0,15}}(?:都(?:要|用|使用|以|必须)|一律))",
    rf"{_CLAUSE}(?P<rule>下次你?(?:不要|别|记得))",
    # 永远不要提交到 main
    r"^[^，,]{0,6}一律(?!改|删|换|替换)|永远(?:不要|不能|别|不许|都要|用|使用)|任何(?:时候|情况下?)都|始终(?:使用|用|以)|严禁|(?:绝对|严格)禁止",
    # 所有回复都用中文
    rf"所有的?(?:{_TALK}|注释|文档|提交信息)都?(?:必须|要)?(?:用|使用|以){_LANGUAGE}",
    # 说了多少遍了，别用 var
    r"(?:说|讲|强调)[了过]{1,2}(?:多少|很多|好几)[遍次]了?[，,！!](?P<rule>.{3})",
    # 除非我要求，不要新建文件
    rf"{_DO_NOT}.{{2,30}}除非我|(?:除非我|没有我的|未经我).{{2,20}}{_DO_NOT}",
    about="the craft",
)
_AT_EVERY_STEP = form(
    # 每次改完都要跑测试
    # 我希望你每次输出都给出表格
    rf"我(?:希望|需要)(?P<rule>你每一?次{_NO_COMPLAINT}[^，,]{{0,10}}都)",
    rf"{_CLAUSE}(?P<rule>你?每一?次{_NO_COMPLAINT}[^，,]{{0,6}}{_STEP}.{{0,15}}(?:都|必须|记得|务必|请|先|帮我))",
    # 这个仓库里有任何改动，请提交
    r"^在?(?:这个|本)(?:仓库|项目)[内里中].{0,8}(?:任何(?:改动|修改|变更|变动|更改)|每次).{1,15}(?:请|都要|必须)",
    about="the craft",
)
_IN_THIS_PROJECT = form(
    # 这个项目用 pnpm, but not 我们用 react 做一个计算器
    rf"{_CLAUSE}(?P<rule>{_PROJECT}{_USES}(?:{TOOL}(?! ?来?[做写实开])"
    r"|[a-z][^，,]{1,30}(?:框架|库|管理|[，,]不要?用)))",
    about="not the product",
)
_A_CONVENTION = form(
    # 别写魔法数字，这是团队规范
    rf".{{5}}[，,]这是(?:我们|咱们|团队|项目|公司){{1,2}}的?(?:规范|约定|规定|规矩|惯例|硬性要求){_END}",
    # 咱们的规矩是修 bug 要带测试
    r"(?:我们|咱们|团队)的?(?:规矩|约定|惯例)是[：:，,]? ?(?P<rule>.{4})",
    # 缩进两个空格，全项目都这样
    rf".{{4}}[，,](?:全项目|整个项目|以后|后面|往后)都(?:这样|这么|按这个)[写来做]?{_END}",
    # 我们项目里 catch 到异常必须打日志
    rf"{_CLAUSE}(?P<rule>(?:这个|本|我们的?|咱们的?)(?:项目|仓库|代码库)[里中] ?"
    rf"[^，,]{{0,20}}(?:必须|都要|一律|禁止|不允许))",
    # 有一点长期注意：PR 都提到 develop
    r"长期(?:注意|遵守)一?下?[：:] ?(?P<rule>.{4})",
    about="not the screen",
)
_A_PLAIN_RULE = form(
    # 业务逻辑一律放 service 层, as a message of its own.
    rf"{_CLAUSE}(?:另外)?{_REMEMBER}[，,] ?(?P<rule>[^，,]{{0,12}}(?:一律|必须|都要|不要|禁止))",
    rf"{_CLAUSE}(?P<rule>[^，,]{{0,8}}一律[用放走写存按])",
    # 提交前必须通过测试
    rf"^(?:每次)?(?:{_STEP}|发版|合并|上线)之?前(?:都|必须|一定|务必)",
    # 说了多少遍了，别用 var
    rf"(?:多少|很多|好几)[遍次]了?[，,！!](?P<rule>{_DO_NOT}.{{2}})",
    about="not the screen",
    needs_short_prompt=True,
)
_CORRECTION = form(
    # 请用中文回答
    rf"{_CLAUSE}(?P<rule>(?:首先|全程|都)?(?:用|使用)?{_LANGUAGE}(?:[和跟与]我|进行|来)?{_TALK}我?{_END}|说中文{_END})",
    # 不要自动提交
    rf"{_CLAUSE}(?P<rule>{_DO_NOT}再?(?:自动|自己|擅自|帮我)(?:提交|推送|启动|运行|部署|编译|构建))",
    # 用 uv，不要用 pip
    rf"{_CLAUSE}(?P<rule>{_DO_NOT}再?使?用 ?{TOOL}|使?用 ?{TOOL}.{{0,12}}(?:不要|别|而不是|代替))",
    about="not the product",
    kind="correction",
)
_RULE_OR_REQUIREMENT = form(
    # 禁止 and 统一用 are as common in the requirements of a task.
    rf"{_CLAUSE}(?:禁止|不准|不许|不要再|别再)|统一使?用|你应该使?用",
    about="the craft",
    kind="doubtful",
)

FORMS = (
    _ASKS_TO_RECORD,
    _REMEMBER_THAT,
    _FROM_NOW_ON,
    _ALWAYS,
    _AT_EVERY_STEP,
    _IN_THIS_PROJECT,
    _A_CONVENTION,
    _A_PLAIN_RULE,
    _CORRECTION,
    _RULE_OR_REQUIREMENT,
)
