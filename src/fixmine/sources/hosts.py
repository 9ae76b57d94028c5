"""What is known about particular hosts: where they serve clones, and which only package others' code."""

import re

# Forges whose clone URL is exactly OWNER/NAME.
OWNER_NAME_FORGES = frozenset({"github.com", "bitbucket.org", "codeberg.org", "gitee.com", "gitea.com"})

_OTHER_FORGES = frozenset(
    {
        "0xacab.org",
        "code.videolan.org",
        "framagit.org",
        "git.code.sf.net",
        "git.drupalcode.org",
        "gitlab.alpinelinux.org",
        "gitlab.archlinux.org",
        "gitlab.com",
        "gitlab.freedesktop.org",
        "gitlab.gnome.org",
        "gitlab.isc.org",
        "gitlab.kitware.com",
        "gitlab.nic.cz",
        "gitlab.torproject.org",
        "gitlab.xiph.org",
        "invent.kde.org",
        "opendev.org",
        "salsa.debian.org",
    }
)

_PAGURE = frozenset({"pagure.io", "src.fedoraproject.org", "git.centos.org"})

# These serve https too, and their names are kept as written.
_CGIT_AND_GITWEB = frozenset(
    {
        "code.qt.io",
        "git.busybox.net",
        "git.ffmpeg.org",
        "git.ghostscript.com",
        "git.kernel.org",
        "git.openssl.org",
        "git.postgresql.org",
        "git.savannah.gnu.org",
        "git.savannah.nongnu.org",
        "gitbox.apache.org",
        "repo.or.cz",
        "sourceware.org",
    }
)

_HOST_ALIASES = {
    "anongit.freedesktop.org": "cgit.freedesktop.org",
    "cgit.ghostscript.com": "git.ghostscript.com",
    "cgit.git.savannah.gnu.org": "git.savannah.gnu.org",
    "git-wip-us.apache.org": "gitbox.apache.org",
    "git.sv.gnu.org": "git.savannah.gnu.org",
    "git.sv.nongnu.org": "git.savannah.nongnu.org",
    "kernel.org": "git.kernel.org",
    "web.git.kernel.org": "git.kernel.org",
}

_KERNEL = "git.kernel.org/pub/scm/"
_UNDER_GIT = ((r"(?:(?:cgit|git|r)/)?(.+?)(?:\.git)?", r"{host}/git/\1.git"),)

# By host: a pattern for the path that a page shows, and the HOST/PATH to clone. The first match applies.
_REWRITES: dict[str, tuple[tuple[str, str], ...]] = {
    "api.github.com": ((r"repos/(.+)", r"github.com/\1"),),
    "cgit.freedesktop.org": ((r"(?:git/)?(.+)", r"gitlab.freedesktop.org/\1"),),
    "git.ghostscript.com": ((r"(?:cgit/)?(.+)", r"{host}/\1"),),
    "git.kernel.org": (
        (r"stable", _KERNEL + "linux/kernel/git/stable/linux.git"),
        (r"linus|torvalds", _KERNEL + "linux/kernel/git/torvalds/linux.git"),
        (r"(?:cgit/|git/|pub/scm/)?(.+)", _KERNEL + r"\1"),
    ),
    "git.savannah.gnu.org": _UNDER_GIT,
    "git.savannah.nongnu.org": _UNDER_GIT,
    "sourceforge.net": ((r"(p/.+)", r"git.code.sf.net/\1"),),
    "sourceware.org": _UNDER_GIT,
}

_PACKAGING = (
    r"/(?:nixpkgs|aports|pkgsrc|buildroot|poky|openembedded-core|meta-openembedded|homebrew-core"
    r"|(?:void|termux|mingw|msys2|svntogit)-packages|svntogit-community|(?:macports|freebsd)-ports"
    r"|(?:gentoo|repo)/gentoo|openwrt/packages|openbsd/ports|freebsd\.org/ports)$"
    r"|/(?:rpms|src-openeuler|src-anolis-os|archlinux/packaging|salsa\.debian\.org/debian)/"
    r"|/conda-forge/[^/]+-feedstock$"
)


def clone_location(host: str, path: str) -> tuple[str, str]:
    """Where the repository that `host` shows at `path` is cloned from."""
    host = host.removeprefix("www.")
    host = _HOST_ALIASES.get(host, host)
    if host == "cgit.freedesktop.org":
        path = path.lower()  # Its projects lost their capitals when they moved to GitLab.
    for pattern, target in _REWRITES.get(host, ()):
        if match := re.fullmatch(pattern, path):
            host, _, path = match.expand(target.format(host=host)).partition("/")
            break
    if host in OWNER_NAME_FORGES:
        path = "/".join(path.split("/")[:2])
    if host in _PAGURE:
        return host, path.removesuffix(".git") + ".git"
    return host, path.removesuffix(".git") if _is_forge(host) else path


def serves_https(host: str) -> bool:
    return _is_forge(host) or host in _PAGURE or host in _CGIT_AND_GITWEB


def is_packaging(repo: str) -> bool:
    """Whether a repository holds a distribution's build recipes and patches, not the project's code."""
    return re.search(_PACKAGING, repo.lower().removesuffix(".git")) is not None


def _is_forge(host: str) -> bool:
    return host in OWNER_NAME_FORGES or host in _OTHER_FORGES or host.endswith(".googlesource.com")
