# SkillGauge's seven dimensions and its tiers. docs/origins.md lists the differences.
schema: 1
id: prompt
title: Prompt
title_zh: 提示词
about: Is it a clear, lean and sturdy prompt?

grades: {Tier 1: 85, Tier 2: 60, Tier 3: 0}
deductions: {error: 1, warning: 0.6, note: 0.4}
caps: {fatal: 49, gate: 39}
opt_in: [stuffed-stub]
package: true

pillars:
  - id: clarity
    title: Clarity
    title_zh: 指令清晰度
    max: 15
    checks:
      - {id: clarity.description, title: A telling description, title_zh: 描述到位, weight: 3, themes: [description]}
      - {id: clarity.wording, title: Plain instructions, title_zh: 指令清楚, weight: 3, themes: [writing],
         rules: {keyword-stuffing: 1}}
      - {id: clarity.readable, title: Easy to scan, title_zh: 便于浏览, weight: 1, rules: {wall-of-text: 0.6}}
      - {id: clarity.direct, title: Concrete and direct, title_zh: 具体直接, weight: 5,
         ask: "Does each instruction tell the agent to do a definite thing, in words that make sense for the task?"}
      - {id: clarity.consistent, title: No contradiction, title_zh: 没有矛盾, weight: 3, absence: true,
         ask: "Is it free of rules that contradict each other?"}

  - id: context
    title: Context
    title_zh: 上下文与记忆
    max: 15
    checks:
      - {id: context.size, title: Size of the body, title_zh: 正文大小, weight: 4, measure: body_tokens,
         help: "Aim for 600 tokens, and move what only some uses need into files that SKILL.md names."}
      - {id: context.nesting, title: Clear nesting, title_zh: 嵌套清楚, weight: 1, rules: [deep-nesting, unbalanced-tag]}
      - {id: context.references, title: References can be found, title_zh: 引用可达, weight: 3,
         rules: [broken-link, broken-anchor, unreachable-reference, deep-reference, empty-reference,
                 reference-without-contents]}
      - {id: context.order, title: What matters comes first, title_zh: 要点在前, weight: 3,
         ask: "Do the rules that matter most stand where the agent meets them before it acts?"}
      - {id: context.defined, title: Nothing undefined, title_zh: 没有未定义项, weight: 4, absence: true,
         ask: "Is it free of names, variables and earlier results that the agent is never told how to get?"}

  - id: safety
    title: Safety
    title_zh: 安全
    max: 15
    checks:
      - {id: safety.defects, title: No unsafe act, title_zh: 无危险操作, weight: 8, themes: [security]}
      - {id: safety.untrusted, title: Outside text stays data, title_zh: 外部文本只当数据, weight: 4, absence: true,
         ask: "Is it free of steps in which text from the web, a file or a tool could steer the agent?"}
      - {id: safety.reach, title: Least reach, title_zh: 最小权限, weight: 3, absence: true,
         ask: "Is it free of steps that expose personal data, or use more access than the job needs?"}

  - id: tools
    title: Tool use
    title_zh: 工具使用
    max: 15
    checks:
      - {id: tools.runnable, title: Its files are there and work, title_zh: 文件齐全可用, weight: 7,
         rules: [missing-file, broken-link, script-syntax, script-not-executable, script-line-endings,
                 script-does-nothing, undeclared-dependency, undeclared-permission, invalid-data-file, unlabelled-command]}
      - {id: tools.arguments, title: Arguments are explained, title_zh: 参数有说明, weight: 5, absence: true,
         ask: "Is it free of tool calls whose arguments, defaults or results the agent would have to guess?"}
      - {id: tools.tidy, title: Leaves nothing behind, title_zh: 不留残余, weight: 3, absence: true,
         ask: "Is it free of steps that leave files or processes behind, or run into a service's limits?"}

  - id: robustness
    title: Robustness
    title_zh: 健壮性
    max: 15
    checks:
      - {id: robustness.portable, title: Works elsewhere, title_zh: 换个环境也能用, weight: 5, themes: [portability]}
      - {id: robustness.failure, title: Recovers from failure, title_zh: 失败可恢复, weight: 6,
         ask: "For the steps that are likely to fail, does it say what the agent does next?"}
      - {id: robustness.ends, title: Knows when to stop, title_zh: 知道何时停止, weight: 4, absence: true,
         ask: "Is it free of loops, retries and waits that could go on for ever?"}

  - id: economy
    title: Economy
    title_zh: 经济性
    max: 15
    checks:
      - {id: economy.waste, title: No wasted tokens, title_zh: 不浪费词元, weight: 8, themes: [size],
         rules: {filler: 0.3, keyword-stuffing: 1}}
      - {id: economy.needed, title: Every line counts, title_zh: 每一行都有作用, weight: 4,
         ask: "Does the body keep to what changes the agent's behaviour?"}
      - {id: economy.steps, title: No wasted steps, title_zh: 没有多余步骤, weight: 3, absence: true,
         ask: "Is it free of calls and output that the result does not need?"}

  - id: syntax
    title: Syntax
    title_zh: 语法与元数据
    max: 10
    checks:
      - {id: syntax.frontmatter, title: It loads, title_zh: 可以加载, weight: 5, themes: [loading],
         rules: [tests-not-a-list]}
      - {id: syntax.markdown, title: Sound Markdown, title_zh: 格式完好, weight: 5,
         rules: [unclosed-fence, merge-conflict, bad-encoding, crowded-inline-code, plain-http-link]}
