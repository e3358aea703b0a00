#!/usr/bin/env bash
# Unpacks each package in the given folder, as `./dev package` made it, and runs what is in it.
set -euxo pipefail
packages=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

(cd "$packages" && sha256sum --check --quiet SHA256SUMS)
cd "$scratch"
mkdir deb rpm tarball wheel
dpkg-deb --extract "$packages"/*.deb deb
rpm2archive - <"$(realpath "$packages"/*.rpm)" | tar -xz -C rpm
tar -xzf "$packages"/*.tar.gz -C tarball --strip-components 1
for prefix in deb/usr rpm/usr tarball; do
    "$prefix/bin/holdcheck" test "$prefix/share/holdcheck/docs/examples/testing"
    grep -qi antlr "$prefix/share/holdcheck/THIRD-PARTY-NOTICES"
done

python3 -m pip install --quiet --no-index --target wheel "$packages"/*.whl
env -u HOLDCHECK PYTHONPATH=wheel python3 -c 'import holdcheck; assert holdcheck.evaluate("6 * 7").value == 42'
grep -qi antlr wheel/*.dist-info/THIRD-PARTY-NOTICES
