"""Whether the skill's scripts will start: their mode, line endings, syntax and dependencies."""

import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from skilldoctor.checks import scripts
from skilldoctor.checks.finding import Fix, Hit, Severity
from skilldoctor.checks.fixes import replacing, rewriting
from skilldoctor.checks.registry import example, rule
from skilldoctor.checks.rules.common import around, at
from skilldoctor.checks.rules.layout import is_sample, is_text, layout
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.anchors import PLUGIN_ROOT, SKILL_DIR
from skilldoctor.skill.markdown import Paragraph
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Edit, Span
from skilldoctor.util.text import in_words

_RUNS_SHELL = example("Run `./scripts/scale.sh RECIPE` in the skill's folder.")
_RUNS_PYTHON = example("Run `python ${CLAUDE_SKILL_DIR}/scripts/scale.py RECIPE`.")
_SHELL_SCRIPT = '#!/bin/sh\nwc -l "$1"\n'
_INTERPRETERS = {".py": "python3", ".js": "node", ".mjs": "node", ".cjs": "node", ".rb": "ruby", ".pl": "perl"}
_OTHER_SCRIPTS = (".rb", ".pl", ".ts", ".zsh")
_COMMAND_START = re.compile(
    rf"(?:^\s*(?:\$ )?|`|(?:&&|\$\(|(?<=\S \|)|\b[Rr]un(?= \./)) ?)(?:[A-Z_]+=\S* )*\"?"
    rf"(?:(?P<prefix>\./)|(?P<anchor>{SKILL_DIR}|{PLUGIN_ROOT}skills/[\w-]+/))?$"
)
_RUN = re.compile(
    r"(?:\b(?:run|execute|call|führe|ejecuta|exécute[rz]?|lance[rz]?|esegui|запусти(?:те)?)|[运運]行|[执執]行)\W*$",
    re.I,
)
_SHELL_FENCE = re.compile(r"[`~]{3,} *(?:bash|sh|shell|zsh|console|!)?\r?\n")
_DECLARES = re.compile(
    r"install|requir|depend|prereq|librar|package|\bneeds?\b|\bpip|\buv\b|\bnpm|安装|依赖|依存", re.I
)
_INSTALLS_ELSEWHERE = re.compile(r"cd \S{1,200} && (?:npm|pnpm|yarn|bun) (?:install|ci)\b(?! \w)")
_MANIFEST = re.compile(
    r"requirements.*\.(txt|in)|pyproject\.toml|setup\.(py|cfg)|package\.json|Pipfile|environment\.ya?ml"
)

# Modules of other Python releases than the one that runs us, and of the installer.
_PYTHON_EXTRAS = frozenset({"annotationlib", "compression", "distutils", "imp", "cgi", "pip", "setuptools"})

_NODE_MODULES = frozenset(
    {"assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto", "dgram", "dns"}
    | {"diagnostics_channel", "events", "fs", "http", "http2", "https", "inspector", "module", "net", "os", "path"}
    | {"perf_hooks", "process", "punycode", "querystring", "readline", "repl", "stream", "string_decoder", "timers"}
    | {"tls", "tty", "url", "util", "v8", "vm", "worker_threads", "zlib", "bun"}
)

_PACKAGES = {
    "Bio": "biopython",
    "Crypto": "pycryptodome",
    "PIL": "pillow",
    "bs4": "beautifulsoup",
    "cv2": "opencv",
    "fitz": "pymupdf",
    "google_auth_oauthlib": "google-auth",
    "googleapiclient": "google-api-python-client",
    "mpl_toolkits": "matplotlib",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
}

# Nearly every scientific package brings these.
_SCIENTIFIC_BASE = frozenset({"numpy", "scipy", "pandas", "matplotlib"})

# A module that arrives with any of these packages.
_BROUGHT_BY = {
    "PIL": ("matplotlib", "pdfplumber", "pdf2image", "pptx", "reportlab"),
    "lxml": ("python-docx", "python-pptx"),
    "pydantic": ("fastapi", "anthropic", "openai", "mcp"),
    "httpx": ("openai", "mcp"),
    "grpc": ("google-cloud",),
    "botocore": ("boto3",),
    "urllib3": ("requests", "boto3"),
}
_COMMON_MODULES = frozenset({"requests", "yaml", "openpyxl", "docx", "pptx", "click", "rich", "dotenv", "jinja2"})


def _scripts(skill: Skill) -> Iterator[File]:
    return (file for file in skill.others if file.data and scripts.language(file) and not is_sample(file))


@analysis
def _run_directly(skill: Skill) -> dict[str, Span]:
    """The scripts that SKILL.md calls as commands, with no interpreter before them."""
    main, calls = skill.main, {}
    candidates = (file for file in skill.others if scripts.language(file) or file.suffix in _OTHER_SCRIPTS)
    for file in islice(candidates, 200):
        mentions = re.finditer(re.escape(file.path) + r"(?![\w/-]|\.\w)", main.text) if file.path in main.text else ()
        spans = (Span(*found.span()) for found in islice(mentions, 50))
        if file.data and (call := next((span for span in spans if _is_call(main, span)), None)):
            calls[file.path] = call
    return calls


def _is_call(main: File, span: Span) -> bool:
    before, after = around(main, span)
    start = _COMMAND_START.search(before)
    if not start:
        return False
    # An anchored path is judged like a bare one, so that adding the anchor costs nothing.
    bare = not start["prefix"]
    if bare and not start["anchor"] and "/" not in span.of(main.text):
        return False
    has_arguments = bool(re.match(r"\"? (?:--?\w|[\w\"'<$\[./])", after))
    if block := main.markdown.code_block_at(span.start):
        continued = main.text[max(0, span.start - len(before) - 3) : span.start - len(before)].rstrip().endswith("\\")
        fence = _SHELL_FENCE.match(main.text, block.start)
        labelled = bool(fence and fence[0].strip("`~ \r\n"))
        indented = not main.text.startswith(("`", "~"), block.start)
        by_runner = start[0].lower().startswith("run")  # As in `uv run`.
        return not continued and not by_runner and (labelled or (not bare and (bool(fence) or indented)))
    if start[0].lower().startswith("run"):
        return not main.markdown.code_span_at(span.start)
    if bare and re.search(rf"\b(?:python3?|bash|sh|node|run) \S{{0,99}}{re.escape(span.of(main.text))}", main.text):
        return False
    # "Run `scripts/x.py`" leaves the agent free to choose an interpreter. A command line or a shell script does not.
    ordered = bool(_RUN.search(before[: start.start()])) or after.startswith(("` を実行", "`を実行"))
    as_written = not bare or span.of(main.text).endswith(".sh")
    return bool(main.markdown.code_span_at(span.start)) and (has_arguments or (ordered and as_written))


@rule(
    "files",
    Severity.ERROR,
    help="Run `chmod +x` on the script and commit the mode, or name its interpreter in the command.",
    bad={"SKILL.md": _RUNS_SHELL, "scripts/scale.sh": _SHELL_SCRIPT},
    good={
        "SKILL.md": example("Run `sh ${CLAUDE_SKILL_DIR}/scripts/scale.sh RECIPE`."),
        "scripts/scale.sh": _SHELL_SCRIPT,
    },
)
def script_not_executable(skill: Skill) -> Iterator[Hit]:
    """A script that is called by its path needs the execute permission and, unless it is shell, a `#!` line."""
    main, calls = skill.main, _run_directly(skill)
    locked = [path for path in calls if not skill.by_path[path].executable]
    if locked and not re.search(r"chmod (?:[ua]?\+x|7)", main.text):
        others = f" (likewise {in_words([posixpath.basename(path) for path in locked[1:]], 4)})" if locked[1:] else ""
        message = f'{locked[0]} is run directly but is not executable: "Permission denied"{others}'
        fix = Fix(f"Make {locked[0]} executable", safe=True, make_executable=locked[0])
        yield replace(_at_call(skill, locked[0], message), fix=fix)
    for file in (skill.by_path[path] for path in calls if path not in locked):
        if not file.data.startswith(b"#!") and scripts.language(file) != scripts.SHELL:
            advice = "Start the script with a line such as `#!/usr/bin/env python3`, or name its interpreter here."
            hit = _at_call(skill, file.path, f"{file.path} is run directly but has no `#!` line")
            yield replace(hit, help=advice, fix=_adding_shebang(file))


def _adding_shebang(file: File) -> Fix | None:
    if not (program := _INTERPRETERS.get(file.suffix)) or "#!" in file.text[:200] or file.text.startswith("\ufeff"):
        return None
    return replacing(file, [Edit(Span(0, 0), f"#!/usr/bin/env {program}\n")], f"Add a `#!` line for {program}")


def _at_call(skill: Skill, path: str, message: str) -> Hit:
    span = _run_directly(skill)[path]
    # In a sentence, a bare path may be shorthand to which the agent adds an interpreter.
    literal = skill.main.markdown.code_block_at(span.start) or skill.main.text.endswith("./", 0, span.start)
    return replace(at(skill.main, span, message), severity=None if literal else Severity.WARNING)


@rule(
    "files",
    Severity.ERROR,
    help="Save it with LF endings, and add `*.sh text eol=lf` to .gitattributes.",
    bad={"SKILL.md": _RUNS_SHELL, "scripts/scale.sh": _SHELL_SCRIPT.replace("\n", "\r\n")},
    good={"SKILL.md": _RUNS_SHELL, "scripts/scale.sh": _SHELL_SCRIPT},
)
def script_line_endings(skill: Skill) -> Iterator[Hit]:
    """A shell takes the CR of a Windows line ending for part of the command, and so does the kernel on a `#!` line."""
    for file in _scripts(skill):
        if b"\r\n" not in file.data or not is_text(file):
            continue
        line = file.data.count(b"\n", 0, file.data.index(b"\r\n")) + 1
        if scripts.language(file) == scripts.SHELL:
            message = "This shell script has CRLF line endings, which break it on Linux and macOS"
        elif line == 1 and file.data.startswith(b"#!") and file.path in _run_directly(skill):
            message = "The `#!` line ends in CRLF, so the interpreter is not found on Linux and macOS"
        else:
            continue
        # Where only some lines end so, they may be the text of a here-document.
        throughout = file.data.count(b"\r\n") == file.data.count(b"\n")
        fix = rewriting(file, file.data.replace(b"\r\n", b"\n"), "Use LF line endings", safe=throughout)
        yield Hit(message, line, file.path, fix=fix)


@rule(
    "files",
    Severity.ERROR,
    help="Mend the script, and run it once.",
    bad={"SKILL.md": _RUNS_PYTHON, "scripts/scale.py": "def scale(grams)\n    return 2 * grams\n"},
    good={"SKILL.md": _RUNS_PYTHON, "scripts/scale.py": "def scale(grams):\n    return 2 * grams\n"},
)
def script_syntax(skill: Skill) -> Iterator[Hit]:
    """A script that does not parse fails on every run, and the agent then improvises."""
    for file in _scripts(skill):
        crlf_shell = b"\r\n" in file.data and scripts.language(file) == scripts.SHELL
        if not crlf_shell and (fault := scripts.syntax_fault(file)):
            yield Hit(f"This script does not parse: {fault.cause}", fault.line, file.path)


@rule(
    "files",
    Severity.WARNING,
    help="Write the script, or remove the step that runs it.",
    bad={"SKILL.md": _RUNS_PYTHON, "scripts/scale.py": "# To be written.\n"},
    good={"SKILL.md": _RUNS_PYTHON, "scripts/scale.py": "print(2 * 500)\n"},
)
def script_does_nothing(skill: Skill) -> Iterator[Hit]:
    """A script that holds only comments succeeds without doing its job, so the agent believes that it was done."""
    for file in _scripts(skill):
        small = len(file.data) < 2000 and not file.path.endswith("__init__.py")
        code = {line for line in map(str.strip, file.lines if small else ()) if not line.startswith(("#", "//"))}
        if small and code <= {"", "pass"} and file.path in skill.main.text:
            yield Hit(f"{skill.main.path} names this script, which holds no code", 1, file.path)


@rule(
    "files",
    Severity.WARNING,
    help="Say in SKILL.md what to install, or list it in requirements.txt, package.json or the script's own header.",
    bad={"SKILL.md": _RUNS_PYTHON, "scripts/scale.py": "import yaml\n"},
    good={"SKILL.md": _RUNS_PYTHON, "scripts/scale.py": "import yaml\n", "requirements.txt": "PyYAML\n"},
)
def undeclared_dependency(skill: Skill) -> Iterator[Hit]:
    """A script that imports what its author happens to have installed stops at its first line for everyone else."""
    reported: set[str] = set()
    for file in _scripts(skill):
        python = scripts.language(file) == scripts.PYTHON
        standard = sys.stdlib_module_names | _PYTHON_EXTRAS if python else _NODE_MODULES
        needed = {need.module: need for need in scripts.imports(file) if need.module not in standard}
        missing = [need for name, need in needed.items() if name not in reported and not _provided(skill, file, name)]
        # Whatever scientific package the script is built on brings these with it.
        if needed.keys() - _SCIENTIFIC_BASE - _own_modules(skill) - _COMMON_MODULES:
            missing = [need for need in missing if need.module not in _SCIENTIFIC_BASE]
        if missing and _is_used(skill, file):
            reported.update(needed)
            names = in_words([f"`{need.module}`" for need in missing])
            message = f"This script imports {names}, which nothing in the skill says to install"
            yield Hit(message, missing[0].line, file.path)


def _is_used(skill: Skill, file: File) -> bool:
    name = posixpath.basename(file.path)
    return file.path.startswith("scripts/") or name in skill.main.text


def _package_names(module: str) -> tuple[str, ...]:
    """In lower case with hyphens, each name that would bring the module. A part of a name will do."""
    return (module.lower().replace("_", "-"), _PACKAGES.get(module, module), *_BROUGHT_BY.get(module, ()))


def _is_well_known(module: str) -> bool:
    return module in _PACKAGES or module in _BROUGHT_BY or module in _COMMON_MODULES | _SCIENTIFIC_BASE


def _provided(skill: Skill, file: File, module: str) -> bool:
    # After a change to the search path, a module may come from anywhere.
    if module in _own_modules(skill) or (b"sys.path" in file.data and not _is_well_known(module)):
        return True
    if scripts.language(file) != scripts.PYTHON and _INSTALLS_ELSEWHERE.search(skill.main.text):
        return True
    return any(name in _declarations(skill) for name in _package_names(module))


@analysis
def _own_modules(skill: Skill) -> frozenset[str]:
    return frozenset(posixpath.splitext(posixpath.basename(path))[0] for path in layout(skill).paths.values())


def _lists_a_need(item: Paragraph) -> bool:
    listed = item.list_depth or item.in_table or len(item.text) < 60
    return bool(listed and item.headings and _DECLARES.search(item.headings[-1].text[:100]))


@analysis
def _declarations(skill: Skill) -> str:
    """Every place where a package would be named on purpose. A passing word in the prose is not one."""
    parts = [skill.frontmatter.span.of(skill.main.text)]
    for file in filter(is_text, skill.files):
        if _MANIFEST.fullmatch(posixpath.basename(file.path)):
            parts.append(file.text)
        elif file is skill.main or posixpath.basename(file.path).lower() in ("readme.md", "setup.md", "install.md"):
            document = file.markdown
            parts += [span.of(file.text) for span in (*document.code_spans, *document.code_blocks)]
            parts += [item.text for item in document.paragraphs if _lists_a_need(item)]
        if file.is_markdown or scripts.language(file):
            pieces = re.split(r"\n|\. |#", file.text)
            parts += [piece for piece in pieces if _DECLARES.search(piece) and "require(" not in piece]
            parts += re.findall(r"(?m)^# /// script\s+((?:#.*\n){1,99})", file.text)
            parts += re.findall(r"(?im)^\W{0,9}(?:requirements|requires|dependencies)\b.*\n((?:.+\n){1,9})", file.text)
    return "\n".join(parts).lower().replace("_", "-")
