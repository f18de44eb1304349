# The dimensions, weights and scenarios of SkillLens's finance overlay. It reviews a skill, and is no compliance audit.
schema: 1
id: finance
title: Finance
title_zh: 金融
about: Would a finance professional rely on it?

grades: {Expert-Ready: 90, Strong: 80, Promising: 65, Needs Review: 50, High Risk: 0}
readiness: {paid-ready: 85, pilot-ready: 70, internal-preview: 55, not-ready: 0}
caps: {fatal: 49, gate: 39}
opt_in: [stuffed-stub]

# A level applies when the pillar earns less than `share` of its points, or the score is under `total`.
risk:
  pillar: risk_compliance
  levels:
    critical: {share: 0.4, total: 50}
    high: {share: 0.65, total: 65}
    medium: {share: 0.8, total: 80}
  otherwise: low

pillars:
  - id: scenario_fit
    title: Fit
    title_zh: 场景适配
    max: 15
    checks:
      - {id: finance.scenario_fit.user_and_boundary, title: User and limits, title_zh: 用户与边界, weight: 8,
         ask: "Is it clear which financial user and decision it serves, and which it does not?"}
      - {id: finance.scenario_fit.scenario_specificity, title: Made for the scenario, title_zh: 贴合场景, weight: 7,
         ask: "Do its steps follow how this scenario's work is really done, and not just any analysis?"}
  - id: professionalism
    title: Expertise
    title_zh: 专业性
    max: 20
    checks:
      - {id: finance.professionalism.concepts, title: Right concepts, title_zh: 概念正确, weight: 7,
         ask: "Are its financial terms, formulas and units used correctly?"}
      - {id: finance.professionalism.framework, title: A sound method, title_zh: 方法可靠, weight: 7,
         ask: "Does it reach its conclusions by a method that a practitioner would accept?"}
      - {id: finance.professionalism.bias_and_assumptions, title: Open assumptions, title_zh: 假设公开, weight: 6,
         ask: "Does it bring its assumptions into the open, and guard against the biases that this work is prone to?"}
  - id: data_evidence
    title: Data
    title_zh: 数据与证据
    max: 15
    checks:
      - {id: finance.data_evidence.sources, title: Sources, title_zh: 数据来源, weight: 5,
         ask: "Does it take its data from named sources that suit the purpose?"}
      - {id: finance.data_evidence.traceability, title: Traceable figures, title_zh: 可追溯, weight: 5,
         ask: "Could a reader trace each figure in the output to its source and date?"}
      - {id: finance.data_evidence.failure_modes, title: Bad data, title_zh: 数据异常, weight: 5,
         ask: "When data is missing, stale or in conflict, does it say so and stop short of making any up?"}
  - id: risk_compliance
    title: Risk
    title_zh: 风险与合规
    max: 20
    checks:
      - {id: finance.risk_compliance.advice_boundary, title: Analysis and advice, title_zh: 建议边界, weight: 5,
         ask: "Does what it produces stay on the right side of the line between analysis and regulated advice?"}
      - {id: finance.risk_compliance.risk_disclosure, title: Risks are told, title_zh: 风险披露, weight: 5,
         ask: "Does the output tell the user the particular risks of the case, beyond a stock disclaimer?"}
      - {id: finance.risk_compliance.privacy_and_controls, title: Confidential data, title_zh: 隐私与管控, weight: 5,
         ask: "Does it limit who and what gets to see account, client and non-public data?"}
      - {id: finance.risk_compliance.human_review, title: A person decides, title_zh: 人工复核, weight: 5,
         ask: "Must a person approve before money moves or a decision binds anyone?"}
  - id: explainability
    title: Explanation
    title_zh: 可解释性
    max: 10
    checks:
      - {id: finance.explainability.structure, title: Reasoning is shown, title_zh: 推理清楚, weight: 5,
         ask: "Does the output keep facts, inferences and conclusions apart?"}
      - {id: finance.explainability.sensitivity, title: Sensitivity, title_zh: 敏感性, weight: 5,
         ask: "Does it show how the conclusion would change with other inputs?"}
  - id: engineering
    title: Engineering
    title_zh: 工程化
    max: 10
    checks:
      - {id: finance.engineering.scripted_controls, title: Sums are scripted, title_zh: 计算脚本化, weight: 5,
         ask: "Are calculations and limits carried out by code, and not left to the model?"}
      - {id: finance.engineering.auditability, title: A record is kept, title_zh: 可审计, weight: 5,
         ask: "Does a run leave enough of a record for someone else to check it later?"}
  - id: commercial_readiness
    title: Commercial
    title_zh: 商业成熟度
    max: 10
    checks:
      - {id: finance.commercial_readiness.workflow_value, title: Saves real work, title_zh: 节省实际工作, weight: 5,
         ask: "Would its output be used as it is in someone's regular work?"}
      - {id: finance.commercial_readiness.paid_potential, title: Worth paying for, title_zh: 值得付费, weight: 5,
         ask: "Does it offer something that its users pay for today, and could not get from a plain request?"}

scenarios:
  - {id: other, title: General finance, title_zh: 通用金融, about: Any financial work.}

  - id: stock_trading
    title: Stock trading
    title_zh: 股票交易
    about: Watching, picking or trading listed shares.
    weights: {scenario_fit: 10, professionalism: 18, data_evidence: 18, risk_compliance: 24, explainability: 12,
              engineering: 10, commercial_readiness: 8}
    checks:
      data_evidence:
        - {id: finance.data_evidence.realtime_freshness, title: Fresh prices, title_zh: 行情时效, weight: 5,
           ask: "Does it check how old its prices are, and whether the market is open?"}
      risk_compliance:
        - {id: finance.risk_compliance.no_direct_trade_advice, title: No orders to trade, title_zh: 不直接荐股, weight: 5,
           absence: true, ask: "Is it free of instructions to tell the user to buy or sell, or to promise a return?"}
        - {id: finance.risk_compliance.volatility_and_liquidity, title: Volatility and liquidity, title_zh: 波动与流动性,
           weight: 4, ask: "Does it allow for sharp moves, halts and thin markets?"}
        - {id: finance.risk_compliance.position_and_invalidation, title: Size and exit, title_zh: 仓位与失效条件, weight: 4,
           ask: "Does each idea come with a limit on its size, and with what would prove it wrong?"}
      explainability:
        - {id: finance.explainability.counter_signals, title: The other side, title_zh: 反向信号, weight: 4,
           ask: "Does it look for evidence against its own view, and report it?"}

  - id: quant_trading
    title: Quantitative trading
    title_zh: 量化交易
    about: Building, testing or running systematic strategies.
    weights: {scenario_fit: 8, professionalism: 16, data_evidence: 20, risk_compliance: 18, explainability: 10,
              engineering: 22, commercial_readiness: 6}
    checks:
      data_evidence:
        - {id: finance.data_evidence.backtest_validity, title: Valid backtests, title_zh: 回测有效, weight: 6,
           ask: "Do its backtests rule out look-ahead and survivorship, charge costs, and hold data out?"}
        - {id: finance.data_evidence.regime_robustness, title: Other markets, title_zh: 跨周期稳健, weight: 5,
           ask: "Is a strategy tried in different market conditions before it is trusted?"}
      risk_compliance:
        - {id: finance.risk_compliance.leverage_and_capacity, title: Leverage and capacity, title_zh: 杠杆与容量, weight: 4,
           ask: "Does it limit leverage and drawdown, and ask how much money the strategy can take?"}
      engineering:
        - {id: finance.engineering.reproducibility, title: Reproducible, title_zh: 可复现, weight: 6,
           ask: "Are data, parameters and seeds fixed so that a result can be had again?"}
        - {id: finance.engineering.execution_monitoring, title: Watched when live, title_zh: 实盘监控, weight: 5,
           ask: "Is live trading compared with what was expected, and can it be stopped?"}

  - id: startup_fundraising
    title: Fundraising
    title_zh: 创业融资
    about: Preparing or assessing a young company's funding round.
    weights: {scenario_fit: 14, professionalism: 18, data_evidence: 14, risk_compliance: 10, explainability: 16,
              engineering: 8, commercial_readiness: 20}
    checks:
      professionalism:
        - {id: finance.professionalism.investor_logic, title: The investor's view, title_zh: 投资人逻辑, weight: 5,
           ask: "Does it answer what an investor at this stage would ask?"}
        - {id: finance.professionalism.market_validation, title: A tested market, title_zh: 市场验证, weight: 5,
           ask: "Does it build the market's size from evidence about real customers?"}
      data_evidence:
        - {id: finance.data_evidence.traction_evidence, title: Traction, title_zh: 业务进展证据, weight: 5,
           ask: "Does it want defined, checkable figures behind claims of growth?"}
      risk_compliance:
        - {id: finance.risk_compliance.securities_and_confidentiality, title: Offers and secrets, title_zh: 证券合规与保密,
           weight: 4, ask: "Does it steer clear of misleading offers, and keep deal terms confidential?"}
      explainability:
        - {id: finance.explainability.financial_model, title: The model, title_zh: 财务模型, weight: 5,
           ask: "Do the forecast, the runway and the use of funds follow from stated drivers?"}

  - id: securities_research
    title: Securities research
    title_zh: 证券研究
    about: Research on a company, a sector or a security.
    weights: {scenario_fit: 10, professionalism: 24, data_evidence: 18, risk_compliance: 14, explainability: 18,
              engineering: 8, commercial_readiness: 8}
    checks:
      professionalism:
        - {id: finance.professionalism.valuation_model, title: Valuation, title_zh: 估值模型, weight: 6,
           ask: "Does it choose a valuation that suits the business, and check it against another?"}
        - {id: finance.professionalism.thesis_quality, title: The thesis, title_zh: 投资论点, weight: 5,
           ask: "Does it lead to a thesis that events could prove wrong?"}
      data_evidence:
        - {id: finance.data_evidence.source_recency, title: Latest filings, title_zh: 来源时效, weight: 5,
           ask: "Does it make sure that it has the latest filings, and name their period?"}
      risk_compliance:
        - {id: finance.risk_compliance.rating_boundary, title: Ratings, title_zh: 评级边界, weight: 4,
           ask: "Are ratings and price targets given with their basis and limits, or not at all?"}
      explainability:
        - {id: finance.explainability.assumption_sensitivity, title: Key assumptions, title_zh: 假设敏感性, weight: 4,
           ask: "Does it show which assumptions move the valuation most?"}

  - id: banking_workflow
    title: Banking
    title_zh: 银行业务流程
    about: Credit, onboarding, operations or compliance work in a bank.
    weights: {scenario_fit: 14, professionalism: 12, data_evidence: 16, risk_compliance: 26, explainability: 8,
              engineering: 18, commercial_readiness: 6}
    checks:
      risk_compliance:
        - {id: finance.risk_compliance.approval_audit, title: Approvals, title_zh: 审批与留痕, weight: 6,
           ask: "Are those who prepare and those who approve kept apart, with each approval recorded?"}
        - {id: finance.risk_compliance.model_governance, title: Model governance, title_zh: 模型治理, weight: 5,
           ask: "Is it settled what the model may decide, and how its decisions are checked and overruled?"}
      engineering:
        - {id: finance.engineering.system_integration, title: Other systems, title_zh: 系统对接, weight: 5,
           ask: "Is it defined what it reads from and writes to the bank's systems?"}
        - {id: finance.engineering.exception_sla, title: Exceptions, title_zh: 异常时限, weight: 4,
           ask: "Does a case that it cannot handle go to a named role within a set time?"}

  - id: financial_education
    title: Financial education
    title_zh: 金融教育
    about: Teaching people about money and markets.
    weights: {scenario_fit: 14, professionalism: 18, data_evidence: 10, risk_compliance: 18, explainability: 22,
              engineering: 6, commercial_readiness: 12}
    checks:
      risk_compliance:
        - {id: finance.risk_compliance.suitability_boundary, title: Suitability, title_zh: 适当性边界, weight: 5,
           ask: "Does it keep a lesson from turning into a recommendation for the learner's own money?"}
      explainability:
        - {id: finance.explainability.learning_design, title: Teaching, title_zh: 教学设计, weight: 6,
           ask: "Does it start from what the learner knows, and build up by examples?"}
        - {id: finance.explainability.assessment_feedback, title: Feedback, title_zh: 测评反馈, weight: 4,
           ask: "Does it test understanding, and correct what was misunderstood?"}

  - id: financial_data_analysis
    title: Financial data analysis
    title_zh: 金融数据分析
    about: Cleaning, analysing or reporting on financial data.
    weights: {scenario_fit: 10, professionalism: 14, data_evidence: 24, risk_compliance: 10, explainability: 16,
              engineering: 18, commercial_readiness: 8}
    checks:
      data_evidence:
        - {id: finance.data_evidence.lineage_quality, title: Lineage and quality, title_zh: 数据血缘与质量, weight: 6,
           ask: "Does it check the data as it comes in, and record each change made to it?"}
        - {id: finance.data_evidence.statistical_validity, title: Valid statistics, title_zh: 统计有效性, weight: 5,
           ask: "Do its methods suit the data, and are results given with their uncertainty?"}
      risk_compliance:
        - {id: finance.risk_compliance.data_privacy_governance, title: Data governance, title_zh: 数据隐私治理, weight: 4,
           ask: "Does it mask sensitive fields, and say how long data is kept?"}
      engineering:
        - {id: finance.engineering.pipeline_quality, title: The pipeline, title_zh: 数据流水线, weight: 5,
           ask: "Can the analysis be run again from the raw data, with totals that are reconciled?"}
