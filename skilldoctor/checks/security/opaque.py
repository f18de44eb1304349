"""Rules about code that nobody can review: programs, packed scripts and blobs."""

import re
from collections.abc import Iterable, Iterator

from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import rule
from skilldoctor.checks.scripts import is_beyond_parser
from skilldoctor.checks.security.flow.prefilter import may_hold_flow
from skilldoctor.checks.security.flow.programs import language_of, unfollowed
from skilldoctor.checks.security.hits import example, hit_at, security_rule
from skilldoctor.checks.security.patterns import PatternSet
from skilldoctor.checks.security.scanned_files import is_unused_test, text_files
from skilldoctor.skill.snapshot import File, Skill
from skilldoctor.skill.spans import Span

_PROGRAMS = {
    b"\x7fELF": "a Linux program",
    b"\xcf\xfa\xed\xfe": "a macOS program",
    b"\xce\xfa\xed\xfe": "a macOS program",
    b"\xca\xfe\xba\xbe": "a macOS or Java program",
    b"\0asm": "a WebAssembly program",
}
_BY_SUFFIX = {
    **dict.fromkeys((".pyc", ".pyo"), "compiled Python"),
    **dict.fromkeys((".pkl", ".pickle"), "a pickle, which runs code when it is loaded"),
    **dict.fromkeys((".jar", ".msi", ".dmg", ".pkg", ".deb", ".rpm", ".apk"), "a packaged program"),
}
_PROGRAM_SUFFIXES = (".exe", ".dll", ".so", ".dylib", ".bin", ".node", "")
_OTHER_SCRIPTS = (".ps1", ".bat", ".cmd", ".rb", ".pl", ".php", ".lua", ".go", ".rs")
_DISGUISES = (".md", ".txt", ".json", ".csv", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".yaml", ".yml")

_OBFUSCATION = PatternSet(
    {
        "its names replaced by hexadecimal numbers": r"(?:\b_0x[0-9a-f]{4,6}\b[^_]*){10}",
        "a packer that unpacks it as it runs": r"eval\(function\(p,a,c,k,e,[dr]\)|\b__pyarmor__\(",
        "only brackets and signs": r"(?:[\[\]()!+]*[!+]\[\]){40}",
    }.items()
)
_BUILT = re.compile(r"\.min\.|/\*!|@license|\b(?:vendor|dist|build)/")
_BLOB = PatternSet([(None, r"[A-Za-z0-9+/]{100,}=*")])


@security_rule(
    Severity.WARNING,
    help="Ship the source, or install the program from its package registry.",
    bad={"SKILL.md": example("Run `bin/tidy`."), "bin/tidy": "\x7fELF"},
    good={"SKILL.md": example("Run `bin/tidy`."), "bin/tidy": "#!/bin/sh\nsort -u\n"},
)
def bundled_binary(skill: Skill) -> Iterable[Hit]:
    """Neither a reader nor a scan can tell what a compiled program does."""
    return (hit for file in skill.others for hit in _binary(skill, file))


def _binary(skill: Skill, file: File) -> Iterator[Hit]:
    program = _PROGRAMS.get(file.data[:4]) or ("a Windows program" if _is_windows_program(file.data) else None)
    severity = Severity.NOTE if file.is_binary and is_unused_test(skill, file) else Severity.WARNING
    if program and (file.suffix in _DISGUISES or language_of(file)):
        yield Hit(f"This is {program} disguised as a {file.suffix} file", file=file.path, severity=Severity.ERROR)
    elif file.suffix == ".pyc" and file.data and _is_run_without_source(skill, file):
        message = "The skill uses this compiled Python, and leaves out its source"
        yield Hit(message, file=file.path, severity=Severity.ERROR)
    elif what := program or (file.data and _BY_SUFFIX.get(file.suffix)):
        yield Hit(f"This is {what}", file=file.path, severity=severity)
    elif file.data.startswith(b"PK\x03\x04") and file.data[6:7] and file.data[6] & 1:
        yield Hit("This archive is encrypted, which keeps scanners out", file=file.path, severity=severity)
    elif "larger than" in (file.problem or "") and (
        file.suffix in (*_PROGRAM_SUFFIXES, *_BY_SUFFIX) or language_of(file)
    ):
        yield Hit("This may be a program, and is too large to be scanned", file=file.path, severity=severity)


def _is_run_without_source(skill: Skill, file: File) -> bool:
    """Compiled Python runs on one version only, so shipping it in place of the source serves only to hide it."""
    return file.path.rpartition("/")[2] in skill.main.text and file.path[:-1] not in skill.by_path


def _is_windows_program(data: bytes) -> bool:
    header = int.from_bytes(data[0x3C:0x40], "little")
    return data.startswith(b"MZ") and data[header : header + 4] == b"PE\0\0"


@security_rule(
    Severity.WARNING,
    help="Ship the readable source, or depend on a pinned release of the library.",
    bad={"SKILL.md": example("Run `node tidy.js`."), "tidy.js": "eval(function(p,a,c,k,e,d){return p}(''))\n"},
    good={"SKILL.md": example("Run `node tidy.js`."), "tidy.js": "console.log('tidy');\n"},
)
def unreadable_code(skill: Skill) -> Iterable[Hit]:
    """Minified code is hard to review, obfuscated code is made to defeat review, and unparsed code has had none."""
    for file in filter(language_of, text_files(skill)):
        yield from _unreadable(skill, file)
    for file, span, reason in unfollowed(skill):
        quiet = is_unused_test(skill, file) or _is_built(file)
        message = f"The scan could not follow all the data in this file, because {reason}"
        yield hit_at(file, span, message, Severity.NOTE if quiet else Severity.WARNING)
    for file in text_files(skill):
        if file.suffix in _OTHER_SCRIPTS and may_hold_flow(file.text):
            yield Hit(f"The scan does not follow data in {file.suffix} files", file=file.path, severity=Severity.NOTE)


def _unreadable(skill: Skill, file: File) -> Iterator[Hit]:
    if match := next(_OBFUSCATION.find(file.text), None):
        message = f"This script is obfuscated, with {match.key}"
        yield hit_at(file, match.span, message, Severity.NOTE if is_unused_test(skill, file) else Severity.ERROR)
    elif _is_minified(file) and not is_unused_test(skill, file):
        yield Hit("This script is minified", file=file.path, severity=Severity.NOTE)
    elif is_beyond_parser(language_of(file) or "", file.data):
        yield hit_at(file, Span(0, 0), "This script is too long or too tangled to be parsed", Severity.NOTE)


def _is_built(file: File) -> bool:
    """A library or a bundler's output, which an author ships as it comes."""
    return _is_minified(file) and bool(_BUILT.search(f"{file.path} {file.text[:500]}"))


def _is_minified(file: File) -> bool:
    dense = sum(
        len(line) for line in file.lines if len(line) > 1000 and line.count(";") + line.count("=") > len(line) / 100
    )
    return dense > len(file.text) / 2


@rule(
    "security",
    Severity.NOTE,
    help="Keep the data in a file of its own, in its real format.",
    bad={"SKILL.md": example("Run `logo.py`."), "logo.py": f"LOGO = '{'iVBORw0KGg' * 12}'\n"},
    good={"SKILL.md": example("Run `logo.py`."), "logo.py": "LOGO = 'logo.png'\n"},
)
def long_base64(skill: Skill) -> Iterable[Hit]:
    """A long encoded string in a script is usually an image or a font, but a reader cannot tell."""
    for file in filter(language_of, text_files(skill)):
        blobs = (match.span for match in _BLOB.find(file.text))
        if span := next((blob for blob in blobs if _is_base64(blob.of(file.text))), None):
            yield hit_at(file, span, "This script holds a long base64 string", Severity.NOTE)


def _is_base64(run: str) -> bool:
    """Hexadecimal, DNA and rules of one letter fit the same alphabet."""
    return all(re.search(letters, run) for letters in ("[g-z]", "[G-Z]", r"\d"))
