#!/usr/bin/env python3
"""Usage: installer/archive.py ENVIRONMENT BUILD OUT. Packs a portable build with its libraries as a .tar.xz.

A worker loads the vendors' libraries, which need the system's own libstdc++, zlib and the like. So every library that
dieshot-cli brings gets another file name, and every symbol of it another name: neither side can then see the other's.
No variable is set, so programs that dieshot starts are not affected either.
"""

import json
import platform
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

PLUGINS = [
    "platforms/libqoffscreen.so",
    "platforms/libqwayland-generic.so",
    "platforms/libqxcb.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",  # Dead keys need it.
    "sqldrivers/libqsqlite.so",
    "sqldrivers/libqsqlpsql.so",
    # GNOME leaves the title bar to the program. Qt's other one, adwaita, has no close button without a desktop portal.
    "wayland-decoration-client/libbradient.so",
    "wayland-shell-integration/libxdg-shell.so",
]
GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util))\.so")
OLDEST_GLIBC = (2, 28)  # RHEL 8 has this release.
BORROWED_PACKAGES = [
    "libqcustomplot-dev",
    "libcli11-dev",
    "libkainjow-mustache-dev",
    "libmsgpack-cxx-dev",
    "fonts-dejavu-core",
]

Version = tuple[int, ...]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_by(file: Path) -> list[str]:
    names = re.findall(r"\(NEEDED\).*\[(.+)\]", output_of("readelf", "--dynamic", file))
    return [name for name in names if not GLIBC.match(name)]


def libraries_of(files: list[Path], folders: list[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    waiting = [name for file in files for name in needed_by(file)]
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name] = next(folder / name for folder in folders if (folder / name).exists()).resolve()
            waiting += needed_by(found[name])
    return found


def symbols_of(file: Path, which: str) -> list[tuple[str, str]]:
    """Each one's kind and name, with its version."""
    lines = output_of("nm", "--dynamic", "--with-symbol-versions", which, file).splitlines()
    return [(line.split()[-2], line.split()[-1]) for line in lines]


def own_symbols(libraries: list[Path], glibc: list[Path]) -> set[str]:
    def defined(files: list[Path]) -> set[str]:
        return {
            name.split("@")[0] for file in files for kind, name in symbols_of(file, "--defined-only") if kind != "A"
        }

    return defined(libraries) - defined(glibc) - {"_init", "_fini", "_end", "_edata", "__bss_start"}


def version_of(text: str) -> Version:
    return tuple(map(int, text.split(".")))


def glibc_needed_by(file: Path) -> Version:
    versions = re.findall(r"Name: GLIBC_([\d.]+)", output_of("readelf", "--version-info", "--wide", file))
    return max(map(version_of, versions), default=())


def use_old_math_functions(file: Path) -> None:
    """Makes a library that the system has built ask for the first version of libm's functions.

    Debian's QCustomPlot asks for `log` and `pow` of glibc 2.29. Those differ from the first version only in dropping
    SVID's error handler. patchelf cannot change a needed version, so this overwrites its entry (an Elf64_Vernaux).
    """
    listing = output_of("readelf", "--version-info", "--wide", file).partition("Version needs section")[2]
    section = int(re.findall(r"Offset: (0x\w+)", listing)[0], 16)
    of_libm = listing.partition("File: libm.so.6")[2].partition("File:")[0]
    entries = {
        version_of(version): section + int(offset, 16)
        for offset, version in re.findall(r"(0x\w+): +Name: GLIBC_([\d.]+)", of_libm)
    }
    entry = struct.Struct("=IHHI")
    data = bytearray(file.read_bytes())
    for version, offset in entries.items():
        if version > OLDEST_GLIBC:
            name_hash, _, _, name = entry.unpack_from(data, entries[min(entries)])
            _, flags, index, _ = entry.unpack_from(data, offset)
            entry.pack_into(data, offset, name_hash, flags, index, name)
    file.write_bytes(data)


def point_at_the_system(file: Path, environment: Path) -> None:
    """conda has written its own folder into the libraries, where they look for fonts and keyboard layouts."""

    def replace(match: re.Match[bytes]) -> bytes:
        text = match[0]
        for folder, system in (("/etc", b"/etc"), ("/share", b"/usr/share"), ("/var", b"/var"), ("", b"/nonexistent")):
            text = text.replace(bytes(environment) + folder.encode(), system)
        return text.ljust(len(match[0]), b"\0")

    file.write_bytes(re.sub(re.escape(bytes(environment)) + rb"[^\0]*", replace, file.read_bytes()))


def copy_licences(originals: list[Path], environment: Path, folder: Path) -> None:
    wanted = {str(file.relative_to(environment)) for file in originals if file.is_relative_to(environment)}
    listing = ["The bundled libraries, as conda-forge builds them. Each one's recipe there names its source.", ""]
    for record in sorted(environment.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if wanted.isdisjoint(package["files"]):
            continue
        wanted -= set(package["files"])
        listing.append(f"{package['name']} {package['version']} {package['build']}: {package['license']}")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / package["name"])
        for name in package["files"]:
            if name.startswith("share/licenses/"):
                (folder / package["name"]).mkdir(parents=True, exist_ok=True)
                shutil.copy(environment / name, folder / package["name"])
    if wanted:
        sys.exit(f"No package, and so no licence, is known for {sorted(wanted)}")
    listing += ["", "From the packages of the system that built it:", ""]
    for name in BORROWED_PACKAGES:
        listing.append(output_of("dpkg-query", "--show", "--showformat=${Package} ${Version}", name))
        shutil.copy(f"/usr/share/doc/{name}/copyright", folder / f"{name}.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    (folder / "README.txt").write_text("\n".join(listing) + "\n")


def assemble(top: Path, environment: Path, build: Path) -> None:
    output_of("cmake", "--install", build, "--prefix", top, "--strip")
    shutil.rmtree(top / "lib")  # systemd's units need a fixed path.
    programs = [top / "bin/dieshot-cli", top / "bin/dieshot"]
    plugins = {top / "plugins" / name: environment / "lib/qt6/plugins" / name for name in PLUGINS}
    folders = [environment / "lib", build / "borrowed/lib"]
    of_cli = libraries_of([programs[0]], folders)
    libraries = libraries_of([*programs, *plugins.values()], folders)
    names = {name: f"dieshot-{name}" if name in of_cli else name for name in libraries}
    copies = plugins | {top / "lib" / names[name]: original for name, original in libraries.items()}

    glibc = [file for file in environment.glob("*/sysroot/lib64/*.so.*") if GLIBC.match(file.name)]
    renaming = top.parent / "symbols"
    renaming.write_text("".join(f"{name} ds_{name}\n" for name in sorted(own_symbols([*of_cli.values()], glibc))))
    patchelf = environment / "bin/patchelf"
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(original, copy)
        output_of("strip", "--strip-unneeded", copy)
        if not original.is_relative_to(environment):
            use_old_math_functions(copy)
    for file in [*programs, *copies]:
        point_at_the_system(file, environment)
        changes = [
            word for name in needed_by(file) if name in of_cli for word in ("--replace-needed", name, names[name])
        ]
        changes += ["--set-soname", file.name] if file.name.startswith("dieshot-lib") else []
        # As DT_RPATH, the programs' path would also hold for what a vendor's library asks for.
        upwards = "../" * (len(file.relative_to(top).parts) - 1)
        output_of(patchelf, "--remove-rpath", file)
        output_of(patchelf, *changes, "--set-rpath", f"$ORIGIN/{upwards}lib", file)
        output_of(patchelf, "--rename-dynamic-symbols", renaming, file)

    (top / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = plugins\n")
    (top / "share/dieshot").mkdir()
    shutil.copy("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", top / "share/dieshot")
    copy_licences([original.resolve() for original in copies.values()], environment, top / "share/licenses")

    if too_new := [file.name for file in [*programs, *copies] if glibc_needed_by(file) > OLDEST_GLIBC]:
        sys.exit(f"These files need a newer glibc than the archive may ask for: {', '.join(too_new)}")


def main() -> None:
    environment, build, out = (Path(argument).resolve() for argument in sys.argv[1:])
    version = output_of(build / "bin/dieshot-cli", "--version").split()[1]
    name = f"dieshot-{version}-linux-{platform.machine()}"
    with tempfile.TemporaryDirectory() as work:
        top = Path(work, name)
        assemble(top, environment, build)
        (top / "README.txt").write_text(
            "Run bin/dieshot or bin/dieshot-cli. This folder can be anywhere, and nothing needs root.\n"
            f"Both need glibc {'.'.join(map(str, OLDEST_GLIBC))} or later.\n"
            "The manual is in share/doc, and the licences of what is bundled are in share/licenses.\n"
        )
        archive = out / f"{name}.tar.xz"
        ownership = ["--owner=0", "--group=0", "--mode=go=rX,a-s"]  # conda's folders are setgid.
        output_of("tar", *ownership, "-C", work, "-I", "xz -T0 -3", "-cf", archive, name)
    print(f"Wrote {archive}.", file=sys.stderr)


if __name__ == "__main__":
    main()
