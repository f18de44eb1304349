"""The shapes of providers' credentials. In each pattern, the group is the part that must stay secret."""

_WORD = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"
_HEX = "[0-9a-f]"
_IS = r"""(?:["'`*]*[ \t]*(?::=|=>|[:=])\**| is:? )[ \t]*"""
_GIVEN = rf"""{_IS}["'`]?"""

PRIVATE = {
    "an AWS access key": r"\b(?:AKIA|ASIA|ABIA|ACCA)([A-Z0-9]{16})\b",
    "an AWS secret key": rf"(?i:secret[_ ]?access[_ ]?key|aws[_ ]?secret(?:[_ ]?key)?){_GIVEN}([A-Za-z0-9/+]{{40}})",
    "an Amazon Bedrock key": r"\bABSK([A-Za-z0-9+/]{60,}=*)",
    "an Anthropic key": rf"\bsk-ant-(?:[a-z]+\d\d-)?({_URLSAFE}{{24,}})",
    "an OpenAI key": rf"\bsk-(?:proj|svcacct|admin|None)-({_URLSAFE}{{24,}})",
    "an OpenRouter key": rf"\bsk-or-v1-({_WORD}{{32,}})",
    "an OpenAI or DeepSeek key": rf"\bsk-({_WORD}{{32,}})",
    "a Langfuse key": r"\bsk-lf-([0-9a-f-]{36})",
    "a Groq key": rf"\bgsk_({_WORD}{{40,}})",
    "an xAI key": rf"\bxai-({_WORD}{{60,}})",
    "a Perplexity key": rf"\bpplx-({_WORD}{{40,}})",
    "a Hugging Face token": rf"\b(?:hf|api_org)_({_WORD}{{30,}})",
    "a Replicate token": rf"\br8_({_WORD}{{35,}})",
    "an NVIDIA key": rf"\bnvapi-({_URLSAFE}{{50,}})",
    "an ElevenLabs key": rf"\bsk_({_HEX}{{48}})\b",
    "a Pinecone key": r"\bpcsk_(\w{50,})",
    "a LangSmith key": r"\blsv2_(?:pt|sk)_(\w{32,})",
    "a Tavily key": rf"\btvly-(?:dev-|prod-)?({_WORD}{{28,}})",
    "a Firecrawl key": rf"\bfc-({_HEX}{{32}})\b",
    "an Apify token": rf"\bapify_api_({_WORD}{{30,}})",
    "a GitHub token": rf"\bgh[pousr]_({_WORD}{{30,}})|\bgithub_pat_(\w{{40,}})",
    "a GitLab token": rf"\bgl(?:pat|ptt|dt|rt|cbt|oas|soat|agent)-({_URLSAFE}{{20,}}(?:\.\w+)*)",
    "an Atlassian token": r"\bAT(?:ATT|CTT|BB)([A-Za-z0-9_=-]{28,})",
    "a Google API key": rf"\bAIza({_URLSAFE}{{33,}})",
    "a Google OAuth secret": rf"\bGOCSPX-({_URLSAFE}{{24,}})",
    "a Google OAuth token": rf"\bya29\.([A-Za-z0-9_.-]{{50,}})|\b1//0({_URLSAFE}{{60,}})",
    "an Azure key": r"\b(?:AccountKey|SharedAccessKey)=([A-Za-z0-9+/]{40,}=*)",
    "an Azure client secret": r"\dQ~([A-Za-z0-9_~.-]{31,})",
    "an Alibaba Cloud key": rf"\bLTAI({_WORD}{{16,}})",
    "a Tencent Cloud key": rf"\bAKID({_WORD}{{32}})\b",
    "a DigitalOcean token": rf"\bdo[opr]_v1_({_HEX}{{64}})",
    "a Heroku key": rf"\bHRKU-({_URLSAFE}{{36,}})",
    "a Fly.io token": rf"\bfo1_({_URLSAFE}{{40,}})|\bfm2_([A-Za-z0-9+/_-]{{80,}})",
    "a Netlify token": rf"\bnfp_({_WORD}{{32,}})",
    "a Vercel token": rf"\bvc[pkai]_({_WORD}{{40,}})|\bvercel_blob_rw_(\w{{36,}})",
    "a Supabase key": rf"\bsbp_({_HEX}{{40}})|\bsb_secret_({_URLSAFE}{{24,}})",
    "a PlanetScale credential": rf"\bpscale_(?:tkn|pw|oauth)_({_URLSAFE}{{32,}})",
    "a Databricks token": rf"\bdapi({_HEX}{{32}})\b",
    "a Vault token": rf"\bhv[sbr]\.({_URLSAFE}{{24,}})",
    "a Terraform Cloud token": rf"\.atlasv1\.({_URLSAFE}{{50,}})",
    "a Pulumi token": rf"\bpul-({_HEX}{{40}})",
    "a Doppler token": rf"\bdp\.(?:pt|st|sa|ct)\.(?:[a-z_]+\.)?({_WORD}{{40,}})",
    "a 1Password token": r"\bops_(eyJ[A-Za-z0-9+/_-]{100,})",
    "a Tailscale key": rf"\btskey-[a-z]+-({_WORD}{{8,}}-{_WORD}{{20,}})",
    "an age secret key": r"\bAGE-SECRET-KEY-1([A-Z0-9]{58})",
    "an npm token": rf"\bnpm_({_WORD}{{36,}})",
    "a PyPI token": rf"\bpypi-(AgE{_URLSAFE}{{40,}})",
    "a RubyGems key": rf"\brubygems_({_HEX}{{48}})",
    "a Docker token": rf"\bdckr_[po]at_({_URLSAFE}{{24,}})",
    "a JFrog key": rf"\bAKCp({_WORD}{{60,}})",
    "a CircleCI token": r"\bCCIPAT_(\w{40,})",
    "a Slack token": rf"\b(?:xox[abeprs]|xapp)-(\d[\d-]*-{_WORD}{{16,}}{_URLSAFE}*)",
    "a Slack webhook": rf"hooks\.slack\.com/(?:services|workflows|triggers)/T\w+/(?:\w+/)+({_WORD}{{20,}})",
    "a Discord webhook": rf"discord(?:app)?\.com/api/webhooks/\d+/({_URLSAFE}{{50,}})",
    "a Discord bot token": rf"\b[MNO][DTjz]{_WORD}{{22,24}}\.({_URLSAFE}{{6}}\.{_URLSAFE}{{27,}})",
    "a Telegram bot token": rf"\d{{6}}:(AA{_URLSAFE}{{32,}})",
    "a Meta access token": rf"\bEAA[A-Z]({_WORD}{{90,}})(?:[\s\"'&]|$)",
    "a Stripe live key": rf"\b[sr]k_(?:live|prod)_({_WORD}{{20,}})",
    "a webhook signing secret": r"\bwhsec_([A-Za-z0-9+/]{30,})",
    "a Square token": rf"\bsq0(?:atp|csp)-({_URLSAFE}{{22,}})",
    "a Braintree token": rf"access_token\$production\$\w+\$({_HEX}{{32}})",
    "a Shopify token": rf"\bshp(?:at|ca|pa|ss)_({_WORD}{{32,}})",
    "a Twilio key": rf"\bSK({_HEX}{{32}})\b",
    "a SendGrid key": rf"\bSG\.({_URLSAFE}{{16,}}\.{_URLSAFE}{{30,}})",
    "a Mailgun key": rf"\bkey-({_HEX}{{32}})\b",
    "a Mailchimp key": rf"\b({_HEX}{{32}})-us\d\d?\b",
    "a Brevo key": rf"\bxkeysib-({_URLSAFE}{{64,}})",
    "a Resend key": rf"\bre_({_WORD}{{8}}_{_WORD}{{24}})\b",
    "a Notion token": rf"\b(?:ntn_|secret_)({_WORD}{{43,}})",
    "a Linear key": rf"\blin_(?:api|oauth)_({_WORD}{{36,}})",
    "an Airtable token": rf"\bpat{_WORD}{{14}}\.({_HEX}{{64}})",
    "a Figma token": rf"\bfigd_({_URLSAFE}{{36,}})",
    "a HubSpot token": r"\bpat-(?:na|eu)\d-([0-9a-f-]{36})",
    "a Postman key": r"\bPMAK-([0-9a-f-]{50,})",
    "a Dropbox token": rf"\bsl\.(?:u\.)?({_URLSAFE}{{120,}})",
    "a Sentry token": r"\bsntry[su]_([A-Za-z0-9+/=_]{50,})",
    "a Grafana token": r"\bgl(?:sa|c)_([A-Za-z0-9+/=_]{32,})",
    "a New Relic key": r"\bNRAK-([A-Z0-9]{27})",
    "a PostHog key": rf"\bphx_({_WORD}{{40,}})",
    "a Mapbox secret token": rf"\bsk\.(eyJ{_URLSAFE}{{40,}}\.{_URLSAFE}{{20,}})",
    "a wallet's extended private key": r"\b[xyz]prv([1-9A-HJ-NP-Za-km-z]{100,})",
    "a wallet's private key": (
        r"(?i:priv(?:ate)?[_ -]?key(?:ToAccount)?|(?:wallet|signer|deployer|eth|evm)_?(?:key|secret|pk)"
        rf"|\bwallet|from_?key|from_?base58\w*)(?:{_GIVEN}|[ (]+(?:is )?[\"'`]?)"
        r"(?:(?:0x)?([0-9a-fA-F]{64})\b|([5KL][1-9A-HJ-NP-Za-km-z]{50,51})\b|([1-9A-HJ-NP-Za-km-z]{86,88})\b)"
    ),
    "a wallet's key pair": r"(?i:secret_?key|private_?key|keypair)[^\n\[]{0,40}\[\s*((?:\d{1,3},\s*){63}\d{1,3})\s*\]",
    "an Azure access signature": r"\.core\.windows\.net/[^\s\"']*[?&]sig=([A-Za-z0-9%+/]{40,}=*)",
    "a registry's token": rf":_authToken=({_URLSAFE}{{32,}})",
}

LOW_VALUE = {"a Stripe test key": rf"\b[sr]k_test_({_WORD}{{20,}})"}

JWT = rf"\beyJ{_URLSAFE}{{8,}}\.(eyJ{_URLSAFE}{{8,}}\.{_URLSAFE}{{16,}})"
URL_PASSWORD = r"""://[^\s/:@"'`]*:([^\s/@"'`]{3,})@[\w.-]+"""

# The body may be cut short, indented, quoted line by line, or held in a string with `\n` for its line breaks.
_BREAK = r"""(?:[\s"'+,>#]|\\+[rn]|\\)"""
KEY_BLOCK = (
    rf"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:{_BREAK}+[A-Z][\w-]+: [^\n\\]*)*{_BREAK}*"
    rf"([A-Za-z0-9+/]{{20,}}=*(?:{_BREAK}+[A-Za-z0-9+/]{{20,}}=*)*(?:(?:{_BREAK}+[A-Za-z0-9+/=]+){{1,2}}{_BREAK}*-----)?)"
)

# These providers' keys have no prefix, but the name that holds one says whose it is.
_PROVIDERS = (
    "twilio|datadog|dd|cloudflare|cf|azure|heroku|mistral|cohere|together|deepgram|assemblyai|binance|coinbase|kraken|"
    "okx|bybit|alchemy|infura|etherscan|paypal|okta|auth0|zendesk|pagerduty|vercel|netlify|algolia_admin|fastly|linode|"
    "vultr|hetzner|hcloud|snyk|sonar|wandb|kaggle|serpapi|twitter|facebook|spotify|zoom|asana|trello|jira|postmark"
)
PROVIDED = (
    rf"(?i:\b(?:x-)?(?:{_PROVIDERS})[_. -]?(?:[a-z]+[_.-]?|api |auth |access ){{0,2}}(?:key|token|secret)){_GIVEN}"
    r"""([\w+/=~-]{20,})(?:[\s&;,"'`]|$)"""
)

# Most other things called a token are page cursors and challenges.
_NAMED = (
    r"(?:_TOKEN|(?i:(?:api|access|secret|auth|app)[_ -]?key|secret|passw(?:or)?d|passphrase"
    r"|(?:\b|(?:access|auth|api|bot|refresh|bearer|session)[_-]?)token))"
)
ASSIGNED = (
    rf"{_NAMED}{_IS}"
    r"""(?:["'`]([^\s"'`]{12,})["'`]|([\w+/=.~!@#%^-]{16,})(?:[\s&;,"'`]|$))"""
    r"|\b(?:Bearer|Basic) ([\w+/=.~-]{28,})"
)
