# Read by the build script beside it, which sets the variables.
name: archipelago-terminal
arch: ${ARCH}
version: ${VERSION}
version_schema: none
section: x11
priority: optional
maintainer: Archipelago Terminal developers <root@localhost>
description: |-
  Terminal for an Archipelago node's own screen
  Sessions keep running, and open by touch on the node or over SSH.
umask: 0o022
deb:
  compression: zstd

depends:
  # Accounts and services.
  - systemd
  - libpam-systemd
  - dbus
  - dbus-daemon
  - dbus-user-session
  - passwd (>= 1:4.13)
  - nftables
  - libbpf1
  - udev
  - login
  - polkitd
  - tzdata
  # Sessions.
  - tmux (>= 3.3)
  - ncurses-term
  # The confinement of runs, and backups.
  - bubblewrap
  - restic
  - openssh-client
  # The screen. Mesa and fbdev draw where there is no GPU.
  - xserver-xorg-core
  - xserver-xorg-input-libinput
  - xserver-xorg-video-fbdev
  - xinit
  - x11-xkb-utils
  - x11-xserver-utils
  - libc6 (>= 2.34)
  - libgl1
  - libgl1-mesa-dri
  - libx11-6
  - libxcursor1
  - libxi6
  - libxinerama1
  - libxkbcommon0
  - libxrandr2
  - libxxf86vm1
  - fontconfig
  - fonts-dejavu-core
  - fonts-noto-color-emoji
  - fonts-noto-cjk
  # The shell's tools.
  - bash-completion
  - starship
  - fzf
  - zoxide
  - ripgrep
  - fd-find
  - bat
  - eza
  - jq
  - less
  - man-db
  - tealdeer
  - btop
  - fastfetch
  - git
  - lazygit
  - nano
  - neovim
  - ca-certificates
recommends: [libnss-myhostname, podman, uidmap, passt, chromium]

scripts:
  preinstall: kiosk/debian/preinst
  postinstall: kiosk/debian/postinst
  preremove: kiosk/debian/prerm
  postremove: kiosk/debian/postrm

contents:
  - { src: "${PROGRAMS}/archy", dst: /usr/bin/archy, expand: true }
  - { src: "${PROGRAMS}/archy-terminal", dst: /usr/bin/archy-terminal, expand: true }
  - { src: kiosk/system/fence, dst: /usr/lib/archipelago-terminal/ }
  - { src: kiosk/system/watch-fence, dst: /usr/lib/archipelago-terminal/ }
  - { src: kiosk/system/login-prompt, dst: /usr/lib/archipelago-terminal/ }
  - { src: kiosk/system/container-monitor, dst: /usr/lib/archipelago-terminal/ }
  - { src: kiosk/system/containers.conf, dst: /usr/lib/archipelago-terminal/ }
  - { src: kiosk/system/framebuffer.conf, dst: /etc/X11/archipelago-terminal/framebuffer.conf, type: config }
  - { src: kiosk/system/make-home, dst: /usr/lib/archipelago-terminal/ }
  - { src: kiosk/system/change, dst: /usr/lib/archipelago-terminal/ }
  - { src: kiosk/system/mount-backup-disk, dst: /usr/lib/archipelago-terminal/ }
  - { src: kiosk/system/backup-disk.rules, dst: /usr/lib/udev/rules.d/90-archipelago-terminal-backup.rules }
  - { src: kiosk/system/polkit.rules, dst: /usr/share/polkit-1/rules.d/50-archipelago-terminal.rules }
  - { src: "${GENERATED}/payload", dst: /usr/lib/archipelago-terminal/payload, type: tree, expand: true }
  - { src: kiosk/system/archy-*.service, dst: /usr/lib/systemd/system/ }
  - { src: kiosk/system/nftables.conf, dst: /usr/lib/systemd/system/nftables.service.d/archipelago-terminal.conf }
  - { src: kiosk/system/org.archipelago.*.service, dst: /usr/share/dbus-1/system-services/ }
  - { src: kiosk/system/org.archipelago.Terminal1.conf, dst: /usr/share/dbus-1/system.d/ }
  - { src: kiosk/system/welcome.sh, dst: /etc/profile.d/archy-welcome.sh, type: config }
  - { src: kiosk/system/sshd.conf, dst: /etc/ssh/sshd_config.d/archipelago-terminal.conf, type: config }
  - { src: kiosk/system/archipelago.terminal.desktop, dst: /usr/share/applications/ }
  - { src: assets/icon.png, dst: /usr/share/icons/hicolor/256x256/apps/archipelago.terminal.png }
  - { src: "${GENERATED}/man/*", dst: /usr/share/man/man1/, expand: true }
  - { src: "${GENERATED}/bash", dst: /usr/share/bash-completion/completions/archy, expand: true }
  - { src: "${GENERATED}/fish", dst: /usr/share/fish/vendor_completions.d/archy.fish, expand: true }
  - { src: "${GENERATED}/zsh", dst: /usr/share/zsh/vendor-completions/_archy, expand: true }
  - { src: "${GENERATED}/copyright", dst: /usr/share/doc/archipelago-terminal/copyright, expand: true }
