#!/usr/bin/env bash
# Finds or installs what clonegate's demo and tests need: Node, Chromium, Playwright's driver, MongoDB and PostgreSQL.
# With "demo", only Chromium is a must, because a gate needs none of the others.
# Whatever it cannot install is listed at the end, all at once.
set -euo pipefail
cd "$(dirname "$0")/.."
goal=${1:-test}
export PATH="$PWD/.tools/node/bin:$PATH:$PWD/.tools/databases/bin"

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
    micromamba create -q -y -p "$PWD/.tools/node" --override-channels -c conda-forge 'nodejs>=20'
  fi
  hash -r
  has_node
}

# A browser that is there but does not start needs the doctor's advice, not a second browser.
lacks_browser() { [[ $(bin/clonegate doctor --browser-only 2>&1) == *"no Chromium was found"* ]]; }

install_browser() {
  if apt_is_usable && [ -n "$(apt_major_version chromium-headless-shell)" ]; then
    apt_install chromium-headless-shell chromium-sandbox fonts-liberation
  elif has_node || install_node; then
    npx --yes playwright-core@1.64 install --only-shell chromium
  fi
}

has_postgres() { command -v initdb >/dev/null || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; }

install_database() {
  local verb=create
  command -v micromamba >/dev/null || return
  [ -d .tools/databases/conda-meta ] && verb=install
  echo "Installing $1" >&2
  micromamba "$verb" -q -y -p "$PWD/.tools/databases" --override-channels -c conda-forge "$1" >/dev/null
}

missing=
lack() { missing+="  $1"$'\n'; }

if ! bin/clonegate doctor --browser-only >/dev/null 2>&1; then
  if lacks_browser; then install_browser || true; fi
  if lacks_browser; then
    lack "Chromium, in one of three ways:
    Debian:       sudo apt-get install chromium-headless-shell chromium-sandbox fonts-liberation
    without root: npx playwright-core@1.64 install --only-shell chromium    (needs Node)
    your own:     export CLONEGATE_BROWSER=/path/to/chrome"
  elif ! advice=$(bin/clonegate doctor --browser-only 2>&1); then
    lack "A Chromium that starts: ${advice#*extract: }"
  fi
fi

if [ "$goal" != demo ]; then
  if ! has_node && ! install_node; then
    lack "Node 20 or later, with npm, in one of two ways:
    Debian:       sudo apt-get install nodejs npm    (Debian 13 or later)
    without root: unpack a build from nodejs.org, so that $PWD/.tools/node/bin/node exists"
  elif ! advice=$(bin/clonegate doctor --install 2>&1) && [ -z "$missing" ]; then
    lack "Playwright's driver: $advice"
  fi
  command -v mongod >/dev/null || install_database mongodb ||
    lack "MongoDB: put mongod on PATH, or put micromamba there, which then installs it from conda-forge"
  has_postgres || { apt_is_usable && apt_install postgresql; } || install_database postgresql || lack "PostgreSQL: sudo apt-get install postgresql"
  command -v git >/dev/null || lack "git: sudo apt-get install git"
  command -v ps >/dev/null || lack "ps: sudo apt-get install procps"
  [ "$(go env CGO_ENABLED)" = 1 ] || lack "A C compiler, with CGO_ENABLED not 0: sudo apt-get install build-essential"
fi

if [ -n "$missing" ]; then
  printf 'make %s needs these, and could not install them:\n%s' "$goal" "$missing" >&2
  exit 1
fi
