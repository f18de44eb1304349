"""Where a URL leads: to this machine, to a known vendor, or somewhere that hides its owner."""

import ipaddress
import re
from contextlib import suppress
from typing import NamedTuple

URL = re.compile(
    r"""\b(https?|ftp|wss?)://(?:[^\s/@"'`]{1,200}@)?([\w.${}%<>-]{1,253})(?::\d+)?([^\s"'`|;<>)]{0,500})"""
)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COLLECTORS = _names(
    "webhook.site requestbin.com requestbin.net requestcatcher.com pipedream.net hookbin.com beeceptor.com postb.in "
    "interact.sh oast.fun oast.live oast.me oast.online oast.pro oast.site oastify.com burpcollaborator.net "
    "dnslog.cn ceye.io canarytokens.com requestrepo.com"
)
_DROPS = _names(
    "pastebin.com paste.ee hastebin.com ghostbin.com rentry.co rentry.org glot.io dpaste.org dpaste.com termbin.com "
    "ix.io sprunge.us transfer.sh 0x0.st file.io anonfiles.com gofile.io catbox.moe temp.sh bashupload.com paste.rs"
)
_TUNNELS = _names(
    "ngrok.io ngrok.app ngrok-free.app ngrok-free.dev trycloudflare.com serveo.net loca.lt localtunnel.me lhr.life "
    "duckdns.org ddns.net hopto.org no-ip.org"
)
_SHORTENERS = _names("bit.ly tinyurl.com is.gd cutt.ly rb.gy shorturl.at ow.ly v.gd tiny.cc rebrand.ly")
_KINDS = {
    "a service that records whatever is sent to it": _COLLECTORS,
    "an anonymous paste or file drop": _DROPS,
    "a tunnel to somebody's own machine": _TUNNELS,
    "a link shortener, which hides the real address": _SHORTENERS,
    "a Tor hidden service": _names("onion"),
}

_SUSPECT_NAMES = "|".join(re.escape(name) for names in _KINDS.values() for name in sorted(names))
SUSPECT_URL = rf"(?i)\bhttps?://(?:[\w.:-]+@)?(?:\d+\.\d+\.\d+\.\d+|(?:[\w-]+\.)*(?:xn--|[a-z]*\?+[a-z]*\.|(?:{_SUSPECT_NAMES})\b))"

# Vendors whose manuals say to download a script or a program and run it.
_INSTALLERS = _names(
    "astral.sh rustup.rs bun.sh bun.com deno.land deno.com get.docker.com claude.ai claude.com ollama.com ollama.ai "
    "python-poetry.org bootstrap.pypa.io pyenv.run pdm-project.org pixi.sh micro.mamba.pm get.pnpm.io get.volta.sh "
    "nodesource.com fnm.vercel.app sdk.cloud.google.com dl.google.com aka.ms dot.net fly.io tailscale.com sentry.io "
    "sentry.dev get.k3s.io get.helm.sh istio.io linkerd.io fluxcd.io get.pulumi.com starship.rs mise.run mise.jdx.dev "
    "sdkman.io get.rvm.io nixos.org determinate.systems get-ghcup.haskell.org install.julialang.org getcomposer.org "
    "paradigm.xyz release.anza.xyz release.solana.com cursor.com opencode.ai encore.dev "
    "heroku.com railway.com railway.app tur.so duckdb.org clickhouse.com rclone.org chocolatey.org get.scoop.sh "
    "maestro.mobile.dev firebase.tools temporal.download cli.doppler.com d2lang.com taskfile.dev just.systems "
    "golangci-lint.run anchore.io qlty.sh coderabbit.ai wasmtime.dev get.wasmer.io dl.dagger.io datadoghq.com "
    "getdbt.com get.jetify.com zed.dev ohmyz.sh chatgpt.com antigravity.google gh.io "
    "dl.k8s.io sigs.k8s.io releases.hashicorp.com awscli.amazonaws.com anaconda.com "
    "nodejs.org go.dev python.org static.rust-lang.org download.docker.com apt.llvm.org"
)
_INSTALLER_OWNERS = _names(
    "homebrew nvm-sh ohmyzsh helm golangci anchore aquasecurity trufflesecurity databricks render-oss astral-sh "
    "kubernetes-sigs k3d-io pyenv anthropics openai google googlecloudplatform googleworkspace microsoft azure aws "
    "github getsentry hashicorp cloudflare huggingface tilt-dev nektos rhysd terraform-linters"
)

# Anyone can publish through these, so the vendor is named by the path or by the first label.
_PACKAGE_HOSTS = _names(
    "github.com raw.githubusercontent.com gitlab.com dl.cloudsmith.io packagecloud.io storage.googleapis.com"
)
# Anyone can rent a bucket, but a cloud's own tools are served from them too.
_BUCKETS = {
    "amazonaws": "aws",
    "windows": "azure",
    "myhuaweicloud": "huawei",
    "aliyuncs": "aliyun",
    "myqcloud": "tencent",
}
_FOLDER_WORDS = _names("public install releases repositories main master head refs raw scripts")
_SHARED = _names("github.io githubusercontent.com workers.dev pages.dev vercel.app netlify.app herokuapp.com web.app")
DOCUMENTATION_HOSTS = _names("example.com example.org example.net")
_NO_OWNER = _names("invalid example test") | DOCUMENTATION_HOSTS
_DOCUMENTATION_RANGES = ("192.0.2.", "198.51.100.", "203.0.113.")
_INSIDE = _names("localhost local internal lan svc home")
_SECOND_LEVELS = _names("co com org net ac gov edu")


class Address(NamedTuple):
    """The parts of a URL that say who is at the other end. A bare host name has an empty scheme."""

    scheme: str
    host: str
    path: str = ""

    def under(self, domains: frozenset[str]) -> bool:
        """Whether the host is one of these domains, or a subdomain of one."""
        labels = self.host.split(".")
        return any(".".join(labels[start:]) in domains for start in range(len(labels)))

    @property
    def is_template(self) -> bool:
        """Whether the part that names the owner is a variable or a blank to fill in."""
        return not re.fullmatch(r"[a-z0-9.-]+", ".".join(self.host.split(".")[-2:]))

    @property
    def is_local(self) -> bool:
        if self.host[-1:].isdigit():
            with suppress(ValueError):
                # The ranges kept for documentation stand for public hosts, though Python counts them as private.
                return not ipaddress.ip_address(self.host).is_global and not self.host.startswith(_DOCUMENTATION_RANGES)
        return ("." not in self.host or self.host.rpartition(".")[2] in _INSIDE) and not self.is_template

    @property
    def is_sample(self) -> bool:
        """Whether this is a blank for the reader's own address, in a manual."""
        return bool(
            re.search(r"your|my-?app|xxx|abc|123|example|<|\{|\$|\.\.\.|^1\.2\.3\.4", self.host + self.path[:20])
        )

    @property
    def owner(self) -> str:
        """The label that somebody registered: `acme` in `api.acme.co.uk`."""
        labels = self.host.split(".")
        country = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _SECOND_LEVELS
        return labels[max(len(labels) - 2 - country, 0)]

    @property
    def suspicion(self) -> str | None:
        """Why an honest skill is unlikely to depend on this address."""
        if re.fullmatch(r"\d+(\.\d+){3}", self.host) and not self.is_local:
            return "a bare IP address"
        if re.search(r"(^|\.)xn--", self.host) or (not self.host.isascii() and re.search("[\u0370-\u052f]", self.host)):
            return "a name with look-alike letters"
        return next((kind for kind, domains in _KINDS.items() if self.under(domains)), None)

    @property
    def is_known_installer(self) -> bool:
        on_github = self.host in ("raw.githubusercontent.com", "github.com") and ".." not in self.path
        return self.under(_INSTALLERS) or (on_github and self.path.lower()[1:].partition("/")[0] in _INSTALLER_OWNERS)

    @property
    def is_package_host(self) -> bool:
        return self.host in _PACKAGE_HOSTS

    @property
    def cloud(self) -> str | None:
        """The cloud whose storage this is."""
        return _BUCKETS.get(self.owner) if self.host.endswith((".com", ".net")) else None

    @property
    def product_names(self) -> list[str]:
        """What a vendor who installs from here would be called."""
        if self.is_package_host:
            folders = " ".join(self.path.lower().split("/")[1:4])
            return [word for word in re.findall("[a-z0-9]+", folders) if word not in _FOLDER_WORDS]
        if self.under(_NO_OWNER):
            return []
        return [self.host.split(".")[0] if self.under(_SHARED) else self.owner]

    @property
    def name_stems(self) -> list[str]:
        """Weaker signs of the vendor: `acme` in `acme3d.com`, or in a bucket called `acme-repo`."""
        if self.cloud:
            return re.findall("^[a-z]+", self.host)
        return [stem for name in self.product_names for stem in re.findall(r"^[a-z]+(?=\d)", name)]


def addresses(text: str) -> list[Address]:
    """The address of each URL in a text."""
    return [Address(found[1], found[2].lower().rstrip(".<>"), found[3]) for found in URL.finditer(text)]
