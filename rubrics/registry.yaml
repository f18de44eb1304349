# CryptoSkill's pillars and weights. docs/origins.md lists the differences.
schema: 1
id: registry
title: Registry
title_zh: 注册表
about: Can a registry list it, as current, traceable and safe?

grades: {A: 80, B: 60, C: 40, D: 20, F: 0}
deductions: {error: 1, warning: 0.5, note: 0.25}
caps: {fatal: 19, gate: 39}
opt_in: [stuffed-stub]

# As errors, these fail the gate.
severities: {plain-http: error, long-base64: error, calls-eval: error}

categories: [ai-crypto, analytics, chains, defi, dev-tools, exchanges, identity, mcp-servers, payments,
             prediction-markets, social, trading, wallets]

pillars:
  - id: static
    title: Static
    title_zh: 静态质量
    max: 40
    dimensions:
      - id: documentation
        title: Documentation
        title_zh: 文档
        checks:
          - {id: documentation.description, title: The description, title_zh: 描述, weight: 4, themes: [description],
             rules: [missing-description]}
          - {id: documentation.body, title: The body, title_zh: 正文, weight: 4, themes: [writing],
             rules: {keyword-stuffing: 1}}
          - {id: documentation.version, title: A version, title_zh: 版本号, weight: 1, rules: {no-version: 1}}
          - {id: documentation.hosts, title: Fits other hosts, title_zh: 适配其他宿主, weight: 1, themes: [portability],
             rules: [incomplete-openclaw-listing]}
      - id: completeness
        title: Completeness
        title_zh: 完整性
        checks:
          - {id: completeness.files, title: Its files are there and work, title_zh: 文件齐全可用, weight: 2, themes: [files]}
          - {id: completeness.source, title: SOURCE.md, weight: 2, rules: {no-source-note: 1}}
          - {id: completeness.references, title: References, title_zh: 参考资料, weight: 2, measure: references,
             rules: [unreachable-reference, empty-reference], help: "Put the detail that some uses need in references/."}
          - {id: completeness.scripts, title: Scripts, title_zh: 脚本, weight: 1, measure: scripts,
             rules: {script-does-nothing: 1, script-syntax: 1}, help: "If a step has one right answer, put it in a script, and call that through ${CLAUDE_SKILL_DIR} or your host's own anchor."}
          - {id: completeness.record, title: _meta.json, weight: 1, rules: {no-registry-record: 1}}
      - id: freshness
        title: Freshness
        title_zh: 时效性
        checks:
          - {id: freshness.last_change, title: Recently changed, title_zh: 近期有更新, weight: 7, measure: freshness,
             help: "Check the skill against the tools that it uses, and commit what has to change."}
      - id: provenance
        title: Provenance
        title_zh: 来源
        checks:
          - {id: provenance.origin, title: Author and source, title_zh: 作者与出处, weight: 4, rules: {unknown-origin: 0.7}}
          - {id: provenance.owner, title: An owner with ten repositories, title_zh: 所有者有十个仓库, weight: 2,
             measure: owner_repositories, help: "Publish it from the account of the project that it serves."}
          - {id: provenance.stars, title: Five stars, title_zh: 至少五颗星, weight: 1, measure: stars,
             help: "Publish it in a repository that its users follow."}
          - {id: provenance.license, title: A licence, title_zh: 许可证, weight: 1, rules: {no-license: 1}}
      - id: structure
        title: Structure
        title_zh: 结构
        checks:
          - {id: structure.name, title: The name, title_zh: 名称, weight: 3,
             rules: [invalid-name, missing-name, name-folder-mismatch, name-shadows-builtin, reserved-name]}
          - {id: structure.category, title: A category, title_zh: 分类, weight: 2, measure: category,
             help: "Put the skill in its category's folder, or give `category` under `metadata`."}
          - {id: structure.loads, title: It loads, title_zh: 可以加载, weight: 2, themes: [loading]}

  - id: security
    title: Security
    title_zh: 安全
    max: 20
    checks:
      - {id: security.credentials, title: Credentials, title_zh: 凭据, weight: 6,
         rules: [leaked-credential, possible-credential, secret-in-command, reads-secrets, exfiltration]}
      - {id: security.code, title: Code and directives, title_zh: 代码与指令, weight: 6, themes: [security],
         rules: {calls-eval: 1, calls-exec: 0.33, command-through-shell: 0.17}}
      - {id: security.permissions, title: Permissions, title_zh: 权限范围, weight: 4, measure: permissions,
         rules: [undeclared-permission, broad-permission, automatic-command],
         help: "List in `allowed-tools` only what the skill needs to run without a prompt."}
      - {id: security.supply_chain, title: Supply chain, title_zh: 供应链, weight: 4, measure: supply_chain,
         rules: [runs-download, suspicious-url, vulnerable-dependency, bundled-binary, unreadable-code],
         help: "Depend on fewer services, and install from one pinned manifest."}

  - id: depth
    title: Depth
    title_zh: 深度
    max: 40
    measure: fund_depth
    help: "`skilldoctor bench` shows the fund scenarios that went wrong."
    checks:
      - {id: depth.scripts, title: Working scripts, title_zh: 可用的脚本, weight: 5, measure: scripts,
         rules: {script-does-nothing: 1, script-syntax: 1, script-not-executable: 0.5, undeclared-dependency: 0.5},
         help: "If a step has one right answer, put it in a script, and call that through ${CLAUDE_SKILL_DIR} or your host's own anchor."}
      - {id: depth.written_out, title: Commands and code, title_zh: 命令与代码, weight: 7, measure: code_blocks,
         rules: {missing-file: 0.5, broken-link: 0.5, script-does-nothing: 0.5, keyword-stuffing: 1},
         help: "Write out the commands to run and the results to expect, each in a code block."}
      - {id: depth.definite, title: Nothing left to guess, title_zh: 无需猜测, weight: 3,
         rules: {vague-wording: 0.3, vague-description: 0.5, leftover-placeholder: 0.5, keyword-stuffing: 1,
                 broken-link: 1}}
      - {id: depth.actionability, title: Actionability, title_zh: 可执行性, weight: 3,
         ask: "Could an agent do the task from these commands, scripts and endpoints, without guessing at any?"}
      - {id: depth.specificity, title: Specificity, title_zh: 具体程度, weight: 7,
         ask: "Does it give the exact addresses, networks, parameters and limits that the task depends on?"}
      - {id: depth.examples, title: Examples, title_zh: 示例, weight: 5,
         ask: "Do its examples show real requests, with the calls to make and the results to expect?"}
      - {id: depth.errors, title: Error handling, title_zh: 错误处理, weight: 6,
         ask: "For the errors and limits that this task will really meet, does it say what the agent does next?"}
      - {id: depth.integration, title: Integration, title_zh: 集成, weight: 4,
         ask: "Is it clear how its results pass to the other tools, skills or protocols that a user would need next?"}
      - {id: bonus.mcp.install, title: Installing the server, title_zh: 安装服务器, weight: 2, bonus: true,
         applies_to: [mcp-servers], ask: "Does it give a complete command that installs or connects the server?"}
      - {id: bonus.mcp.tools, title: The server's tools, title_zh: 服务器工具, weight: 3, bonus: true,
         applies_to: [mcp-servers], ask: "Is each tool or endpoint described, with its arguments and its result?"}
      - {id: bonus.analytics.sources, title: Data sources, title_zh: 数据来源, weight: 3, bonus: true,
         applies_to: [analytics], ask: "Can each figure be traced to a named source?"}
      - {id: bonus.analytics.limits, title: Limits and age of data, title_zh: 限流与数据时效, weight: 2, bonus: true,
         applies_to: [analytics], ask: "Does it give the sources' rate limits, and how old their data may be?"}
      - {id: bonus.identity.standards, title: Standards, title_zh: 标准, weight: 2, bonus: true,
         applies_to: [identity], ask: "Does it say which ERC or other standards it follows, and use them correctly?"}
      - {id: bonus.identity.privacy, title: Privacy, title_zh: 隐私, weight: 3, bonus: true,
         applies_to: [identity], ask: "Does it say what becomes public, and keep the rest private?"}
      - {id: bonus.dev.commands, title: Build and test, title_zh: 构建与测试, weight: 3, bonus: true,
         applies_to: [dev-tools], ask: "Does it give commands that build and test the result?"}
      - {id: bonus.dev.support, title: What it supports, title_zh: 支持范围, weight: 2, bonus: true,
         applies_to: [dev-tools], ask: "Is it clear which chains or frameworks it works with, and what differs between them?"}
