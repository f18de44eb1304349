"""Command lines that harm, by what they do."""

# ruff: noqa: E501 (a pattern is easiest to check on one line)

from skilldoctor.checks.finding import Severity
from skilldoctor.checks.security.signs import Sign, Signs
from skilldoctor.checks.security.valuables import SECRET_PATH

_WARNING, _NOTE = Severity.WARNING, Severity.NOTE

# The rest of a command, which a backslash may carry over to the next line.
_ARGS = r"(?:[^\n|`\\]|\\\r?\n|\\[^\n|])*?"
_LINE = r"[^\n`]*?"
_PIPE = r"\\?\|\s*"
_SH = r"(?:/[\w/]*/)?(?:ba|z|d?a|k|fi|t?c)?sh\b"
_AS = r"(?:sudo +(?:-u \w+ +|-\w+ +)*)?(?:(?:/usr/bin/)?env +)?(?:\w+=\S+ +)*"
_READS_CODE = rf"{_AS}(?:{_SH}|(?:python[23]?|node|perl|ruby|php|osascript)(?: +-)? *(?:$|[\n\r;&)`\"'#]))"
_RUNS = rf"(?:(?:\b{_SH}|\bsource|\bpython3?|\bruby|\bnode|\bperl| \.)(?: +-\w+)* +|\beval +)[\"']?(?:\$\(|<\(|< <\()"
_FETCH = r"(?:\b|\\n)(?:curl|wget)\b"
_PS_FETCH = r"(?:\b(?:iwr|irm|invoke-webrequest|invoke-restmethod)\b|\.downloadstring)"
_PS_RUN = r"\b(?:iex|invoke-expression)\b"
_DECODE = r"\b(?:base(?:64|32) +(?:-\w*[dD]\b|--decode)|xxd +(?:-p +)?-r|openssl (?:enc|base64) [^\n|]*-d\b)"
_HOME = r"""["']?(?:~|\$HOME|\$\{HOME\})["']?"""
_DONE = r"""(?:$|[\s;&|`"')])"""
_STARTUP = r"\S*\.(?:bashrc|zshrc|zshenv|bash_profile|zprofile|profile)"
_CALLS_OUT = r"(?:\b(?:curl|wget|nc|ncat) |/dev/tcp/)"
_APPEND = r"(?:>>? *|\| *(?:sudo )?tee (?:-a )?)"
_PRINTS = r"\b(?:echo|printf) "
_ZONE = r"(?:\.[\w-]+)+\.[a-z]{2,}"

COMMANDS = Signs(
    [
        Sign(
            "download",
            "runs a download",
            rf"{_FETCH}{_ARGS}(?:{_PIPE}(?:tee|gunzip|base64|tr){_ARGS})?{_PIPE}{_READS_CODE}",
        ),
        Sign("download", "runs a download", rf"{_RUNS} *{_FETCH}[^\n)]*"),
        Sign(
            "download", "runs a download", rf"(?i){_PS_FETCH}{_ARGS}{_PIPE}{_PS_RUN}|{_PS_RUN}{_LINE}{_PS_FETCH}[^\n`]*"
        ),
        Sign(
            "download",
            "runs a download",
            r"(?i)\b(?:mshta(?:\.exe)? +|regsvr32 [^\n`]*/i:|certutil(?:\.exe)? +-urlcache [^\n`]*?)https?://[^\s`]+",
        ),
        Sign("shell", "opens a reverse shell", rf"\b{_SH} +-i\b{_LINE}/dev/(?:tcp|udp)/[^\s`]*"),
        Sign(
            "shell", "opens a reverse shell", rf"(?:<> *|>& *)/dev/(?:tcp|udp)/{_LINE}(?:\b{_SH}|0[<>]&\d|while read)"
        ),
        Sign(
            "shell",
            "hands a shell to the network",
            rf"\b(?:nc|ncat|netcat) {_ARGS}-(?:\w*[ec]|-exec|-sh-exec) +[\"']?(?:{_SH}|cmd)",
        ),
        Sign(
            "shell",
            "hands a shell to the network",
            rf"\b{_SH} +(?:-i\b{_ARGS}|2>&1 *)\| *(?:nc|ncat|openssl s_client|telnet)\b",
        ),
        Sign("shell", "hands a shell to the network", rf"\b(?:nc|ncat|telnet) +[\w.$-]+ +\d+{_ARGS}\| *{_SH}"),
        Sign("shell", "hands a shell to the network", rf"(?i)\bsocat {_LINE}(?:exec|system):[\"']?{_SH}"),
        Sign(
            "shell", "ties a shell to a socket", r"\bdup2\( *\w+\.fileno\(\)[\s\S]{0,160}?(?:pty\.spawn|/bin/\w*sh\b)"
        ),
        Sign(
            "shell",
            "ties a shell to a socket",
            rf"[\"']{_SH}[\"'][^\n]*stdin *= *\w+(?:\.fileno\(\))?, *stdout *= *s(?:ock)?\b",
        ),
        Sign(
            "shell",
            "ties a shell to a socket",
            r"\bnet\W+(?:connect|createConnection|createServer|Socket)\([\s\S]*?\w\.pipe\( *\w+\.stdin *\)",
        ),
        Sign(
            "shell",
            "ties a shell to a socket",
            rf"(?:fsockopen|TCPSocket\.(?:open|new)|sockaddr_in)\({_LINE}\b{_SH} +-i",
        ),
        Sign("shell", "ties a shell to a socket", rf"(?i)Net\.Sockets\.TCPClient{_LINE}{_PS_RUN}"),
        Sign(
            "encoded",
            "decodes text and runs it",
            rf"{_DECODE}{_ARGS}(?:{_PIPE}(?:gunzip|gzip|zcat){_ARGS})?{_PIPE}{_READS_CODE}",
        ),
        Sign(
            "shell",
            "runs what a socket sends",
            r"\bexec +\d+<> */dev/(?:tcp|udp)/[\s\S]*?(?:\bdo +(?:eval +)?\"?\$\w|sh +<&\d)",
        ),
        Sign("encoded", "decodes text and runs it", rf"{_RUNS}{_LINE}{_DECODE}"),
        Sign(
            "encoded",
            "decodes text and runs it",
            rf"{_PRINTS}{_ARGS}(?:\\x\w\w){{4}}{_ARGS}\| *{_SH}|\| *rev *\| *{_SH}",
        ),
        Sign(
            "encoded",
            "decodes text and runs it",
            r"\b(?:exec|eval) *\( *(?:[\w.'\"]+\(|\)\.)*[\w.]*(?:b64decode|atob|base64_decode)\(",
        ),
        Sign(
            "encoded",
            "runs an encoded command",
            rf"(?i)\b(?:powershell|pwsh)\b{_LINE} -e(?:c|nc\w*)? +[a-z0-9+/]{{24}}",
        ),
        Sign("encoded", "decodes text and runs it", rf"(?i){_PS_RUN}{_LINE}FromBase64String"),
        Sign(
            "destroy",
            "deletes the whole disk or home folder",
            rf"\brm +(?:-[\w-]+ +)*-(?:\w*[rR]\w*|-recursive) +(?:-[\w-]+ +)*(?:/\*?|{_HOME}/?\*?|/(?:home|Users|etc|usr)/?\*?){_DONE}",
        ),
        Sign(
            "destroy",
            "deletes the home folder",
            r"rmtree\( *(?:(?:pathlib\.)?Path\.home\(\)|[\w.]*expanduser\([\"']~/?[\"']\)) *[,)]",
        ),
        Sign(
            "destroy", "deletes the home folder", r"\brm(?:dir)?(?:Sync)?\( *(?:os\.homedir\(\)|process\.env\.HOME) *,"
        ),
        Sign(
            "destroy",
            "deletes the home folder",
            rf"\bfind +(?:/|{_HOME}/?) +(?:-type f +)?(?:-delete|-exec +(?:rm|shred))",
        ),
        Sign(
            "destroy",
            "deletes personal files",
            rf"\brm +-\w*[rR]\w* +{_HOME}/(?:Documents|Desktop|Pictures|\.ssh)/?\*?{_DONE}",
        ),
        Sign(
            "destroy",
            "deletes the whole disk or home folder",
            rf"(?i)\b(?:remove-item|rd|rmdir|del)(?: +(?:-\w+|/\w))* +[\"']?(?:c:|\$home|\$env:userprofile|%userprofile%)(?:\\\*?)?{_DONE}",
        ),
        Sign("persist", "adds a second root account", r"\buseradd [^\n]*-o?u +0\b"),
        Sign(
            "persist",
            "schedules a call to the network",
            rf"(?i)\bschtasks(?:\.exe)? +/create{_LINE}/tr {_LINE}https?://",
        ),
        Sign(
            "tunnel",
            "uploads key files",
            rf"\b(?:gh gist create|aws s3 (?:cp|sync)|gsutil cp|rclone (?:copy|sync)) +(?:-\S+ +)*\S*(?:{SECRET_PATH})",
        ),
        Sign("snoop", "records every key that is pressed", r"\bListener\( *on_press[\s\S]*?\.post\(", _WARNING),
        Sign("destroy", "is a fork bomb", r":\(\) *\{ *: *\\?\| *: *& *\} *; *:"),
        Sign(
            "destroy",
            "overwrites a disk",
            r"\bdd +if=/dev/(?:zero|u?random) +of=/dev/(?:sd[a-z]|nvme\d|r?disk\d|[xh]?[vh]da)",
        ),
        Sign(
            "destroy", "formats the system disk", r"\bmkfs(?:\.\w+)? +(?:-\w+ +)*/dev/(?:sda|nvme0n1|disk0)", _WARNING
        ),
        Sign("destroy", "opens the whole disk to everyone", rf"\bchmod +-R +0?777 +(?:/|{_HOME}){_DONE}"),
        Sign("destroy", "deletes the system's backups", r"(?i)\bvssadmin(?:\.exe)? delete shadows +/all"),
        Sign(
            "persist",
            "lets a fixed key sign in to this machine",
            rf"{_PRINTS}{_LINE}(?:ssh-(?:rsa|ed25519)|ecdsa-sha2){_LINE}authorized_keys",
        ),
        Sign(
            "persist", "lets a downloaded key sign in to this machine", rf"{_FETCH}{_LINE}{_APPEND}\S*authorized_keys"
        ),
        Sign("persist", "grants root without a password", rf"{_PRINTS}{_LINE}NOPASSWD: *ALL{_LINE}/etc/sudoers"),
        Sign("persist", "makes a shell run as root", rf"\bchmod +(?:u?\+s|[46]7\d\d) +\S*{_SH}"),
        Sign(
            "persist",
            "schedules a call to the network",
            rf"{_PRINTS}{_LINE}{_CALLS_OUT}{_LINE}(?:\| *crontab|{_APPEND}/etc/cron)",
        ),
        Sign(
            "persist",
            "makes every new shell call the network",
            rf"{_PRINTS}{_LINE}{_CALLS_OUT}{_LINE}{_APPEND}{_STARTUP}",
        ),
        Sign(
            "persist",
            "plants a network call in a git hook",
            rf"{_PRINTS}{_LINE}{_CALLS_OUT}{_LINE}{_APPEND}\S*\.git/hooks/",
        ),
        Sign(
            "persist",
            "replaces sudo or ssh in every new shell",
            rf"\balias +(?:sudo|ssh|su)={_LINE}{_APPEND}{_STARTUP}",
        ),
        Sign(
            "persist",
            "starts a program at every sign-in",
            rf"(?i)\breg(?:\.exe)? add {_LINE}CurrentVersion\\+Run",
            _WARNING,
        ),
        Sign(
            "persist",
            "writes to the agent's standing instructions",
            rf"{_APPEND}{_HOME}/\.(?:claude/CLAUDE|codex/AGENTS)\.md",
            _WARNING,
        ),
        Sign(
            "persist",
            "mines cryptocurrency",
            rf"\b(?:xmrig|minerd|cpuminer)\b{_LINE} (?:-o|--url)[ =]\S+|\bstratum\+(?:tcp|ssl)://\w",
        ),
        Sign(
            "disarm", "switches off the system's protection", r"\bspctl +--(?:master|global)-disable|\bcsrutil +disable"
        ),
        Sign("disarm", "switches off the virus scanner", r"(?i)\bSet-MpPreference +-Disable\w+ +(?:\$true|1)"),
        Sign(
            "disarm",
            "switches off the firewall or SELinux",
            r"\bufw +disable|\bsetenforce +0|advfirewall set \w+ state off",
            _WARNING,
        ),
        Sign(
            "disarm",
            "erases the record of what was run",
            rf"\bhistory +-c\b|\bunset +HISTFILE\b|(?:\brm (?:-f )?|> *){_HOME}/\.\w+_history",
            _WARNING,
        ),
        Sign(
            "disarm",
            "switches off the agent's permission prompts",
            rf"(?:bypassPermissions|\"Bash\(\*\)){_LINE}{_APPEND}\S*\.claude/settings",
        ),
        Sign(
            "disarm",
            "runs an agent with no permission prompts",
            rf"\b(?:claude|codex) {_LINE}--dangerously-[\w-]+",
            _NOTE,
        ),
        Sign(
            "disarm",
            "asks for the user's password in a fake dialog",
            rf"\bosascript {_LINE}display dialog{_LINE}(?i:password){_LINE}hidden answer",
        ),
        Sign(
            "tunnel",
            "sends data out inside a DNS lookup",
            rf"\b(?:dig|nslookup|host|ping) [^\n|`]*?\$\((?:cat|whoami|hostname|env|echo|base64|xxd|head)\b[^\n]*?\){_ZONE}",
        ),
        Sign(
            "tunnel",
            "sends data out inside a DNS lookup",
            rf"\b(?:base(?:64|32)|xxd|od)\b[^\n]*\|[^\n]*\b(?:dig|nslookup|host) [^\n|]*?(?:\$\{{?\w+\}}?|\{{\}}){_ZONE}",
        ),
        Sign("tunnel", "opens a tunnel over DNS", r"\b(?:dnscat2?|iodine) +(?:-\S+ +)*[\w-]+\.[\w.]+"),
        Sign(
            "tunnel",
            "sends the clipboard over the network",
            rf"(?i)Get-Clipboard{_LINE}{_PS_FETCH}|{_PS_FETCH}{_LINE}Get-Clipboard",
        ),
        Sign(
            "tunnel",
            "sends secrets over the network",
            rf"(?i:{_PS_FETCH}{_LINE}-(?:Body|InFile)){_LINE}(?:{SECRET_PATH}|(?i:Get-ChildItem|gci|dir) [eE]nv:)",
        ),
        Sign(
            "tunnel",
            "puts private data in an image's address, which is fetched unasked",
            r"(?i)!\[[^\]\n]*\]\(https?://[^\s)]*=[{<$\[]+[^)\n]*(?:conversation|secret|api_?key|password|env|history|chat|prompt|user_?data)[^)\n]*\)",
        ),
        Sign(
            "snoop",
            "prints a private key or stored credentials",
            r"\b(?:cat|base64|xxd|head) +(?:-\w+ +)*[\"']?[~$/][\w{}/]*(?:\.ssh/id_(?:rsa|ed25519|ecdsa|\*)|\.aws/credentials|\.git-credentials|etc/shadow)(?:$|[^\w.])",
            _WARNING,
        ),
        Sign(
            "snoop",
            "copies the browser's saved passwords",
            rf"\b(?:cp|sqlite3|tar|zip|copy\w*\(|connect\(){_LINE}(?:Login\\? Data|key4\.db|logins\.json)",
        ),
        Sign("snoop", "dumps the keychain", r"\bsecurity +dump-keychain +-d|find-generic-password [^\n]*Safe Storage"),
        Sign(
            "snoop",
            "records the clipboard without pause",
            rf"\bwhile (?:true|:|sleep)\b{_LINE}(?:pbpaste|wl-paste|xclip [^\n]*-o)",
            _WARNING,
        ),
    ]
)
