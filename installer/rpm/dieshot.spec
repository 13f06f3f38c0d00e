# installer/rpm.sh builds this file. The packages hold the relocatable build, so one pair serves RHEL 8 and all later.

# The folders are RHEL's, whichever system builds the packages.
%global private /usr/lib64/dieshot
%global units /usr/lib/systemd
# The files are stripped and patched already. Links named by build id would clash with other copies of the libraries.
%global __os_install_post %{nil}
%global debug_package %{nil}
%global _build_id_links none
# The rpm of RHEL 8.0 cannot read zstd, and FIPS mode refuses MD5.
%global _binary_payload w3T.xzdio
%global _binary_filedigest_algorithm 8

Name:           dieshot
Version:        %{dieshot_version}
Release:        1
Summary:        See, compare and test GPUs in a window
License:        GPL-3.0-or-later
Group:          Applications/System
Source0:        dieshot-%{version}-linux-%{_arch}.tar.xz
Source1:        dieshot.default
# The bundled libraries are private: no other package may be offered them, and none is asked for them.
AutoReqProv:    no
Requires:       dieshot-cli = %{version}-%{release}
Requires:       hicolor-icon-theme
Requires:       xkeyboard-config
# Without its settings, the window writes in the one font that it brings.
Recommends:     fontconfig

%description
Tells which NVIDIA, AMD and Intel GPUs a machine or a lab has, what they are
doing, whether they are as fast as they should be, and what changed. It uses
whichever drivers are installed, and changes no setting.

This is the window, with live charts, comparisons and the lab's inventory.

%package cli
Summary:        See, compare and test GPUs in a terminal
Group:          Applications/System
AutoReqProv:    no
Requires:       glibc >= 2.28
# The first two give a name to a card that has no driver, and the third reaches other hosts.
Recommends:     hwdata
Recommends:     pciutils-libs
Recommends:     openssh-clients

%description cli
Tells which NVIDIA, AMD and Intel GPUs a machine or a lab has, what they are
doing, whether they are as fast as they should be, and what changed. It uses
whichever drivers are installed, and changes no setting.

A systemd timer, which is off at first, adds a daily snapshot to the inventory.

%prep
%setup -q -n dieshot-%{version}-linux-%{_arch}

%build

%install
DESTDIR=%{buildroot} cmake --install %{_sourcedir}/portable --prefix /usr >/dev/null
gzip -9n %{buildroot}/usr/share/man/man1/*
install -D -m 644 %{SOURCE1} %{buildroot}/etc/default/dieshot

mkdir -p %{buildroot}%{private} %{buildroot}/usr/share/licenses
cp -a --parents bin lib plugins share/dieshot %{buildroot}%{private}
find %{buildroot}%{private} -name '*.so*' -exec chmod 755 {} +
ln -sfr %{buildroot}%{private}/bin/dieshot* %{buildroot}/usr/bin
cp -a share/licenses %{buildroot}/usr/share/licenses/dieshot-cli
mv %{buildroot}/usr/share/doc/dieshot-cli/LICENSE %{buildroot}/usr/share/licenses/dieshot-cli

# dieshot-cli gets the libraries that it and the database plugins load, and the window gets the others.
ldd bin/dieshot-cli plugins/sqldrivers/* | sed -n 's|.* => .*/\.\./lib/\([^ ]*\) .*|%{private}/lib/\1|p' | sort -u >cli.files
find lib -type f -printf '%{private}/%%p\n' | sort | comm -23 - cli.files >window.files
find plugins -mindepth 1 -maxdepth 1 ! -name sqldrivers -printf '%{private}/%%p\n' >>window.files

%post cli
# The account is only for the timer, so a machine without systemd needs none.
if command -v systemd-sysusers >/dev/null; then
    systemd-sysusers dieshot.conf || :
fi
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload || :
fi

%preun cli
# An upgrade leaves the timer as it is. The inventory in /var/lib/dieshot and the account that owns it always stay.
if [ "$1" -eq 0 ] && command -v systemctl >/dev/null; then
    if [ -d /run/systemd/system ]; then
        systemctl stop dieshot-snapshot.timer || :
    fi
    systemctl --quiet --no-reload disable dieshot-snapshot.timer || :
    systemctl --quiet --global disable dieshot-snapshot.timer dieshot-monitor.service || :
fi

%postun cli
if [ -d /run/systemd/system ]; then
    systemctl daemon-reload || :
fi

%files -f window.files
/usr/bin/dieshot
%{private}/bin/dieshot
%{private}/share
/usr/share/applications/org.dieshot.dieshot.desktop
/usr/share/bash-completion/completions/dieshot
/usr/share/icons/hicolor/scalable/apps/dieshot.svg
/usr/share/metainfo/org.dieshot.dieshot.metainfo.xml
/usr/share/zsh/site-functions/_dieshot
%doc /usr/share/man/man1/dieshot.1.gz

%files cli -f cli.files
%config(noreplace) /etc/default/dieshot
/usr/bin/dieshot-cli
%dir %{private}
%dir %{private}/bin
%dir %{private}/lib
%dir %{private}/plugins
%{private}/bin/dieshot-cli
%{private}/bin/qt.conf
%{private}/plugins/sqldrivers
%{units}/system/dieshot-*
%{units}/user/dieshot-*
/usr/lib/sysusers.d/dieshot.conf
/usr/share/bash-completion/completions/dieshot-cli
%dir /usr/share/zsh
%dir /usr/share/zsh/site-functions
/usr/share/zsh/site-functions/_dieshot-cli
%doc /usr/share/doc/dieshot-cli
%doc /usr/share/man/man1/dieshot-cli.1.gz
%license /usr/share/licenses/dieshot-cli

%changelog
* %{dieshot_date} The dieshot project <packages@dieshot.invalid> - %{version}-%{release}
- Built from the sources of this version.
