# Headings and labels, keyed by their English. Translated by a model.

"Made by skilldoctor {version}": 由 skilldoctor {version} 生成
"Skill report": 技能报告
"Library report": 技能库报告
"{name} rubric": "{name}评分标准"
"atomic skill": 原子技能
"pipeline skill": 流水线技能
"composite skill": 组合技能

# Scores
"Score": 得分
"Grade": 等级
"Gate": 安全门禁
"Pillar": 支柱
"bonus": 附加分
"unsafe": 不安全
"mean {mean} · lowest {lowest}": 平均 {mean} · 最低 {lowest}
"The security gate fails.": 未通过安全门禁。
"The score is capped by `{rule}`.": 得分因 `{rule}` 被封顶。
"Checks not judged: {n}. They need a model or an outside fact, and are no part of the score.": 有 {n} 项检查未评判：它们需要模型或外部信息，不计入得分。
"Findings hidden by a setting or a comment: {n}.": 有 {n} 个问题被设置或注释隐藏。
"As a package of {n}: total {total}, mean {mean}, integrity {integrity}, redundancy {redundancy}.": 作为含 {n} 个技能的技能包：总分 {total}，平均 {mean}，完整性系数 {integrity}，冗余系数 {redundancy}。
"The rubric's checks": 评分标准的各项检查
"Dimension": 维度
"Check": 检查项
"Result": 结果
"Detail": 说明
"pass": 通过
"partial": 部分通过
"fail": 未通过
"not judged": 未评判
"needs a review": 需要模型评审
"Skills inside it": 子技能

# Findings
"What to mend first": 优先改进项
"Points": 可得分数
"points": 分
"Problem": 问题
"What to do": 建议
"Findings": 发现的问题
"No findings.": 未发现问题。
"Error": 错误
"Warning": 警告
"Note": 提示
"Errors": 错误
"Warnings": 警告
"Notes": 提示

# A library
"{n} skills": "{n} 个技能"
"Skill": 技能
"Skills": 技能
"Path": 路径
"Mean score": 平均分
"Fail the security gate": 未通过安全门禁
"Across the library": 跨技能的问题
"Filter by name, path or rule": 按名称、路径或规则筛选
"Every grade": 全部等级
"Every skill": 全部技能
"With errors": 有错误
"With warnings": 有警告
"No skill matches.": 没有符合条件的技能。
"The rest does not fit in a job summary. `--format markdown` gives all of it.": 其余内容超出作业摘要的容量。`--format markdown` 可输出完整报告。

# Measurements
"Measurements": 测量结果
"This score comes from reading the files. A clean audit is no proof that a skill works: `skilldoctor eval` measures whether it fires, and `skilldoctor bench` whether it helps.": 得分仅来自对文件的静态检查。检查无问题并不能证明技能有效：`skilldoctor eval` 测量它是否触发，`skilldoctor bench` 测量它是否有帮助。
"Trigger rates": 触发率
"Measured": 已实测
"Estimate": 估算
"Stale": 已过期
"By the local estimate. No model was run.": 由本地判定器估算，未调用模型。
"An estimate compares words. `skilldoctor eval` measures with a model.": 估算只比较用词。`skilldoctor eval` 会用模型实测。
"The description that the model sees has changed since. These rates are of the old one.": 模型看到的描述此后已有改动，这些比率属于旧的描述。
"Failed calls are in no rate. There were {n}.": 有 {n} 次调用失败，未计入任何比率。
"The spec is a draft. Prompts made from the skill's own words flatter it.": 评测用例仍是草稿。提示词取自技能自身的措辞，结果会偏高。
"Fires when it should": 应触发时的触发率
"Fires when it should not": 不应触发时的误触发率
"95% interval {low} to {high}, n = {n}": 95% 区间 {low} 至 {high}，n = {n}
"no prompts of this kind": 没有这类提示词
"{n} prompts": "{n} 条提示词"
"Prompt": 提示词
"Should fire": 应触发
"Chance": 概率
"Fired": 触发次数
"right": 正确
"wrong": 错误
"unsure": 不确定
"yes": 是
"no": 否
"With the skill and without": 使用与不使用技能的对比
"With the skill": 使用技能
"Without it": 不使用技能
"of assertions passed": 断言通过率
"Lift, in points": 提升（百分点）
"Bench score": 对比测试得分
"Recommended": 推荐
"Acceptable": 可接受
"Needs improvement": 需要改进
"answers given by another agent": 回答来自另一个智能体
"A model judged these assertions.": 这些断言由模型评判。
"Review": 评审
"Model-judged": 模型评判
"Score with the review": 计入评审后的得分
"Answers counted": 有效回答
"risk: {level}": 风险：{level}
"The skill holds instructions that are aimed at its reviewer.": 该技能含有针对评审者的指令。
"{n} questions": "{n} 个问题"

# The advice of the bundled rubrics' measures
"Keep the body under 6,000 characters, and move what only some uses need into references/.": 把正文控制在 6,000 个字符以内，只有部分场景需要的内容移到 references/。
"Move the detail into references/, and say in SKILL.md when to read each file.": 把细节移到 references/，并在 SKILL.md 中说明何时阅读每个文件。
"If a step has one right answer, put it in a script, and call that through ${CLAUDE_SKILL_DIR} or your host's own anchor.": 若某个步骤只有一个正确答案，请把它写成脚本，并通过 ${CLAUDE_SKILL_DIR} 或所用宿主的锚点调用。
"Mend the errors of each child, and have its description say when it applies.": 修正每个子技能的错误，并在其描述中说明何时适用。
"Put the detail that some uses need in references/.": 把部分场景才需要的细节放入 references/。
"Check the skill against the tools that it uses, and commit what has to change.": 对照技能所用的工具检查一遍，并提交必要的改动。
"Publish it from the account of the project that it serves.": 用它所服务的项目的账号来发布。
"Publish it in a repository that its users follow.": 发布到其用户关注的仓库中。
"Put the skill in its category's folder, or give `category` under `metadata`.": 把技能放入所属类别的文件夹，或在 `metadata` 下写明 `category`。
"List in `allowed-tools` only what the skill needs to run without a prompt.": 在 `allowed-tools` 中只列出技能需要免确认运行的工具。
"Depend on fewer services, and install from one pinned manifest.": 减少依赖的服务，并从一份固定了版本的清单安装。
"Write out the commands to run and the results to expect, each in a code block.": 写出要运行的命令和预期结果，各放在一个代码块中。
"Aim for 600 tokens, and move what only some uses need into files that SKILL.md names.": 尽量控制在 600 个 token 左右，只有部分场景需要的内容移到由 SKILL.md 指明的文件中。
"These are a model's opinions of the text.": "这些是模型对文本的看法。"
"too unsure for an interval": "不确定性太大，无法给出区间"
"untested": "未测试"
"Source": "来源"
"by files": "依据文件"
"estimated": "估计"
"measured": "实测"
"bench": "对照测试"
"reviewed": "评审"
"The files alone score {score}, and gates go by that.": "仅按文件计分为 {score}，门禁以此为准。"
"It fails the security gate: {problem}.": "未通过安全门禁：{problem}。"
"By the estimate, it misses {n} of {total} prompts.": "据估计，{total} 条提示中有 {n} 条未触发。"
"It misses {n} of {total} prompts.": "{total} 条提示中有 {n} 条未触发。"
"By the estimate, it fires on {n} of {total} near misses.": "据估计，{total} 条不应触发的提示中有 {n} 条误触发。"
"It fires on {n} of {total} near misses.": "{total} 条不应触发的提示中有 {n} 条误触发。"
"In the bench, answers were not good enough with the skill.": "对照测试中，使用该技能的回答不够好。"
"A model's review found faults that the rules cannot see.": "模型评审发现了规则看不到的问题。"
"It fires on {n} of {total} prompts.": "{total} 条提示中有 {n} 条触发。"
"It held up in the bench. Whether it fires is untested.": "通过了对照测试，但是否会触发尚未测试。"
"Untested: nothing shows yet that it fires.": "未测试：尚无模型证明它会触发或有帮助。"
"Repair the description, and measure it again.": "修改描述，然后重新测量。"
