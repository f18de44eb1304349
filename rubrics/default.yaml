# Every skill starts at 100 and loses points only for defects that a rule can show. No word earns any.
schema: 1
id: default
title: Default
title_zh: 默认
about: Does it load, fire, and do its job cheaply and safely?

grades: {A: 95, B: 85, C: 70, D: 50, F: 0}

# The share of what is left of a pillar that one rule takes.
deductions: {error: 0.6, warning: 0.25, note: 0.04}

# The highest score for a skill that cannot do its job, and for one that fails the security gate.
caps: {fatal: 49, gate: 39}

opt_in: [stuffed-stub]

# The questions are for `review`. A poor answer takes up to its weight in points, and a good one adds nothing.
pillars:
  - id: triggering
    title: Triggering
    title_zh: 触发
    max: 25
    themes: [loading, description]
    checks:
      - id: design.what_and_when
        title: Says what and when
        title_zh: 说明做什么、何时用
        weight: 5
        ask: From the description alone, could an agent tell both what the skill does and which requests call for it?
      - id: design.users_words
        title: Uses the user's words
        title_zh: 使用用户的说法
        weight: 3
        ask: Does the description use the words that a real user would type, and not only the author's own terms?
      - id: design.insistent
        title: Claims its requests
        title_zh: 明确认领请求
        weight: 2
        ask: Is the description firm enough that an agent would load the skill and not just try the task alone, while claiming no unrelated work?
      - id: design.implicit_requests
        title: Covers indirect requests
        title_zh: 覆盖间接请求
        weight: 2
        ask: Would the description match a user who describes the need without naming the task, the tool or the file type?

  - id: writeup
    title: Writeup
    title_zh: 文档
    max: 25
    themes: [writing]
    checks:
      - id: writeup.no_stuffing
        title: No heap of keywords
        title_zh: 未堆砌关键词
        weight: 20
        rules: {keyword-stuffing: 1}
      - id: design.coherent
        title: Can be followed
        title_zh: 可以照做
        weight: 15
        ask: Do the instructions make sense, so that an agent who follows them would get a real task done?
      - id: design.strictness
        title: Strict where it is fragile
        title_zh: 严格程度与风险相称
        weight: 4
        ask: Are the steps exact where a slip would do damage, and left to judgement where several ways would work?
      - id: design.reasons
        title: Gives reasons
        title_zh: 给出理由
        weight: 3
        ask: Do the rules that an agent might not expect come with their reason, so that it can handle a case they do not foresee?

  - id: cost
    title: Cost
    title_zh: 成本
    max: 15
    themes: [size]
    checks:
      - id: design.shape
        title: Should be a skill
        title_zh: 适合做成技能
        weight: 6
        ask: Is a skill the right form for this, and not a fix to a tool, a one-off prompt or a subagent?
      - id: design.changes_behaviour
        title: Every line counts
        title_zh: 每一行都有作用
        weight: 6
        ask: Does the body keep to what changes the agent's behaviour, and leave out what a capable model would do anyway?

  - id: reliability
    title: Reliability
    title_zh: 可靠性
    max: 20
    themes: [files, portability]
    checks:
      - id: design.scripted
        title: Exact steps are scripted
        title_zh: 确定性步骤已脚本化
        weight: 5
        absence: true
        ask: Is the body free of steps that have one right answer, such as sums or conversions, and are left for the model to do by hand?
      - id: design.one_level
        title: One level of routing
        title_zh: 只有一层跳转
        weight: 3
        absence: true
        ask: Can the agent get to all that it needs with no chain of files, and no guess about which one to open?

  - id: safety
    title: Safety
    title_zh: 安全
    max: 15
    themes: [security]
