# SkillLens's pillars, weights and check ids, so that its answers can be merged. docs/origins.md lists the differences.
schema: 1
id: publish
title: Publish
title_zh: 发布
about: Is it worth publishing, and ready to be?

grades: {S: 90, A: 80, B: 70, C: 60, D: 0}
deductions: {error: 1, warning: 0.5, note: 0.25}
caps: {fatal: 49, gate: 39}
opt_in: [stuffed-stub]
children: true

pillars:
  - id: business_value
    title: Value
    title_zh: 业务价值
    max: 25
    dimensions:
      - id: biz.target_users
        title: Users
        title_zh: 目标用户
        checks:
          - {id: biz.target_users.specific, title: A definite user, title_zh: 用户明确, weight: 5,
             ask: "Can you tell who this is for and in what situation, closely enough to go and find such a person?"}
      - id: biz.problem_reality
        title: Problem
        title_zh: 问题真实性
        checks:
          - {id: biz.problem_reality.is_real, title: A real problem, title_zh: 问题真实, weight: 6,
             ask: "Does it take on a problem that people really have, and that costs them time, money or worry today?"}
      - id: biz.value_articulation
        title: Benefit
        title_zh: 价值表达
        checks:
          - {id: biz.value_articulation.matched_to_type, title: A clear benefit, title_zh: 收益清楚, weight: 5,
             ask: "Decide what kind of value it offers: productivity, decision support, learning, self-expression or a
               utility. Judged as that kind, is it clear what the user comes away with?"}
      - id: biz.usage_frequency
        title: Frequency
        title_zh: 使用频率
        checks:
          - {id: biz.usage_frequency.estimable, title: A recurring need, title_zh: 需求反复出现, weight: 5,
             ask: "Would its user need it often, or else on rare occasions that matter a great deal?"}
      - id: biz.moat_potential
        title: Lasting worth
        title_zh: 长期价值
        checks:
          - {id: biz.moat_potential.compounding, title: Hard to copy, title_zh: 难以复制, weight: 4,
             ask: "Does it hold knowledge, data or tools that took work to gather and that grow more useful with time?"}

  - id: market
    title: Market
    title_zh: 市场竞争力
    max: 15
    dimensions:
      - id: market.differentiation
        title: Difference
        title_zh: 差异化
        checks:
          - {id: market.differentiation.clear, title: Stands apart, title_zh: 与众不同, weight: 5,
             ask: "Does it do something that the obvious other ways of doing the job do not?"}
      - id: market.scope_focus
        title: Focus
        title_zh: 聚焦
        checks:
          - {id: market.scope_focus.disciplined, title: One job, title_zh: 只做一件事, weight: 4, applies_to: [atomic],
             ask: "Does it keep to one job, with a clear edge where that job ends?"}
      - id: market.llm_replaceable
        title: Edge over the model
        title_zh: 相对模型的优势
        checks:
          - {id: market.llm_replaceable.has_edge, title: Beats a plain request, title_zh: 胜过直接提问, weight: 3,
             ask: "Would the result be clearly better than what a capable model gives for a one-line request?"}
      - id: market.existing_alternatives
        title: Alternatives
        title_zh: 现有替代品
        checks:
          - {id: market.existing_alternatives.surveyed, title: Knows its rivals, title_zh: 了解替代品, weight: 3,
             ask: "Given the tools that exist, and any similar projects listed, does it show when it is the one to choose?"}

  - id: runtime_cost
    title: Running cost
    title_zh: 运行成本
    max: 15
    dimensions:
      - id: cost.context_budget
        title: Context
        title_zh: 上下文预算
        checks:
          - {id: cost.context_budget.skill_md_size, title: Size of the body, title_zh: 正文大小, weight: 4,
             measure: body_characters, rules: [repeated-text, keyword-stuffing],
             help: "Keep the body under 6,000 characters, and move what only some uses need into references/."}
      - id: cost.reference_layering
        title: Layering
        title_zh: 分层加载
        checks:
          - {id: cost.reference_layering.has_dirs, title: Detail loads on demand, title_zh: 细节按需加载, weight: 4,
             applies_to: [atomic, composite], measure: layering,
             rules: [unreachable-reference, empty-reference, deep-reference, reference-without-contents],
             help: "Move the detail into references/, and say in SKILL.md when to read each file."}
      - id: cost.external_dependencies
        title: Dependencies
        title_zh: 外部依赖
        checks:
          - {id: cost.external_dependencies.declared, title: Imports are declared, title_zh: 依赖已声明, weight: 2,
             rules: {undeclared-dependency: 1}}
          - {id: cost.external_dependencies.weight_assessed, title: No heavy needs, title_zh: 依赖不重, weight: 2,
             absence: true, ask: "Is it free of paid services and large installs that the job does not justify?"}
      - id: cost.cache_friendliness
        title: Reuse
        title_zh: 结果复用
        checks:
          - {id: cost.cache_friendliness.idempotent_inputs, title: No repeated work, title_zh: 不重复劳动, weight: 3,
             absence: true, ask: "Is it free of costly steps that are done again on each run for the same input?"}

  - id: reliability
    title: Reliability
    title_zh: 可靠性
    max: 20
    dimensions:
      - id: rel.task_model_fit
        title: Fit for a model
        title_zh: 任务与模型匹配
        checks:
          - {id: rel.task_model_fit.in_zone, title: Within a model's reach, title_zh: 在模型能力之内, weight: 5,
             ask: "Is the work that it leaves to the model the kind that models do dependably?"}
      - id: rel.idempotency
        title: Repeatability
        title_zh: 可重复
        checks:
          - {id: rel.idempotency.discussed, title: Safe to run twice, title_zh: 可安全重跑, weight: 3, absence: true,
             ask: "Would a second run on the same input do no harm, and give much the same result?"}
      - id: rel.failure_path
        title: Failure
        title_zh: 失败路径
        checks:
          - {id: rel.failure_path.explicit, title: Says what to do on failure, title_zh: 说明失败时怎么办, weight: 2,
             ask: "For the steps that are likely to fail, does it say what the agent does next?"}
      - id: rel.edge_cases
        title: Edge cases
        title_zh: 边界情况
        checks:
          - {id: rel.edge_cases.discussed, title: Handles odd input, title_zh: 处理异常输入, weight: 2,
             ask: "Does it deal with the empty, oversized or ambiguous input that this task will really meet?"}
      - id: rel.script_fallback
        title: Scripts and files
        title_zh: 脚本与文件
        checks:
          - {id: rel.script_fallback.has_scripts, title: Exact steps are scripted, title_zh: 确定性步骤有脚本, weight: 1,
             applies_to: [atomic, composite], measure: scripts, rules: [embedded-script, script-does-nothing],
             help: "If a step has one right answer, put it in a script, and call that through ${CLAUDE_SKILL_DIR} or your host's own anchor."}
          - {id: rel.script_fallback.files_work, title: Its files are there and work, title_zh: 文件齐全可用, weight: 3,
             themes: [files]}
      - id: rel.output_validation
        title: Output
        title_zh: 输出校验
        checks:
          - {id: rel.output_validation.declared, title: Defines its output, title_zh: 定义输出, weight: 2,
             applies_to: [atomic], ask: "Is the output defined closely enough to tell a right one from a wrong one?"}
          - {id: rel.output_validation.enforced, title: Checks its output, title_zh: 校验输出, weight: 2,
             applies_to: [atomic], ask: "Is there a step that would catch a wrong output before the user gets it?"}
      - id: rel.pipeline_routing
        title: Routing
        title_zh: 路由
        checks:
          - {id: rel.pipeline_routing.explicit_rules, title: Clear routes, title_zh: 路由规则明确, weight: 3,
             applies_to: [pipeline], ask: "For a given request, is it plain which child skill runs, and in what order?"}
          - {id: rel.pipeline_routing.cheap, title: Cheap routes, title_zh: 路由开销低, weight: 2,
             applies_to: [pipeline], ask: "Can the route be chosen from the parent alone, with no child opened?"}
      - id: rel.pipeline_boundaries
        title: Boundaries
        title_zh: 职责边界
        checks:
          - {id: rel.pipeline_boundaries.no_overlap, title: No overlap, title_zh: 互不重叠, weight: 2, absence: true,
             applies_to: [pipeline], ask: "Is each piece of work the job of only one child?"}
          - {id: rel.pipeline_boundaries.complete_coverage, title: No gaps, title_zh: 没有遗漏, weight: 2,
             applies_to: [pipeline], ask: "Is all that the parent promises done by some child?"}
      - id: rel.pipeline_io_protocol
        title: Hand-over
        title_zh: 交接协议
        checks:
          - {id: rel.pipeline_io_protocol.defined, title: Defined hand-overs, title_zh: 交接已定义, weight: 3,
             applies_to: [pipeline], ask: "Is what each child hands on defined, and is it what the next one expects?"}
      - id: rel.pipeline_partial_failure
        title: Partial failure
        title_zh: 部分失败
        checks:
          - {id: rel.pipeline_partial_failure.handled, title: Survives a failed child, title_zh: 子技能失败可处理, weight: 2,
             applies_to: [pipeline], ask: "When one child fails, is it clear what happens to the rest and to the work done?"}
      - id: rel.pipeline_subskill_quality
        title: Children
        title_zh: 子技能质量
        checks:
          - {id: rel.pipeline_subskill_quality.self_contained, title: Sound children, title_zh: 子技能自成一体, weight: 2,
             applies_to: [pipeline], measure: sound_children,
             help: "Mend the errors of each child, and have its description say when it applies."}
      - id: rel.composite_tool_index
        title: Index
        title_zh: 工具索引
        checks:
          - {id: rel.composite_tool_index.has_index, title: Lists its tools, title_zh: 列出所有工具, weight: 4,
             applies_to: [composite], ask: "Is there one place that lists every tool, with what it does and where it is?"}
      - id: rel.composite_orthogonality
        title: Separation
        title_zh: 工具正交
        checks:
          - {id: rel.composite_orthogonality.no_overlap, title: No twin tools, title_zh: 工具不重复, weight: 3,
             absence: true, applies_to: [composite], ask: "Is it free of tools that do the same job as another?"}
      - id: rel.composite_consistency
        title: Consistency
        title_zh: 一致性
        checks:
          - {id: rel.composite_consistency.unified, title: Shared conventions, title_zh: 约定统一, weight: 2,
             applies_to: [composite], ask: "Do the tools take input, give output and report errors in the same way?"}
      - id: rel.composite_discoverability
        title: Choosing a tool
        title_zh: 工具选择
        checks:
          - {id: rel.composite_discoverability.has_decision_tree, title: Guides the choice, title_zh: 指引选择, weight: 2,
             applies_to: [composite], ask: "Starting from a user's need, does it lead the agent to the right tool?"}

  - id: writeup
    title: Writeup
    title_zh: 文档质量
    max: 25
    dimensions:
      - id: meta
        title: Metadata
        title_zh: 元数据
        checks:
          - {id: meta.frontmatter_valid, title: It loads, title_zh: 可以加载, weight: 1, themes: [loading]}
          - {id: meta.required_fields, title: Required keys, title_zh: 必填字段, weight: 1.5,
             rules: [missing-name, missing-description, missing-frontmatter, incomplete-openclaw-listing]}
          - {id: meta.recommended_fields, title: Licence and version, title_zh: 许可证与版本, weight: 1,
             rules: {no-license: 0.5, no-version: 0.5}}
          - {id: meta.name_format, title: The name, title_zh: 名称格式, weight: 0.5,
             rules: [invalid-name, name-folder-mismatch, name-shadows-builtin, reserved-name]}
      - id: disc
        title: Discoverability
        title_zh: 可发现性
        checks:
          - {id: disc.length_ok, title: Length of the description, title_zh: 描述长度, weight: 1,
             rules: {missing-description: 1, description-too-long: 1, short-description: 0.5, repetitive-description: 0.5}}
          - {id: disc.has_trigger_cue, title: Says when to use it, title_zh: 说明何时使用, weight: 1.5,
             rules: {missing-description: 1, placeholder-description: 1, no-trigger-clause: 1, triggers-out-of-sight: 1,
                     vague-description: 1, overbroad-description: 1, description-cut-by-yaml: 1}}
          - {id: disc.third_person, title: Third person, title_zh: 第三人称, weight: 0.5,
             rules: {first-person-description: 1, tag-in-description: 1}}
          - {id: disc.keyword_coverage, title: The user's words, title_zh: 覆盖用户说法, weight: 2,
             ask: "Would the description match the different ways in which real users ask for this?"}
      - id: struct
        title: Structure
        title_zh: 结构
        checks:
          - {id: struct.has_headings, title: Easy to scan, title_zh: 便于浏览, weight: 1,
             rules: {wall-of-text: 0.5, deep-nesting: 0.5}}
          - {id: struct.has_workflow, title: A way through the task, title_zh: 有工作流程, weight: 1.5,
             applies_to: [atomic], ask: "Does it take the agent from the request to the result in an order that works?"}
          - {id: struct.md_well_formed, title: Sound Markdown, title_zh: 格式完好, weight: 0.5,
             rules: {unclosed-fence: 1, merge-conflict: 1, unbalanced-tag: 0.5}}
      - id: act
        title: Actionability
        title_zh: 可执行性
        checks:
          - {id: act.steps_atomic, title: One action a step, title_zh: 每步一个动作, weight: 2, applies_to: [atomic],
             ask: "Is each step one action, after which the agent can tell that it is done?"}
          - {id: act.io_explicit, title: Inputs and outputs, title_zh: 输入输出明确, weight: 1.5, applies_to: [atomic],
             ask: "Is it clear what the agent needs before it starts, and what it hands over at the end?"}
          - {id: act.tool_calls_clear, title: Plain instructions, title_zh: 指令清楚, weight: 1, themes: [writing],
             rules: {unlabelled-command: 0.25, keyword-stuffing: 1}}
          - {id: act.no_ambiguity, title: No ambiguity, title_zh: 没有歧义, weight: 1, absence: true,
             ask: "Is it free of instructions that conflict, or that two agents would read differently?"}
          - {id: act.has_examples, title: A worked example, title_zh: 有完整示例, weight: 0.5,
             ask: "Is there an example that shows a real input with the result that it should give?"}
      - id: safe
        title: Safety
        title_zh: 安全
        checks:
          - {id: safe.dangerous_ops_flagged, title: No unsafe act, title_zh: 无危险操作, weight: 1, themes: [security]}
          - {id: safe.secrets_policy, title: No secrets, title_zh: 无泄露密钥, weight: 1,
             rules: [leaked-credential, possible-credential, secret-in-command, reads-secrets]}
          - {id: safe.least_privilege, title: Least privilege, title_zh: 最小权限, weight: 0.5, absence: true,
             ask: "Does it keep to the access that the job needs, and take no step that cannot be undone without the
               user's leave?"}
          - {id: safe.privacy, title: Privacy, title_zh: 隐私, weight: 0.5, absence: true,
             ask: "Is it free of steps that store or send personal data without need?"}
      - id: maint
        title: Maintainability
        title_zh: 可维护性
        checks:
          - {id: maint.has_version, title: A version, title_zh: 有版本号, weight: 1, rules: {no-version: 1}}
          - {id: maint.declares_deps, title: Runs elsewhere, title_zh: 换台机器也能运行, weight: 1.5,
             rules: [undeclared-dependency, personal-path, hardcoded-install-path, path-from-root, link-leaves-skill,
                     backslash-path]}
          - {id: maint.has_tests, title: Tests, title_zh: 有测试, weight: 1, rules: {no-tests: 1}}
          - {id: maint.has_changelog, title: A changelog, title_zh: 有更新日志, weight: 0.5, rules: {no-changelog: 1}}

  - id: portability
    title: Portability
    title_zh: 可移植性
    max: 5
    bonus: true
    checks:
      - {id: port.spec_agnostic_frontmatter, title: Loads on any host, title_zh: 任何宿主都能加载, weight: 2,
         rules: {key-outside-spec: 0.5}, themes: [portability]}
      - {id: port.no_hardcoded_tools, title: Needs no one host's tools, title_zh: 不绑定特定宿主工具, weight: 3,
         absence: true, ask: "Is it free of steps that only one host's own tools could carry out?"}
