"""Ways of running text as code, which a registry counts against a script wherever the text comes from."""

import ast
import re
from collections.abc import Iterator

from skilldoctor.checks import scripts
from skilldoctor.checks.finding import Hit, Severity
from skilldoctor.checks.registry import SECURITY, example, rule
from skilldoctor.checks.security.scanned_files import is_unused_test
from skilldoctor.skill.analysis import analysis
from skilldoctor.skill.snapshot import File, Skill

_CUE = re.compile(rb"eval|exec|shell|system|popen")
_PYTHON = {"eval": "eval", "exec": "exec", "os.system": "shell", "os.popen": "shell"}
_JAVASCRIPT = {
    b"eval": "eval",
    b"execSync": "shell",
    b"child_process.exec": "shell",
    b"child_process.execSync": "shell",
}


def _running(code: str) -> dict[str, str]:
    return {"SKILL.md": example("Run `python scale.py`."), "scale.py": f"import ast, subprocess, sys\n\n{code}\n"}


@analysis
def _calls(skill: Skill) -> list[tuple[str, str, int]]:
    """The kind, file and line of each call whose code is not written out. Comments and strings hold no calls."""
    files = (file for file in skill.others if scripts.language(file) and _CUE.search(file.data))
    return [
        (kind, file.path, line)
        for file in files
        if not is_unused_test(skill, file)
        for kind, line in (_in_python if scripts.language(file) == scripts.PYTHON else _in_javascript)(file)
    ]


def _in_python(file: File) -> Iterator[tuple[str, int]]:
    tree = scripts.python_tree(file)
    for node in ast.walk(tree) if tree else ():
        if not isinstance(node, ast.Call) or not node.args or isinstance(node.args[0], ast.Constant):
            continue
        if any(k.arg == "shell" and isinstance(k.value, ast.Constant) and k.value.value for k in node.keywords):
            yield "shell", node.lineno
        elif kind := _PYTHON.get(_dotted(node.func)):
            yield kind, node.lineno


def _dotted(function: ast.expr) -> str:
    if isinstance(function, ast.Attribute) and isinstance(function.value, ast.Name):
        return f"{function.value.id}.{function.attr}"
    return function.id if isinstance(function, ast.Name) else ""


def _in_javascript(file: File) -> Iterator[tuple[str, int]]:
    root = scripts.syntax_tree(file) if scripts.language(file) == scripts.JAVASCRIPT else None
    pending = [root] if root else []
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type == "call_expression":
            function, arguments = node.named_children[0], node.named_children[-1].named_children
            kind = _JAVASCRIPT.get(file.data[function.start_byte : min(function.end_byte, function.start_byte + 40)])
            if kind and arguments and arguments[0].type != "string":
                yield kind, node.start_point[0] + 1


def _hits(skill: Skill, wanted: str, message: str) -> Iterator[Hit]:
    return (Hit(message, line, path) for kind, path, line in _calls(skill) if kind == wanted)


@rule(
    SECURITY,
    Severity.WARNING,
    help="Parse the value instead, with a JSON parser or `ast.literal_eval`.",
    bad=_running("print(eval(sys.argv[1]))"),
    good=_running("print(ast.literal_eval(sys.argv[1]))  # Not eval(text)."),
    opt_in=True,
)
def calls_eval(skill: Skill) -> Iterator[Hit]:
    """Whoever can steer the text that is evaluated can run anything."""
    return _hits(skill, "eval", "This evaluates text as code")


@rule(
    SECURITY,
    Severity.WARNING,
    help="Put the code in a module, and import it.",
    bad=_running("exec(sys.stdin.read())"),
    good=_running("print(sys.stdin.read())"),
    opt_in=True,
)
def calls_exec(skill: Skill) -> Iterator[Hit]:
    """Code that is put together at run time cannot be reviewed."""
    return _hits(skill, "exec", "This executes text as code")


@rule(
    SECURITY,
    Severity.NOTE,
    help="Pass the program and its arguments as a list, with no shell.",
    bad=_running("subprocess.run(f'cat {sys.argv[1]}', shell=True)"),
    good=_running("subprocess.run(['cat', sys.argv[1]])"),
    opt_in=True,
)
def command_through_shell(skill: Skill) -> Iterator[Hit]:
    """A shell reads a file name with a `;` in it as a second command."""
    return _hits(skill, "shell", "This builds a command and hands it to a shell")
