#!/usr/bin/env bash
# Builds a release in dist/: an archive and an npm package for each platform, and the npm package that runs them.
# PLATFORMS, or GOOS and GOARCH, choose other platforms. DIST is another folder to write to.
set -euo pipefail
cd "$(dirname "$0")/.."
dist=${DIST:-dist}
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo devel)}
platforms="linux/amd64 linux/arm64 darwin/arm64 darwin/amd64 windows/amd64"
if [ -n "${GOOS:-}${GOARCH:-}" ]; then platforms="$(go env GOOS)/$(go env GOARCH)"; fi
platforms=${PLATFORMS:-$platforms}

# npm takes only semantic versions.
npm_version=${version#v}
if ! [[ $npm_version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]]; then npm_version="0.0.0-g${version//[^0-9A-Za-z]/-}"; fi

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$dist/npm"

# pack_npm NAME FIELDS packs $stage/package, as npm pack would. It needs no Node.
pack_npm() {
  local file="${1#@}"
  file="$dist/npm/${file/\//-}-$npm_version.tgz"
  cat >"$stage/package/package.json" <<JSON
{
  "name": "$1",
  "version": "$npm_version",
  "description": "Does this copy of a web app behave like the original?",
  $2
}
JSON
  COPYFILE_DISABLE=1 tar -czf "$file" -C "$stage" package
  rm -rf "$stage/package"
  echo "$file"
}

optional=
for platform in $platforms; do
  goos=${platform%/*} goarch=${platform#*/}
  name="clonegate-$version-$goos-$goarch"
  mkdir -p "$stage/$name" "$stage/package"
  GOOS=$goos GOARCH=$goarch go build -trimpath="${TRIMPATH:-true}" -o "$stage/$name/" \
    -ldflags "-s -w -X github.com/clonegate/clonegate/internal/sys/version.release=$version" ./cmd/clonegate ./cmd/mutate
  cp -R "$stage/$name" "$stage/package/bin"
  cp -R README.md docs "$stage/$name/"
  tar -czf "$dist/$name.tar.gz" -C "$stage" "$name"
  echo "$dist/$name.tar.gz"

  os=${goos/windows/win32} cpu=${goarch/amd64/x64}
  pack_npm "@clonegate/$os-$cpu" "\"os\": [\"$os\"], \"cpu\": [\"$cpu\"], \"preferUnplugged\": true"
  optional+="${optional:+, }\"@clonegate/$os-$cpu\": \"$npm_version\""
done

mkdir -p "$stage/package/bin"
cp -R README.md docs scripts/npm/run.cjs "$stage/package/"
for program in clonegate mutate; do
  printf '#!/usr/bin/env node\nrequire("../run.cjs")("%s");\n' "$program" >"$stage/package/bin/$program.cjs"
  chmod +x "$stage/package/bin/$program.cjs"
done
pack_npm clonegate "\"bin\": {\"clonegate\": \"bin/clonegate.cjs\", \"mutate\": \"bin/mutate.cjs\"},
  \"engines\": {\"node\": \">=20\"},
  \"optionalDependencies\": {$optional}"
