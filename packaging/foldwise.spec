# The PyInstaller recipe for every system. build.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

sys.path.insert(0, SPECPATH)
import contents
import notices
import product

WINDOWS = sys.platform == "win32"
work = Path(workpath)

analysis = Analysis(
    [str(product.ROOT / "main.py")],
    pathex=[str(product.ROOT)],
    hiddenimports=[*contents.own_modules(), "tzdata"],
    datas=[*contents.own_data(), *collect_data_files("imblearn", includes=["VERSION.txt"])],
    binaries=contents.system_libraries(),
    excludes=contents.UNUSED_MODULES,
    runtime_hooks=[str(product.PACKAGING / "frozen_start.py")],
)
binaries = contents.used(analysis.binaries)
data = contents.used(analysis.datas)
data += notices.write(work / "licences", [*analysis.pure, *binaries])
archive = PYZ(analysis.pure)


def executable(name, **options):
    return EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        upx=False,
        contents_directory=product.FILES_FOLDER,
        **options,
    )


if WINDOWS:
    import windows_resources

    icon = windows_resources.icon(work)
    data.append((icon.name, str(icon), "DATA"))
    details = {"icon": str(icon), "version": windows_resources.version(), "append_pkg": False}
    executables = [
        executable("Foldwise", console=False, **details),
        executable("console", console=True, **details),
    ]
else:
    executables = [executable("foldwise")]

folder = Path(COLLECT(*executables, binaries, data, upx=False, name="Foldwise").name)
if WINDOWS:
    # A shell prefers .com to .exe, so typing "foldwise" runs the one that has a console.
    (folder / "console.exe").rename(folder / "foldwise.com")
    # Under that name it reads Foldwise.pkg, which holds the same modules.
    (folder / "console.pkg").unlink()
elif sys.platform == "linux":
    contents.strip_symbols(folder)
