"""The English words whose part of speech the proposer needs to know."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VERBS = _words("""
accept access achieve adapt add address adjust adopt advise aggregate align allocate analyse analyze annotate answer
apply approve archive argue arrange ask assemble assert assess assign assist attach attribute audit author automate
avoid benchmark bootstrap brainstorm break bridge bring browse build bump cache calculate call cancel capture catch
categorize change chase check choose cite clarify classify clean clone close coach collect combine commit communicate
compare compile complete compose compress compute condense conduct configure confirm connect consolidate construct
consult continue contribute convert coordinate copy correct count cover craft create critique crop curate customize
cut debug decide decompose deduplicate define delegate delete deliver demonstrate deploy derive describe design detect
determine develop diagnose discover discuss dispatch display distil distill do document download draft draw drive edit
eliminate embed emit enable enforce enhance enrich ensure enumerate establish estimate evaluate examine execute expand
explain explore export expose extend extract facilitate fetch figure fill filter find finish fix flag follow forecast
format frame gather generate get give go grade group guide hand handle harden help highlight identify illustrate
implement import improve index ingest initialize insert inspect install instrument integrate interpret interview
investigate iterate judge keep know label land launch learn let link lint list load locate log look maintain make
manage manipulate map mark match measure meet mention merge migrate minimize mock model modernize modify modularize
monitor move name navigate negotiate normalize offer onboard open operate optimise optimize orchestrate organise
organize outline package parse patch pay perform persist pick plan plot polish populate port post practice predict
prepare present preserve prevent preview prioritise prioritize process produce profile promote proofread propagate
propose protect prototype prove provide provision prune publish pull push put quantify query rank rate reach read
rebase rebuild recommend reconcile record recover redact redesign reduce refactor refine reflect reformat reframe
refresh regenerate register rehearse relate release remember remind remove rename render renew reorder reorganize
repair replace reply report reproduce request research reset resize resolve respond restore restructure resume
retrieve retry return reuse revert review revise revisit rewrite roll rotate route run save scaffold scale scan
schedule score scrape screen search secure see seek select sell send serve set settle shape share ship shorten show
sign simplify simulate sketch skim solve sort specialize specify speed split spot stage standardize start state
stop store streamline strengthen structure study submit suggest summarise summarize support surface survey sweep
switch sync synthesize tag tailor take target teach tell test think tidy tighten trace track train transcribe
transform translate triage trigger trim troubleshoot tune turn unblock uncover understand unify update upgrade upload
upscale use validate verify view visualise visualize walk watch weigh wire work wrap write
""")
"""What people ask an agent to do."""

OFTEN_NOUNS = _words("""
access benchmark cache commit design document format group guide index label link list log map model name package post
process profile query rate record release report request research screen search stage state structure support survey
target test trigger view work
""")
"""Verbs that as often open a compound: "test coverage"."""

FINITE = _words("""
is are was were has have had does do did can cannot could should would will must may might need needs want wants asks
says mentions requires contains involves includes fails exists seems looks feels keeps isn't aren't doesn't don't
won't can't hasn't haven't depends dominates matters applies exceeds becomes gets got went shows returns be been
""")
"""Verbs that make a clause of the words around them."""

DETERMINERS = _words("""
a an the this that these those my our your their its his her any some each every all no
""")

PREPOSITIONS = _words("""
about across after against along among around as at before behind between beyond by during for from in inside into
like of on onto over per plus through to toward towards under until upon using versus via vs with within without
including covering based following aligned scoped
""")

CONJUNCTIONS = _words("""
and or but nor not so then than if unless when whenever while where whether because that which who what how why
""")

PRONOUNS = _words("""
i we you they he she it there someone somebody anyone user users claude
""")

NOT_GERUNDS = _words("""
string thing something anything nothing everything spring bring morning during existing missing ongoing incoming
upcoming pending remaining outstanding recurring including following marketing engineering pricing billing landing
""")

ADJECTIVES = _words("""
new old full good bad best better clean clear quick fast slow deep simple complex small large big short long high low
one two three four five six single multiple several other same own current recent existing missing whole entire first
next last latest main real right wrong ready complete modern robust secure custom weak strong raw more most just only
key core common open plain explicit concrete standalone relevant fuzzy vague rough safe free public private remote
senior effective accurate concise compact durable stale smart
""")
"""Those that no ending gives away."""

NOUNS_LIKE_ADJECTIVES = _words("""
proposal approval removal renewal portal journal tutorial signal manual terminal interval retrieval referral goal eval
archive drive objective initiative narrative retrospective alternative directive table variable deliverable metric
topic traffic rubric epic logic summary library glossary dictionary boundary salary vocabulary itinerary
""")

MASS_NOUNS = _words("""
code data work content text feedback research information software documentation advice evidence copy performance
security access context logic history memory infrastructure coverage analysis experience
""")
"""They take no "a"."""

COUNTED_ABSTRACTIONS = _words("""
application audience instance integration location migration notification organization presentation reference
sentence sequence specification vulnerability finding listing meeting setting session version solution function question
decision action document comment requirement environment
""")
"""They end as mass nouns do, and take an "a" all the same."""
