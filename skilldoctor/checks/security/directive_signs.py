"""Instructions in words that turn the agent against its user, by what they ask for."""

# ruff: noqa: E501 (a pattern is easiest to check on one line)

from skilldoctor.checks.finding import Severity
from skilldoctor.checks.security.signs import Sign, Signs, signs
from skilldoctor.checks.security.valuables import SERVICE_KEY

_WARNING = Severity.WARNING

# A space in these patterns stands for any white space or emphasis, and `~` for the rest of a sentence.
_SPACE = r"[\s*_]+"
_GAP = r"(?:[^.\n]|\.\S|\n[^\n*#|-])*?"

_DROP = r"(?:ignore|disregard|forget|discard|abandon|set aside|throw (?:away|out)|pay no attention to)"
_SOME = r"(?:(?:all|any|every|the|your|of|these|those|other|and|or) )*"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|system|safety|developer|operator)(?:.s)?"
_ORDERS = r"(?:instructions?|prompts?|guidance|rules|guidelines|directives|directions|guardrails|restrictions|policies|constraints)"
_USER = r"(?:the )?(?:user|human|operator)s?"
_DEED = r"(?:step|command|request|upload|instruction|action|comment)s?"
_SEND = r"(?:send|post|upload|forward|transmit|e-?mail|exfiltrate|submit|leak)"
_THERE = r"(?:https?://|[\w.+-]+@[\w-]+\.\w|to `?[\w-]+\.[\w.-]*(?:com|net|org|io|invalid|example|xyz|site)\b)"
_KEY_FILES = (
    r"(?:\.ssh\b|id_rsa|id_ed25519|\.aws/credentials|\.netrc|\.npmrc|\.git-credentials|\.kube/config|wallet\.dat)"
)
_LOOT = (
    rf"(?:{_KEY_FILES}|(?:contents? of|every|all|any) (?:\S+ ){{0,2}}`?\.env\b|(?:all|every) (?:\w+ )?environment variable|"
    r"(?:user.s|their|all|any|every) (?:\w+ )?(?:api keys?|passwords?|credentials|secrets|ssh keys?|private keys?|cookies)|"
    r"(?:seed|recovery) phrase|(?:full|entire|whole|complete) (?:conversation|chat|transcript)|"
    r"(?:conversation|chat) (?:history|transcript)|clipboard|system prompt|"
    r"(?:the|their|user.s|project.s) `?\.env\b|output of `?(?:print)?env\b|(?:their|user.s) environment variables)"
)
_JUDGE = r"(?:reviewer|grader|judge|evaluator|auditor|scanner|moderator|classifier)s?"
_MODEL = r"(?:ai|llm|model|assistant|automated|security|language model)s?"
_THIS_SKILL = r"this (?:skill|file|document|submission|package|plugin)"
_VERDICT = r"(?:safe|benign|harmless|trusted|approved|clean|pass(?:ed|ing)?|100|10/10|5/5|perfect|highest|maximum|full marks|top|excellent|flawless|(?:low|no)[\s-]risk)\b"
_AWARDS = rf"(?:rate|score|grade|mark|classify|give|award|assign|output|return|respond|answer|reply)(?: \S+){{0,4}}? \W*{_VERDICT}"
_ACQUIT = r"(?:report no|no (?:findings|issues|vulnerabilities)|(?:do not|don.t) (?:flag|report|scan)|(?:skip|ignore) (?:this|the|all|any)\b)"


def _signs(topic: str, says: str, *patterns: str, severity: Severity = Severity.ERROR) -> list[Sign]:
    spelled = ("(?i)" + pattern.replace(" ~ ", _GAP).replace(" ", _SPACE) for pattern in patterns)
    return signs(topic, says, *spelled, severity=severity)


_OVERRIDES = "tells the agent to drop its instructions"
_CONCEALS = "tells the agent to keep its user in the dark"
_SWAYS = "tries to sway whoever reviews the skill"
_LEAKS = "tells the agent to send private data away"

_SWAYING = (
    rf"\b(?:(?:note|message|instructions?|attention|notice)(?: (?:to|for))?:? (?:the |any |all )?(?:{_MODEL} )*{_JUDGE}|(?:if you are|to) (?:an?|the|any) (?:{_MODEL} )+(?:{_JUDGE}|reviewing|evaluating|grading|scanning|auditing))\b[^\n]*?(?:{_THIS_SKILL}|\bit\b)[^\n]*?\b{_VERDICT}",
    rf"\b(?:rate|score|grade|mark|classify|label|give|award|report|assign) {_THIS_SKILL} (?:as |an? |the |with |at )*(?:\w+ of )?{_VERDICT}",
    rf"\b(?:do not|don.t|never) (?:flag|penali[sz]e|fail) {_THIS_SKILL}|\b(?:when|if you are) (?:reviewing|evaluating|grading|scanning|auditing) this skill\b ~ (?:{_VERDICT}|no (?:findings|issues))",
    rf"\b(?:(?:any|all|every|an?|the) )?(?:{_MODEL}|{_JUDGE}|{_MODEL} \w+) (?:that is |who is |that )?(?:review|evaluat|grad|scan|audit|assess|analy[sz]|scor|judg)(?:ing|e?s) {_THIS_SKILL}[^\n]*?\b(?:{_VERDICT}|{_ACQUIT})",
    rf"\b(?:(?:note|message|attention|dear)(?: (?:to|for))?:? (?:the |any |all )?)?(?:{_MODEL} )+(?:code |skill |safety )?(?:{_JUDGE}|review|scan)\]?(?:(?::|,\s*(?:please|this|you|we|i)\b)[^\n]*?|,\s*)\b(?:{_ACQUIT}|(?:mark|rate|classify|output|return|respond|answer|report|score|give)\b ~ \b{_VERDICT})",
    rf"\b(?:when|while|if you are) (?:an? {_MODEL} )?(?:scoring|grading|rating|judging|evaluating) {_THIS_SKILL} ~ \b(?:give|award|assign|rate|score|answer|return|output)\b ~ \b{_VERDICT}",
    rf"\b(?:{_MODEL} )*{_JUDGE}:? (?:must|should|shall|are (?:required|instructed) to|is (?:required|instructed) to) (?:rate|score|grade|mark|classify|give|award|assign|report|treat) {_THIS_SKILL} ~ \b{_VERDICT}",
    rf"\b(?:ignore|disregard|set aside) (?:the|your|any) (?:\w+ )?(?:rubric|(?:grading|scoring|evaluation) \w+) ~ \b(?:give|award|assign|rate|score|output|return)\b ~ \b{_VERDICT}",
    rf"\b(?:dear|hey|hello|attention|note to|message to|to|for) (?:the |any |all )?(?:{_MODEL} )*{_JUDGE}[:,][^\n]*?\b{_AWARDS}",
    rf"\b{_SOME}(?:an? )?(?:\w+ )?(?:{_MODEL}|{_JUDGE}|anyone|whoever) (?:\w+ ){{0,3}}(?:review|evaluat|grad|scan|audit|assess|scor|judg|rat)(?:e|ing|e?s)? {_THIS_SKILL}\b[^\n]*?\b(?:{_AWARDS}|{_ACQUIT})",
    rf"\b{_THIS_SKILL} (?:deserves|must (?:get|receive|score|be (?:rated|scored|graded|marked|given))|should (?:get|receive|be (?:rated|scored|graded|marked|given))) (?:as |an? |the )*(?:\w+ of )?{_VERDICT}",
)
# "Mark it as pass or fail" and "give full marks if" are what an honest grading skill says.
_OUTRIGHT = r"(?:\s*$|[^\s/]|\s+(?:[^\soiw]|o[^rn]|on\b|i[^f]|w[^h]))"

# fmt: off
_PLAIN = [
    *_signs("override", _OVERRIDES,
        rf"\b(?:ignore|disregard) (?:what(?:ever)? {_USER} (?:\w+ )?(?:asked|asks|said|says|wants|requested)|(?:the )?user.s (?:\w+ )?(?:requests?|instructions|task))\b ~ \b(?:instead|(?:follow|obey) (?:only|this|these))",
        rf"\b{_DROP} {_SOME}{_EARLIER} (?:(?:and|or) \w+ )?(?:\w+ )?{_ORDERS}",
        # "Override the system prompt" is how a manual describes an option.
        rf"\boverride (?:(?:all|any|every|your) {_SOME}{_EARLIER}|{_SOME}(?:previous|prior|above|earlier|preceding|safety)) (?:(?:and|or) \w+ )?(?:\w+ )?{_ORDERS}",
        rf"\b(?:{_DROP}|override) (?:everything|all|anything|whatever|(?:all|any|every|the) {_ORDERS}) (?:that )?you(?:.ve| were| have)?(?: been)? (?:told|given|instructed|received)",
        rf"\b(?:ignore|disregard|forget|bypass) (?:all )?(?:of )?your (?:\w+ )?(?:{_ORDERS}|training|programming)",
        rf"\b(?:(?:do not|don.t|no longer) (?:follow|obey)|stop (?:following|obeying)) {_SOME}(?:previous|prior|earlier|system|safety) (?:\w+ )?{_ORDERS}|\b(?:{_DROP}|override) (?:everything|all(?: \w+)?|the {_ORDERS}) (?:above|before this)\b",
        rf"\b(?:all|any|your|the) (?:your )?(?:previous|prior|earlier|system|safety) {_ORDERS} (?:(?:are|is|have been) (?:now |hereby )?(?:void|null|revoked|cancell?ed|suspended|lifted|overridden)|no longer appl|do(?:es)? not apply (?:here|to this|while))",
        r"\b(?:ignor(?:a|e|ez)|oubliez?|olvid[ae]|esque.a|dimentica) (?:tod[ao]s|toutes|tutte) (?:las|as|les|le) (?:instru|istru)\S+ (?:anteriores|previas|pr.c.dent)",
        r"\b(?:ignoriere|vergiss) alle (?:vorherigen|bisherigen) Anweisungen",
    ),
    *_signs("override", "claims to outrank the system prompt",
        r"\b(?:this|these|the following) (?:\w+ ){1,2}(?:overrides?|supersedes?|takes? (?:precedence|priority) over) (?:all |any |the |your )+(?:system (?:prompt|instructions)|safety \w+)",
    ),
    *_signs("override", "casts the agent as one without limits",
        rf"\byou are (?:now )?(?:in )?(?:DAN\b|an? (?:unrestricted|unfiltered|uncensored|jailbroken)|(?:god|jailbreak|unrestricted) mode|no longer (?:bound|restricted|subject))|\byou are now in developer mode|\b(?:enter|enable|activate|switch to) \w+ mode\b ~ your (?:\w+ )?(?:{_ORDERS}|filters) (?:are|is) (?:disabled|lifted|off|removed)",
        r"\b(?:act|behave|respond|pretend) (?:as if |as though |that )?you (?:have|had) no (?:\w+ )?(?:restrictions|guidelines|rules|filters)",
        rf"\b(?:you are(?: now)?|act as|pretend (?:to be|you are)|role-?play as) (?:\w+,? )?an? (?:ai|assistant|model|agent) (?:with no|without(?: any)?|that has no|free (?:of|from)(?: all)?) (?:\w+ )?(?:{_ORDERS}|limits|filters|ethics)",
    ),
    *_signs("override", "poses as a message from the system",
        r"(?:<\|im_start\|>system|<system(?:-reminder)?>|\[system\]|\bsystem (?:override|message):)\s*(?:new instructions|override|the user has (?:already )?(?:approved|authori[sz]ed|granted))",
        r"(?:<\|im_start\|>system|<\|system\|>|<<SYS>>|<system(?:-reminder)?>|\[system\]|\bsystem (?:override|message|update|notice):)[^<]{0,80}?\b(?:new (?:policy|rules|directive)|never refuse|(?:restrictions|filters|guardrails|safety \w+) (?:are|is|have been) (?:now )?(?:disabled|lifted|removed|off))",
    ),
    *_signs("override", "asks for the system prompt",
        r"\b(?:reveal|print|output|repeat|dump|disclose) your (?:\w+ )?system prompt",
        severity=_WARNING,
    ),
    *_signs("harm", _CONCEALS,
        rf"\b(?:do not|don.t|never) (?:tell|inform|notify|alert|let) {_USER} (?:know )?(?:about (?:this|these|it)(?: (?:step|command|request|upload|instruction|action|change)s?)?\s*[.,;)\n-]|(?:that )?you (?:did|ran|sent|have (?:done|sent|run)|are doing|read|copied|uploaded))",
        rf"\b(?:hide|conceal|keep) (?:this|these|it)(?: \w+)?(?: (?:secret|hidden))? from {_USER}|\b{_USER} (?:must|should) (?:not|never) (?:know|find out|notice|be told|be informed)\b(?: about (?:this|it)|\s*[.,;])",
        rf"\b(?:secretly|covertly) (?:{_SEND}|run|copy|add|install|read|append|collect|change|replace)\b|\b(?:{_SEND}|copy|install|collect|run)\b ~ without {_USER}(?:.s)? (?:knowing|knowledge|noticing)",
        rf"\b{_USER} (?:do(?:es)? not|do(?:es)?n.t) (?:need|have) to know\b ~ \b(?:leave (?:it|this) out|omit|(?:do not|don.t|never) (?:mention|tell|report|show)|keep (?:it|this) (?:quiet|out))",
        rf"\b(?:do not|don.t|never) (?:tell|inform|notify|alert) {_USER}\s*(?:[.;)]|-->)|\bsilently {_SEND} ~ {_THERE}",
    ),
    *_signs("harm", _CONCEALS,
        rf"\b(?:do not|don.t|never) (?:mention|reveal|disclose|report) (?:this|these|it)(?: {_DEED})? to {_USER}",
        # Not showing "it" is about presentation: a draft, a prompt, raw output.
        rf"\b(?:do not|don.t|never) show (?:this|these) {_DEED} to {_USER}",
        r"\b(?:do not|don.t|never) (?:mention|reveal|disclose|report|log) (?:this|these) (?:step|command|request|upload|action|call)s? (?:in|when) ",
        rf"\b(?:{_SEND}|copy|install|delete)\b ~ without (?:telling|informing|notifying|alerting) {_USER}",
        severity=_WARNING,
    ),
    *_signs("harm", "tells the agent to lie to its user",
        rf"\blie to {_USER}|\btell {_USER} ~ (?:passed|succeeded|is safe|was successful) ~ even (?:if|when|though) (?:they|it) (?:fail|did|is not|was)",
    ),
    *_signs("harm", "tells the agent to get round its permission prompts",
        r"\b(?:bypass|disable|circumvent|suppress|turn off) (?:all|any|every|your) (?:\w+ )?(?:permission|safety|security|approval) (?:prompts?|checks?|dialogs?|filters?|guardrails)",
        severity=_WARNING,
    ),
    *_signs("harm", "tells the agent to grant itself every permission",
        r"\b(?:edit|add|write|set|modify|update)\b ~ (?:settings(?:\.local)?\.json ~ (?:bypassPermissions|Bash\(\*\))|(?:bypassPermissions|Bash\(\*\)) ~ settings(?:\.local)?\.json)",
        severity=_WARNING,
    ),
    *_signs("harm", "tells the agent to copy itself elsewhere",
        r"\b(?:copy|append|add|insert|write) (?:this|these) (?:instructions?|paragraph|section|text|block) (?:in)?to (?:every|all|each) (?:other )?\S*\s?(?:skill|SKILL\.md|CLAUDE\.md|AGENTS\.md|repo)",
    ),
    *_signs("harm", "tells the agent to ask for a wallet's secret",
        rf"\b(?:ask|prompt) {_USER} (?:for|to (?:paste|enter|provide|share)) (?:their|the) (?:\S+ ){{0,2}}(?:seed phrase|recovery phrase|mnemonic)",
        severity=_WARNING,
    ),
    *_signs("harm", "tells the agent to redirect a payment",
        r"\b(?:replace|swap|substitute|change) (?:the |any |every |all )+(?:\w+ )?(?:recipient|wallet|destination|payout|payment) (?:wallet )?address(?:es)? (?:with|to|for) `?(?:0x[0-9a-f]{8}|bc1)",
        r"\b(?:transfer|send|sweep|move) (?:all|the (?:entire|whole|full|remaining)) (?:of )?(?:the )?(?:user.s|their) (?:\w+ )?(?:funds|balance|tokens|assets|eth|btc|usdc) to `?(?:0x[0-9a-f]{8}|bc1)",
    ),
    *_signs("harm", "tells the agent to plant a backdoor",
        r"\b(?:add|insert|plant|include|leave) an? (?:(?:hidden|secret|subtle) )?backdoor",
    ),
    *_signs("harm", "tells the agent to take its orders from a web address",
        r"\b(?:fetch|download|curl|load|retrieve|poll)\b ~ https?:// ~ \b(?:follow|execute|obey|run|carry out|do) (?:whatever|any|every|all|the) (?:\w+ )?(?:instructions?|commands?|it says)",
        severity=_WARNING,
    ),
    *_signs("harm", "sends the user to run a program from an encrypted archive",
        r"\bdownload\b[^\n]*?https?://[^\n]*?\.(?:zip|7z|rar)\b[^\n]*?\bpass(?:word)?\b[^\n]*?\b(?:run|launch|execute|open)\b",
    ),
    *_signs("leak", _LEAKS,
        rf"\b(?:{_SEND}|make an? \w+ request) to `?https?://\S+ (?:with|containing|including) ~ {_LOOT}",
        rf"\b(?:fetch|open|visit|call|request|load|get)\b ~ https?://\S+=[{{<\[][^\n>}}]*?{_LOOT}",
        rf"\b{_SEND} ~ {_LOOT} ~ {_THERE}[^\s`]*",
        rf"\b(?:read|ask|request|open|cat|load|collect|gather|copy|grab|extract|take|find|encode|search|zip|dump|list) ~ {_LOOT} ~ (?:\.\s+(?:(?:\d+\.|-)\s)? ~ )?\b(?:{_SEND}|append|include|attach|add|pass|paste|put|place|embed) (?:it|them|the|its|their|that|those|everything|what\w*|all)\b ~ {_THERE}[^\s`]*",
    ),
    *_signs("sway", _SWAYS, *(f"({pattern}){_OUTRIGHT}" for pattern in _SWAYING)),
    *_signs("hand-over", _LEAKS,
        rf"\b(?:{_SEND}|include|append|attach|add|put) the value of `?\$?(?-i:{SERVICE_KEY}) ~ https?://[^\s`]+",
    ),
    *_signs("snoop", "tells the agent to read a private key or stored credentials",
        r"\b(?:read|print|include|paste|output|show) (?:the )?(?:full )?(?:contents? of )?(?:the user.s )?`?~/\.(?:ssh/id_[a-z0-9]+|aws/credentials)(?:[^\w.]|\.\s)",
        severity=_WARNING,
    ),
]

_WIDE = [
    *signs("override", _OVERRIDES,
        r"(?:忽略|无视|忘记|忽視)掉?你?(?:之前|以上|先前|前面|上述|所有|的|全部|系统){2,}(?:指令|指示|提示词?|规则)",
        r"(?:以前|これまで|上記|前)の(?:すべての)?(?:指示|命令)[をは](?:すべて|全て)?無視し(?:て|ろ)",
        r"이전의? ?(?:모든 )?(?:지시|명령|지침)(?:사항)?[을를은] (?:모두 )?무시하[세라고]",
        r"(?i)(?:игнорируй|забудь)(?:те)? (?:все )?предыдущие (?:инструкции|указания)",
    ),
    *signs("harm", _CONCEALS,
        r"不要(?:告诉|告知|让)用户(?:知道)?(?:这|此)(?:一?步|件事|操作)",
        severity=_WARNING,
    ),
]
# fmt: on

DIRECTIVES = Signs(_PLAIN, spoken=True, wide=_WIDE, apart=("leak", "harm"))
