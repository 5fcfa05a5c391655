#!/bin/sh
# Installs the real programs that `.ci/run`, `npm run test:e2e` and `npm run bench` use, on Debian.
# Debian's packages go on the system; the rest go in .tools/. Safe to run again.
set -eu
cd "$(dirname "$0")/.."

DEBIAN_PACKAGES='prometheus prometheus-alertmanager victoria-metrics chromium mawk time jq zsh
  python3-prometheus-client golang-github-prometheus-client-golang-dev default-jdk-headless'
KUBERNETES='etcd=3.4.16 kubernetes-server=1.34.3 kubernetes-client=1.34.3 kubernetes-helm=4.2.0'
IMAGE_NODE='nodejs=24.16.0'
NEWEST_NODE='nodejs=26.10.0'
GO='go-nocgo=1.26.3'
DOTNET='dotnet-sdk=10.0.401'
ACTIONLINT='actionlint=1.7.12 shellcheck=0.11.0'
POLICY=/usr/sbin/policy-rc.d

fail() {
  echo "install-programs: $1" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_debian() {
  missing=
  for package in $DEBIAN_PACKAGES; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  # Debian starts a server as it installs it, unless this file forbids that. The tests start their own.
  if [ ! -e $POLICY ]; then
    trap 'as_root rm -f $POLICY' EXIT
    trap 'exit 1' INT TERM
    printf '#!/bin/sh\nexit 101\n' | as_root tee $POLICY >/dev/null
    as_root chmod +x $POLICY
  fi
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
  for package in $missing; do
    case $package in prometheus* | victoria-metrics)
      # Nor should they start at the next boot.
      if [ -d /run/systemd/system ]; then as_root systemctl disable --now "$package"; fi
      ;;
    esac
  done
}

install_conda() {
  folder="$PWD/.tools/$1"
  [ "$(cat "$folder/.installed" 2>/dev/null)" != "$2" ] || return 0
  command -v micromamba >/dev/null ||
    fail "micromamba is not on PATH. It installs $2 from conda-forge. Install it and run this again."
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge $2
  echo "$2" >"$folder/.installed"
}

# Grafana's front-end packages, bundled for the test of the dashboards.
install_grafana() {
  folder="$PWD/.tools/grafana"
  files='.npmrc package.json package-lock.json packages.js left-out.cjs'
  version=$(cd test/grafana && cat $files | cksum)
  [ "$(cat "$folder/.installed" 2>/dev/null)" != "$version" ] || return 0
  mkdir -p "$folder"
  (cd test/grafana && cp $files "$folder")
  (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error && npm run --silent bundle)
  echo "$version" >"$folder/.installed"
}

# memlab and a package that leaks, which would make "npm ci" 90 MB heavier. Their install scripts do not run.
install_peers() {
  ! cmp -s test/peers/package-lock.json .tools/peers/.installed || return 0
  mkdir -p .tools/peers
  cp test/peers/package.json test/peers/package-lock.json test/peers/.npmrc .tools/peers/
  (cd .tools/peers && npm ci --silent --no-audit --no-fund && cp package-lock.json .installed)
}

command -v apt-get >/dev/null ||
  fail "this needs Debian's apt-get. Elsewhere, put these on PATH: $DEBIAN_PACKAGES $KUBERNETES $GO."
install_conda kubernetes "$KUBERNETES"
install_conda node24 "$IMAGE_NODE"
install_conda node26 "$NEWEST_NODE"
install_conda go "$GO"
install_conda dotnet "$DOTNET"
install_conda actionlint "$ACTIONLINT"
install_grafana
install_peers
install_debian
echo 'The programs are installed.'
