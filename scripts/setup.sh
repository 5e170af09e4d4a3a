#!/usr/bin/env bash
# Finds or installs what clonegate's demo and tests need: Node, Chromium and Playwright's driver.
# With "demo", only Chromium is a must, because a gate needs neither of the others.
set -euo pipefail
cd "$(dirname "$0")/.."
goal=${1:-test}
export PATH="$PWD/.tools/node/bin:$PATH"

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

apt_ready=
apt_is_usable() {
  if [ -z "$apt_ready" ]; then
    apt_ready=no
    if command -v apt-get >/dev/null && as_root true 2>/dev/null && as_root apt-get update -qq; then apt_ready=yes; fi
  fi
  [ "$apt_ready" = yes ]
}

apt_install() {
  echo "Installing $*" >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

apt_major_version() {
  LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}\([0-9]*\).*/\2/p'
}

has_node() {
  command -v npm >/dev/null && node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' 2>/dev/null
}

install_node() {
  if apt_is_usable && [ "0$(apt_major_version nodejs)" -ge 20 ]; then
    apt_install nodejs
    command -v npm >/dev/null || apt_install npm
  elif command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$PWD/.tools/node" -c conda-forge 'nodejs>=20'
  fi
  hash -r
  has_node
}

has_browser() { bin/clonegate doctor --browser-only >/dev/null 2>&1; }

install_browser() {
  if apt_is_usable && [ -n "$(apt_major_version chromium-headless-shell)" ]; then
    apt_install chromium-headless-shell chromium-sandbox fonts-liberation
  elif has_node; then
    npx --yes playwright-core@1.64 install --only-shell chromium || true
  fi
  has_browser
}

if ! has_node && ! install_node; then
  echo "Node 20 or later, with npm, was not found and could not be installed. Get it from your package manager or nodejs.org." >&2
  [ "$goal" = demo ] || exit 1
  echo "The demo runs without it; make test does not." >&2
fi

if ! has_browser && ! install_browser; then
  bin/clonegate doctor --browser-only >&2
  exit 1
fi

if has_node && ! bin/clonegate doctor --install >/dev/null; then
  [ "$goal" = demo ] || exit 1
fi
