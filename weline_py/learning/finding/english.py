"""The ways in which people word a rule in English. Patterns see a sentence in lower case, its quotations masked."""

from weline_py.learning.finding.cues import FROM_NOW_ON, TOOL
from weline_py.learning.finding.forms import form

# Only an agent is told to do these.
_AGENT_VERB = (
    r"(?:(?:auto[- ]?)?commit|force[- ]?push|rebase|squash|lint|hard[- ]?code|mock|follow|apologi[sz]e"
    r"|(?:ask|tell|give|show|check with) me|let me know)\b"
)
# These are seldom about the product.
_WORK_VERB = (
    r"(?:push|deploy|test|rebuild|verify|confirm|(?:re|double)[- ]?check|ask|consult|explain|reply|respond|answer"
    r"|speak|talk|assume|guess|research|document|refer to|review)\b"
)
# These are as often about the product.
_OTHER_VERB = (
    r"(?:use|run|write|put|keep|add|prefer|call|name|wrap|update|check|include|import|go|do|make|store|pass|return|log"
    r"|edit|touch|modify|change|pin|prefix|handle|validate|format|create|open|define|declare|throw|raise|catch|delete"
    r"|remove|skip|disable|merge|leave|set|start|restart|stop|kill|build|install|activate|enable|read|look|search|save"
    r"|place|provide|give|try|fix|avoid|stick|target|indent|ensure|be|work|apply|generate|mention|maintain|treat|bump"
    r"|output|execute|implement|take|rely|clean|plan|think|switch|overwrite|reuse|remember|let|focus|list|split)\b"
)
_VERB = rf"(?:{_AGENT_VERB}|{_WORK_VERB}|{_OTHER_VERB})"
_DO_NOT = r"(?:don'?t|do not)"
_REMEMBER = r"(?:remem?e?ber)"
_ALWAYS = rf"(?:al+wa?ys|never(?:,? ever)?|{_DO_NOT} ever)"
# The "no" of "no auto commit" is no filler: without it the rule says the opposite.
_NO = rf"no(?=,| (?:{_DO_NOT}|use|always|never|we|you|i|please)\b)"
_FILLER = (
    rf"(?:(?:{_NO}|actually|nope|ok|okay|yes|and|but|also|so|just|then|please|pls|btw|again|now)\b[ ,]{{1,3}}){{0,4}}"
)
# The start of a sentence, perhaps after a slash command or an attached file.
_START = rf"^(?:[/@]\S{{1,80}} +)?{_FILLER}"
# The start of a clause. People often leave out the comma before a conjunction.
_CLAUSE = rf"(?:{_START}|(?:[,;:—(] ?| - | (?=(?:and|but|also|please)\b)){_FILLER})"
# What may stand before the verb of an order.
_YOU_MUST = (
    r"(?:(?:you|u) (?:should|must|shall|will|need to|have to|are to) |we (?:should|must|shall|need to|have to) "
    r"|i(?: want| need| would like|'d like| expect) (?:you|claude|codex|cursor|the agent) to "
    r"|let'?s |(?:can|could) you |it(?:'?s| is) (?:very )?important (?:to|that you) "
    rf"|(?:make sure|be sure|{_REMEMBER}) (?:to|you|that you|we) )?(?:please |just )?"
)
_ORDER = rf"{_YOU_MUST}(?:(?:{_ALWAYS}|{_DO_NOT}|only|not) \w|{_VERB}|no (?!need|idea|worries)\w)"
_PROJECT = r"(?:this|our|the whole|the entire) (?:repo|repository|project|code ?base|monorepo|workspace|team)\b"
_WE_USE = rf"(?:we (?:always |only |never |{_DO_NOT} |no longer )?(?:use|prefer|follow)|{_PROJECT} (?:only )?uses)\b"
_WE_ARE_USING = r"we(?:'re| are) (?:not |only )?(?:using|working with)\b"
# An order or a habit, as against a remark on how things are at present.
_STANDARD = rf"(?:{_ORDER}|{_WE_USE}|{_WE_ARE_USING}|[^,]{{0,60}}\b(?:must|should|always|never)\b)"
_LATER = (
    r"(?:(?:in|for) (?:all |any )?future (?:sessions|chats|changes|edits|commits|tasks|work|responses|replies)"
    r"|in (?:the )?future|for (?:the future|future reference)|next time)"
)
_EACH_TIME = r"(?:when ?ever|every ?time|each time|any ?time)"
_FIND_TIME = r" (?:get|have|find) (?:an? |the |some )?(?:chance|time|moment|minute|sec)"
# But not "whenever you are ready".
_EACH_TIME_YOU = rf"{_EACH_TIME} you\b(?!(?:'re| are) (?:ready|done)| need| want| like| can|{_FIND_TIME})"
_EACH_STEP = (
    r"(?:before|after|with|at the end of) (?:every|each|any) (?:\w+ )?"
    r"(?:change|edit|commit|push|task|feature|response|reply|answer|session|pr|fix|modification)s?\b"
)
_UP_TO_DATE = r"(?:updated|up[- ]to[- ]date|in sync)"
# Where an agent keeps its standing instructions.
_MEMORY = (
    r"(?:(?:claude|agents?|gemini)\.md|\.?cursor[ /]?rules?|\.?mdc|(?:your|a|project|global) memory|(?<=add )to memory"
    r"|(?:claude|copilot|agent|project|global|your)[- ](?:instructions?|rules?))(?: file| folder)?"
)
_RECORD = rf"{_CLAUSE}{_YOU_MUST}(?:add|put|write|save|note|record|update|adjust)\b.{{0,50}}{_MEMORY}"
# What agents do unasked, session after session.
_CHORE = (
    r"(?:(?:auto[- ]?)?commit|push\b|deploy|mock|hard[- ]?cod|(?:edit|touch|modify) (?:the |my )?\.env"
    r"|(?:add|include)\w{0,3} (?:\w+ ){0,2}(?:signature|attribution|co-?author)|use emoji"
    r"|(?:run|start|restart|kill)\w{0,4} (?:\w+ ){0,2}(?:dev|server|build|migration))"
)
# To forbid these is to say "not yet".
_GO_AHEAD = r"(?:impl|proceed|continue|start|begin|move|code|do any|(?:write|change|edit) (?:any|the |code))"

_THROUGHOUT = rf"(?:(?:in|for|throughout|across) {_PROJECT}|throughout the (?:project|repo|code ?base))"
_IN_MIND = rf"(?:(?:keep|bear) in mind|{_REMEMBER})(?: that|,)?"
_NORM = r"(?:must|should (?:always|never)|ha(?:ve|s) to|(?:is|are) (?:always|never)|always|never|get \w+ed)\b"
_PARTICULAR = r"\b(?:the|this|that|these|those|my|it|them|any\w*|new|here|there|yet|now)\b"

# After these, "moving forward" means "next".
_NO_NEXT_STEP = (
    r"(?!(?:let'?s )?(?:implement|work on|start|continue|proceed|focus|go (?:to|with|ahead)|(?:add|build) an? ))"
)

# Words before a rule that are no part of it.
OPENERS = (
    r"(?:actually,? no|no|nope|wrong|yes|ok|okay|again|ugh|hey|oh|actually|note|important|remember|reminder"
    r"|for the last time|we(?:'ve| have)? switched|(?:as |like )?i (?:already |just )?(?:said|told you)) ?[,:;!—-]",
    rf"(?:{FROM_NOW_ON}|{_LATER}(?! you| i\b| we))[,:]?",
    rf"(?:also|and|but|so|please|pls|btw|meanwhile|(?:{_REMEMBER}|keep in mind) that)\b,?",
)

_ASKS_TO_RECORD = form(
    # "Add to CLAUDE.md: prefer small commits". A row of x is a masked quotation.
    rf"{_RECORD}(?:: | +(?=x{{12}}))(?P<rule>.{{8}})",
    # "Update your rules so you remember to run the linter".
    rf"{_RECORD} (?:to say|saying|that says|stating|to know that|that|so that|so) (?!it )"
    rf"(?:\w+ (?:knows?|{_REMEMBER}s?|{_DO_NOT} forget) to )?(?P<rule>{_STANDARD})",
    rf"{_RECORD} to (?P<rule>(?:{_ALWAYS}|not|only|use(?! the)|run|save|ask)\b)",
    # "Save in memory that the schema is in db/", but not "keep in memory the last ten rows".
    rf"{_CLAUSE}(?:{_REMEMBER} and )?(?:save|note|add) (?:in|to|into) (?:your |the )?memory"
    r"(?: that|:) (?P<rule>.{12})",
    rf"{_CLAUSE}(?:{_REMEMBER} and )?(?:save|note) (?:in|to) (?:your |the )?memory,? "
    rf"(?P<rule>(?:{_ALWAYS}|{_DO_NOT}|we) \w)",
    rf"{_CLAUSE}(?:add|save|make|create) a memory (?:that|to|:) ?(?P<rule>{_STANDARD})",
    # "Create a Cursor rule that makes you run the tests".
    rf"\b(?:add|create|make) a (?:new )?(?:cursor rule|rule (?:in|to) .{{0,20}}{_MEMORY}) (?:that|to) "
    rf"(?:(?:has|makes|tells) (?:you|(?:the )?agent) (?:to )?)?(?P<rule>{_ORDER})",
    about="anything",
    is_explicit=True,
)
_FROM_NOW_ON_ORDER = form(
    # "From now on, ask before you push".
    rf"(?:{FROM_NOW_ON})[,:]? {_NO_NEXT_STEP}(?P<rule>{_FILLER}{_ORDER})",
    about="anything",
    is_explicit=True,
)
_FROM_NOW_ON_ELSEWHERE = form(
    # "No commits from now on", but not "make a plan going forward".
    rf"{_CLAUSE}(?P<rule>{_ORDER}.{{0,200}}(?<!plan )(?<!that )(?<!so )(?:{FROM_NOW_ON}))",
    # "From now on all dates are in UTC".
    rf"{_CLAUSE}(?:{FROM_NOW_ON})[,:]? {_NO_NEXT_STEP}(?!it |what |how )(?P<rule>\w)",
    # "Next time, run the tests first", but not "in the future we will add a cache".
    rf"{_CLAUSE}(?P<rule>{_LATER}(?: you [^,]{{1,60}})?[,:]? {_FILLER}(?!we |let|add|make a){_ORDER})",
    about="not the product",
    is_explicit=True,
)
_NEXT_TIME = form(
    # "Test it first next time".
    rf"{_CLAUSE}(?P<rule>{_YOU_MUST}(?:{_DO_NOT}|{_AGENT_VERB}|{_WORK_VERB}|use|run)[^,]{{0,100}} {_LATER}\W*$)",
    # "Don't push ever again".
    rf"{_CLAUSE}(?P<rule>(?:{_DO_NOT}|no) (?:.{{3,60}} ever(?: again)?|{_CHORE}.{{0,30}} after this)\W*$)",
    about="not the product",
)
# "Remember to" is left out: it is mostly a reminder for this task.
_REMEMBER_THAT = form(
    # "Remember: the key must never change".
    rf"{_CLAUSE}(?:{_REMEMBER}(?: this)?|(?:new |project |general |the )?rule(?: is)?): (?P<rule>{_STANDARD})",
    # "Don't forget we switched to bun".
    rf"{_CLAUSE}{_YOU_MUST}(?:{_REMEMBER}|keep in mind|{_DO_NOT} forget)(?: that|,)? "
    rf"(?P<rule>{_WE_USE}|{_WE_ARE_USING}|we switched|we(?:'re| are) on (?:windows|linux|mac)|{_ALWAYS} {_VERB})",
    # "Remember, use pixi to run scripts", "note that we use pixi".
    rf"{_START}{_REMEMBER},? (?P<rule>(?:{_DO_NOT} |only )?use {TOOL})",
    rf"{_CLAUSE}note that (?P<rule>{_WE_USE} {TOOL})",
    rf"{_CLAUSE}always (?:note|remember)(?: this| that)?[,:]? (?!to )(?P<rule>\w)",
    # "Sync after each edit, put this in CLAUDE.md".
    rf"^(?P<rule>{_STANDARD}.{{3,150}}), (?:and )?(?:put|add|save|note) (?:this|that|it)"
    rf" (?:to|in|into) .{{0,15}}{_MEMORY}",
    # "We are on the free plan, keep that in mind".
    rf"(?:^|, )(?P<rule>{_STANDARD}[^,]{{3,100}}), (?:keep (?:that|this) in mind|{_REMEMBER} that)\W*$",
    about="not the product",
)
_FOR_THE_RECORD = form(
    # "For future reference, PRs target develop".
    r"(?:for future reference|for the future(?=[:,])|for the last time)[,:]? (?P<rule>\w)",
    r"how many times (?:do|must|have) i [^,:]{1,30}[,:] (?P<rule>\w)",
    r"^rule for (?:every|all) [^:]{1,40}: \w",
    rf"\b(?:add|create|make) a rule (?:to|that you) (?P<rule>{_ALWAYS} \w)",
    about="the craft",
)
_ALWAYS_AS_AN_AGENT = form(
    # "You must never hardcode a URL".
    rf"{_CLAUSE}(?P<rule>{_YOU_MUST}{_ALWAYS} {_AGENT_VERB}|{_AGENT_VERB} always\b)",
    about="anything",
)
_ALWAYS_AT_WORK = form(
    # "Always ask first".
    rf"{_CLAUSE}(?P<rule>{_YOU_MUST}{_ALWAYS} {_WORK_VERB})",
    # "Never use eval", but not "always use the latest date".
    rf"{_START}(?P<rule>{_YOU_MUST}{_ALWAYS} (?:use|prefer) (?!the |an? )\S+(?: \S+){{0,6}}$)",
    rf"{_CLAUSE}(?P<rule>use [^,]{{1,40}},? (?:and )?never \w)",
    rf"{_CLAUSE}(?P<rule>we (?:will )?{_ALWAYS} use (?!the ))",
    rf"\b(?P<rule>you (?:should|must|will|shall) {_ALWAYS} {_VERB})",
    about="not the product",
)
_ALWAYS_IN_THE_CRAFT = form(
    # "Never swallow exceptions", but not "always fails in CI" or "never seen this error".
    rf"{_START}(?P<rule>{_YOU_MUST}{_ALWAYS} (?!mind|seen|been|had|got|saw|the|an? |\w*(?:s|ed|ing)\b)\w)",
    # "In Makefiles, always indent with tabs". Later in a sentence, most verbs describe the feature being built.
    rf"{_START}(?:in|for|on) [^,]{{1,40}}, {_YOU_MUST}{_ALWAYS} {_VERB}",
    rf"{_CLAUSE}(?P<rule>{_YOU_MUST}{_ALWAYS} (?:use|prefer|run|write|edit|touch|modify|mention|go for)\b)",
    # "We never push to main". With other verbs it is a remark on the code: "we never call the function".
    rf"{_CLAUSE}(?P<rule>we {_ALWAYS} (?:{_AGENT_VERB}|{_WORK_VERB}|write|edit|merge))",
    # "I never want you to push".
    rf"{_CLAUSE}(?P<rule>(?:i {_ALWAYS} want (?:you to|to see)|you {_ALWAYS} (?:need|have) to) \w)",
    about="the craft",
)
_AT_EVERY_STEP = form(
    # "Whenever you are unsure, ask".
    rf"{_START}{_EACH_TIME_YOU}.{{3,100}}?, {_FILLER}{_ORDER}",
    rf"{_START}{_EACH_TIME_YOU}.{{3,100}}? (?:ask me|make sure|please|you (?:should|must|need)|(?:update|run) the)\b",
    rf"{_START}(?:when|before|after|if) (?:you|\w+ing)\b.{{0,100}} {_ALWAYS} {_VERB}",
    rf"{_START}when (?:writing|committing|coding|you (?:write|commit))\b[^,]{{0,30}}, (?:follow|use|{_DO_NOT})\b",
    # "Run the linter after every change".
    rf"{_START}{_ORDER}.{{0,100}} (?:{_EACH_TIME_YOU}|{_EACH_STEP})",
    rf"{_START}{_EACH_STEP}(?: (?:is|are|you) \w+)?,? {_FILLER}{_ORDER}",
    # "Keep the changelog up to date as we go".
    rf"\b(?:{_REMEMBER} to|always) keep .{{1,40}} {_UP_TO_DATE}",
    rf"\bkeep .{{1,40}} {_UP_TO_DATE} (?:as (?:we|you|things)|whenever you|throughout)\b",
    # "Fix the test, and after every change commit".
    rf"{_CLAUSE}(?P<rule>{_EACH_STEP},? {_FILLER}(?:{_AGENT_VERB}|{_WORK_VERB}|run|update))",
    # "When you add a column, remember to add its migration".
    rf"{_START}(?:{_EACH_TIME_YOU}|when you(?!{_FIND_TIME}) \w+ (?:an?|any|new)\b)"
    rf".{{3,100}} (?:{_REMEMBER}|{_DO_NOT} forget) to \w",
    # "All commits should name their ticket".
    rf"{_START}(?:all|every|each) (?:of )?(?:my |our |your |git )?(?:commit|commit message|pr|pull request|docstring)s?"
    r" (?:should|must|needs?|has to|have to)\b",
    about="not the product",
)
_WITH_EMPHASIS = form(
    # "Under no circumstances edit the lockfile".
    rf"{_CLAUSE}(?P<rule>(?:under no circumstances?|never again),? {_YOU_MUST}(?:should you |must you )?{_VERB})",
    # "I told you to never touch the lockfile".
    rf"\bi(?:'ve| have)? (?:already |just )?told you (?:before )?(?:to )?(?P<rule>{_ALWAYS} (?:to )?{_VERB})",
    # "Make it a habit to run the linter". A "rule" may also be one of the product: "make it a rule to reject it".
    rf"{_CLAUSE}make it (?:a|your) (?:habit|practice) to (?P<rule>\w)",
    rf"{_CLAUSE}make it (?:a|your) rule to (?P<rule>(?:{_ALWAYS} )?(?:{_AGENT_VERB}|{_WORK_VERB}|run\b))",
    about="not the product",
)
_ALWAYS_AT_THE_END = form(
    # "Run the linter always".
    rf"{_START}(?:use|run|prefer|{_AGENT_VERB}|{_WORK_VERB}) [^,]{{3,80}},? (?:al+wa?ys|at all times)\W*$",
    about="the craft",
)
_UNLESS_ASKED = form(
    # "Don't push unless I ask".
    rf"{_CLAUSE}(?P<rule>{_YOU_MUST}(?:{_DO_NOT}|no|stop|never) (?!{_GO_AHEAD}).{{3,80}} "
    r"(?:unless (?:i |you are |you're )?(?:\w+ly )?(?:tell|ask|say|told|request|instruct)"
    r"|without (?:asking|checking with me|my (?:\w+ )?(?:permission|approval|consent|confirmation))))",
    about="not the product",
)
_IN_THIS_PROJECT = form(
    # "We use yarn in this repo".
    rf"{_START}(?:{_WE_USE}|(?:{_DO_NOT} |only )?use (?!the |an? )).{{1,60}} (?:in|for|across|throughout) {_PROJECT}",
    rf"\b(?P<rule>(?:in|for|within) {_PROJECT}[^.]{{0,40}}?,? (?:{_WE_USE}|{_ALWAYS} {_VERB}|{_YOU_MUST}use {TOOL}))",
    # "We are using pnpm", "we use uv here".
    rf"{_CLAUSE}(?P<rule>(?:{_WE_USE}|{_WE_ARE_USING}) {TOOL})",
    rf"{_CLAUSE}(?P<rule>{_WE_USE} [^,]{{1,30}}(?: here\b|,? not \w)|use {TOOL} here\b)",
    rf"(?P<rule>{_WE_ARE_USING} {TOOL},? (?:so|not)\b)",
    # "We prefer dataclasses", "I usually prefer early returns".
    rf"{_START}(?:we prefer|(?:typically|generally|usually|in general),? i (?:don'?t )?prefer|i usually prefer)\b",
    about="not the product",
)
_A_CONVENTION = form(
    # "That's our style", "house rule: no SELECT *".
    r"\w.{8,},? (?:that'?s|that is|it'?s|this is)"
    r" (?:our|the team'?s|the project'?s) (?:style|convention|rule|standard)",
    r"\b(?:house|team|standing|ground) rule(?: is)?[:,] (?P<rule>\w)",
    rf"{_START}(?:our|the team|the project) (?:rule|convention|policy|standard)"
    r" (?:here )?is(?: that| to|:)? (?P<rule>\w)",
    # "Colours come from the theme, no exceptions".
    r"\w.{15,}, no exceptions\W*$",
    # "I prefer named exports, stick to those going forward".
    rf"{_START}i(?: prefer| like|'d rather)\b.{{5,120}}(?:{FROM_NOW_ON}|\bin general\b|as a general|{_THROUGHOUT})",
    # "Use absolute imports throughout the project", "tabs not spaces in this project".
    rf"{_START}(?:use|prefer) (?!the |an? )[^,]{{3,50}} {_THROUGHOUT}\W*$",
    rf"{_START}\w+,? not \w+ {_THROUGHOUT}\W*$",
    # "Money is always stored in cents in this codebase".
    rf"{_CLAUSE}(?:fyi |{_IN_MIND} )?(?P<rule>(?:\w+ ){{1,4}}{_NORM}[^,]{{3,60}} {_THROUGHOUT}\W*$)",
    rf"{_START}{_THROUGHOUT},? (?:\w+ ){{1,4}}{_NORM}",
    # "This project is formatted with Biome, not Prettier".
    rf"{_START}{_PROJECT} is \w+ (?:with|in|by) \w+,? not \w",
    # "We don't do inline styles here", "it's yarn here".
    rf"{_CLAUSE}(?P<rule>we (?:{_DO_NOT}|never) (?:do|allow|write) (?!the |this |that |it )[^,]{{3,40}} here\b)",
    rf"{_START}it'?s {TOOL} here\b",
    about="not the screen",
)
_A_PLAIN_RULE = form(
    # "Never log a user's email", as a message of its own.
    rf"{_START}{_YOU_MUST}{_ALWAYS} (?!{_GO_AHEAD}|go |get |return ){_VERB} \S",
    rf"{_START}(?P<rule>{_ALWAYS} (?!mind|seen|been|had|got|saw|the|an? |\w*(?:s|ed|ing)\b)\w+ \S+ \S)",
    # "Keep in mind that our scripts have to be POSIX sh".
    rf"{_START}{_IN_MIND} (?P<rule>(?:all|every|our|we) (?:\w+ ){{0,4}}{_NORM})",
    about="not the screen",
    needs_short_prompt=True,
)
_CORRECTION_OF_HABIT = form(
    # About a kind of thing, and not "the" or "this" one: "don't edit lockfiles by hand", "prefer pathlib to os.path".
    rf"^(?!.*{_PARTICULAR}){_FILLER}(?:{_DO_NOT} (?!{_GO_AHEAD}){_VERB}|(?:stop|quit) \w+ing|avoid|prefer) \S",
    rf"^(?!.*{_PARTICULAR}){_FILLER}use \S+(?: \S+)?,? (?:not|instead of|rather than) \S",
    about="the craft",
    kind="correction",
    needs_short_prompt=True,
)
_CORRECTION = form(
    # "Don't start the dev server".
    rf"{_CLAUSE}(?P<rule>(?:{_DO_NOT}|stop) (?:do )?(?:\w+ )?{_CHORE}|no (?:auto[- ]?commit|attribution|emoji))",
    rf"\bi (?:already |just )?(?:told you|said)[,:]? (?:not to|{_DO_NOT}|no) {_CHORE}",
    # "Use pnpm, not npm".
    rf"{_START}(?:{_DO_NOT} use|stop using) (?:system )?{TOOL}",
    rf"{_START}(?:use|i prefer) {TOOL}.{{0,40}}\b(?:not|don'?t use|instead of|rather than|over)\b",
    rf"{_START}use \S+ (?:instead of|rather than|not) (?:{TOOL}|print\b|console\.log)",
    # "Reply in Spanish".
    rf"{_START}(?:reply|respond|answer|speak|talk)(?: to me)? in \w+(?:ish|ese|an|ch)\W*$",
    about="not the product",
    kind="correction",
)
_RULE_OR_REMARK = form(
    # "Stop adding comments" and "I don't like nested classes" may be about one file.
    rf"{_START}(?:stop \w+ing|i (?:prefer|hate|{_DO_NOT} like) (?!the|this|that|it|how))",
    # "Migrations must never be edited" may be a requirement of the task.
    r"\b(?:must|should|will) (?:always|never)\b",
    # "Remember to update the docs" may hold for this change only.
    rf"{_CLAUSE}(?P<rule>(?:{_REMEMBER} to|we (?:{_DO_NOT} do|only use)) \w|{_YOU_MUST}{_ALWAYS} {_VERB})",
    about="the craft",
    kind="doubtful",
)
_MEANT_TO_LAST = form(
    # "From now on the page shows net prices".
    rf"{_CLAUSE}(?:{FROM_NOW_ON})[,:]? (?P<rule>\w)",
    # It asks for a rule, in words that are not yet one.
    r"\b(?:add|create|make) (?:a )?(?:new )?(?:cursor )?(?:rule|instruction) (?:that|where|so|to|in)\b.{30}",
    about="anything",
    kind="doubtful",
)

FORMS = (
    _ASKS_TO_RECORD,
    _FROM_NOW_ON_ORDER,
    _FROM_NOW_ON_ELSEWHERE,
    _NEXT_TIME,
    _REMEMBER_THAT,
    _FOR_THE_RECORD,
    _ALWAYS_AS_AN_AGENT,
    _ALWAYS_AT_WORK,
    _ALWAYS_IN_THE_CRAFT,
    _AT_EVERY_STEP,
    _WITH_EMPHASIS,
    _ALWAYS_AT_THE_END,
    _UNLESS_ASKED,
    _IN_THIS_PROJECT,
    _A_CONVENTION,
    _A_PLAIN_RULE,
    _CORRECTION,
    _CORRECTION_OF_HABIT,
    _RULE_OR_REMARK,
    _MEANT_TO_LAST,
)
