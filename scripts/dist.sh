#!/usr/bin/env bash
# Builds a release archive in dist/, for this machine or for GOOS and GOARCH.
set -euo pipefail
cd "$(dirname "$0")/.."
version=${VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo devel)}
name="clonegate-$version-$(go env GOOS)-$(go env GOARCH)"
stage="dist/$name"

rm -rf "$stage"
mkdir -p "$stage"
go build -trimpath -ldflags "-s -w -X github.com/clonegate/clonegate/internal/sys/version.release=$version" -o "$stage/" ./cmd/...
cp -R README.md docs "$stage/"
tar -czf "$stage.tar.gz" -C dist "$name"
rm -rf "$stage"
echo "$stage.tar.gz"
