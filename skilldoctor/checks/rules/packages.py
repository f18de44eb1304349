"""What comes with Python and Node, and the packages whose modules go by another name."""

# Modules of other Python releases than the one that runs us, and of the installer.
PYTHON_EXTRAS = frozenset({"annotationlib", "compression", "distutils", "imp", "cgi", "pip", "setuptools"})

NODE_MODULES = frozenset(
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
FOUNDATIONS = frozenset({"numpy", "scipy", "pandas", "matplotlib"})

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
COMMON = frozenset({"requests", "yaml", "openpyxl", "docx", "pptx", "click", "rich", "dotenv", "jinja2"})


def names_of(module: str) -> tuple[str, ...]:
    """In lower case with hyphens, each name that would bring the module. A part of a name will do."""
    return (module.lower().replace("_", "-"), _PACKAGES.get(module, module), *_BROUGHT_BY.get(module, ()))


def is_well_known(module: str) -> bool:
    return module in _PACKAGES or module in _BROUGHT_BY or module in COMMON | FOUNDATIONS
