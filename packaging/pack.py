"""Makes the release files of a frozen folder, beside it: python packaging/pack.py FOLDER"""

import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from binaries import glibc_needed
from product import FILES_FOLDER, PACKAGING, ROOT, VERSION

CONTROL = """\
Package: foldwise
Version: {version}
Architecture: {architecture}
Maintainer: Foldwise
Installed-Size: {kilobytes}
Depends: libc6 (>= {glibc})
Section: science
Priority: optional
Description: evaluate and compare classifiers
 How good is a classifier, where should its threshold go, and does it really
 beat another? Foldwise answers offline, from a file of predictions.
"""


def pack(folder: Path) -> None:
    if (folder / "Foldwise.exe").exists():
        print(windows_zip(folder))
        print(windows_installer(folder) if shutil.which("makensis") else "No NSIS: no installer.")
    else:
        print(tarball(folder))
        print(debian_package(folder) if shutil.which("dpkg-deb") else "No dpkg-deb: no .deb.")


def kilobytes(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*")) // 1024


def windows_zip(folder: Path) -> Path:
    name = folder.with_name(f"Foldwise-{VERSION}-windows-portable")
    return Path(shutil.make_archive(str(name), "zip", folder.parent, folder.name))


def windows_installer(folder: Path) -> Path:
    installer = folder.with_name(f"Foldwise-{VERSION}-windows-setup.exe")
    values = {
        "VERSION": VERSION,
        "FOLDER": folder,
        "FILES": FILES_FOLDER,
        "ICON": folder / FILES_FOLDER / "foldwise.ico",
        "KILOBYTES": kilobytes(folder),
        "INSTALLER": installer,
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run(["makensis", "-V2", "-WX", *defines, PACKAGING / "installer.nsi"], check=True)
    return installer


def tarball(folder: Path) -> Path:
    path = folder.with_name(f"Foldwise-{VERSION}-{sys.platform}-{platform.machine()}.tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(folder, folder.name, filter=_for_any_user)
    return path


def _for_any_user(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def debian_package(folder: Path) -> Path:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    package = folder.with_name(f"foldwise_{VERSION}_{architecture}.deb")
    control = CONTROL.format(
        version=VERSION,
        architecture=architecture,
        kilobytes=kilobytes(folder),
        glibc=glibc_needed(folder),
    )
    with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
        tree = Path(temporary)
        _lay_out_package(tree, folder)
        (tree / "DEBIAN").mkdir()
        (tree / "DEBIAN" / "control").write_text(control, encoding="utf-8")
        subprocess.run(["chmod", "-R", "u=rwX,go=rX", tree], check=True)
        build = ["dpkg-deb", "--root-owner-group", "-Zxz", "-z1", "--build", tree, package]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    return package


def _lay_out_package(tree: Path, folder: Path) -> None:
    shutil.copytree(folder, tree / "opt" / "foldwise", symlinks=True)
    shared = {
        "applications/foldwise.desktop": PACKAGING / "foldwise.desktop",
        "mime/packages/foldwise.xml": PACKAGING / "foldwise-mime.xml",
        "icons/hicolor/scalable/apps/foldwise.svg": ROOT / "resources" / "icon.svg",
    }
    for place, source in shared.items():
        target = tree / "usr" / "share" / place
        target.parent.mkdir(parents=True)
        shutil.copy(source, target)
    (tree / "usr" / "bin").mkdir()
    (tree / "usr" / "bin" / "foldwise").symlink_to("/opt/foldwise/foldwise")


if __name__ == "__main__":
    pack(Path(sys.argv[1]).resolve())
