# shellcheck shell=bash

# build_program PATH builds the Action's own source, whatever the job has set for its own Go builds.
build_program() {
  GOTOOLCHAIN=auto GOWORK=off GOFLAGS='' GOOS='' GOARCH='' CGO_ENABLED=0 \
    go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -o "$1" ./cmd/mcp-checkup ||
    fail "mcp-checkup could not be built; provide Go 1.21 or later and a module proxy, or set the input version"
}

# download_program PATH VERSION unpacks a release into the folder of PATH.
download_program() (
  local releases=${MCP_CHECKUP_RELEASES:-https://github.com/mcp-checkup/mcp-checkup/releases}
  local version=${2#v} number='[0-9]+\.[0-9]+\.[0-9]+(-[a-z]+\.[0-9]+)?' address platform line
  if [[ $version == latest ]]; then
    address=$releases/latest/download
  elif [[ $version == [01].* ]]; then
    fail "versions below 2.0.0 are the Python program; remove the input version, or raise it"
  elif [[ $version =~ ^$number$ ]]; then
    address=$releases/download/v$version
  else
    fail "the input version names no release; give one such as 2.0.0, or latest"
  fi
  platform=$(archive_ending) || exit

  # From inside the folder, tar cannot take a drive letter for a host.
  cd "$(dirname "$1")" || exit
  download "$address" checksums.txt
  line=$(grep -E -m 1 "^[0-9a-f]{64}  mcp-checkup_${number}_$platform\$" checksums.txt) ||
    fail "this release has no archive for $platform; remove the input version to build from source"
  local checksum=${line%% *} archive=${line##* }
  download "$address" "$archive"
  [[ $(sha256 <"$archive") == "$checksum "* ]] ||
    fail "$archive does not match its checksum, so it was not run; run the job again, and report it if that fails too"
  case $archive in
  *.zip) unzip -q "$archive" mcp-checkup.exe ;;
  *) tar -xzf "$archive" mcp-checkup ;;
  esac || fail "$archive could not be unpacked; install tar, or unzip on Windows"
)

archive_ending() {
  local architecture
  case $RUNNER_ARCH in
  X64) architecture=amd64 ;;
  ARM64) architecture=arm64 ;;
  *) fail "no release is built for $RUNNER_ARCH; remove the input version to build from source" ;;
  esac
  case $RUNNER_OS in
  Windows) echo "windows_$architecture.zip" ;;
  macOS) echo "darwin_$architecture.tar.gz" ;;
  *) echo "linux_$architecture.tar.gz" ;;
  esac
}

download() {
  curl --fail --silent --show-error --location --retry 3 --connect-timeout 30 --proto-redir =https --output "$2" --url "$1/$2" ||
    fail "$2 could not be downloaded; check that the release is published, or remove the input version to build from source"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}
