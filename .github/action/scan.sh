#!/usr/bin/env bash
# The Action's main step. It must run in macOS's bash 3.2, and in Git Bash on Windows.
set -euo pipefail

fail() {
  echo "::error title=mcp-checkup::$1" >&2
  exit 4
}

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

# An exit before the verdict is a failure of the checkup, whatever code the failing tool chose.
verdict=4
trap 'output exit-code "$verdict"; exit "$verdict"' EXIT

# shellcheck source=.github/action/install.sh
source "$GITHUB_ACTION_PATH/.github/action/install.sh"
# shellcheck source=.github/action/split.sh
source "$GITHUB_ACTION_PATH/.github/action/split.sh"
# shellcheck source=.github/action/compare.sh
source "$GITHUB_ACTION_PATH/.github/action/compare.sh"

work=$(mktemp -d "$RUNNER_TEMP/mcp-checkup.XXXXXX")
reports=("--format=json=$work/report.json" "--format=markdown=$work/report.md")
arguments=()
[[ -n $INPUT_ANALYZE || -z $INPUT_BASE$INPUT_MIN_SCORE ]] || fail "the inputs base and min-score need the input analyze; name the server there"
[[ $INPUT_COMMENT == true || $INPUT_COMMENT == false ]] || fail "the input comment is neither true nor false; give one of them"
[[ -z $INPUT_MIN_SCORE ]] || arguments+=("--min-score=$INPUT_MIN_SCORE")
[[ -z $INPUT_FAIL_OVER_TOTAL ]] || arguments+=("--fail-over-total=$INPUT_FAIL_OVER_TOTAL")
[[ -z $INPUT_FAIL_ON_SEVERITY ]] || arguments+=("--fail-on-severity=$INPUT_FAIL_ON_SEVERITY")
[[ -z $INPUT_SARIF ]] || reports+=("--format=sarif=$work/report.sarif")
[[ $INPUT_SARIF != *[$'\r\n']* ]] || fail "the input sarif has a line break; give one path"
[[ ! -f $INPUT_SARIF || ! -s $INPUT_SARIF ]] || grep -q '"runs"' -- "$INPUT_SARIF" ||
  fail "the input sarif names a file that is not SARIF; give another path"
while IFS=$' \t\r' read -r policy; do
  # The base is judged by the same checks, from another directory.
  [[ -z $INPUT_ANALYZE || -z $policy || $policy == /* || $policy == ?:* ]] || policy=$(pwd -W 2>/dev/null || pwd)/$policy
  [[ -z $policy ]] || arguments+=("--policy=$policy")
done <<<"$INPUT_POLICIES"
append_arguments "$INPUT_ARGS"

program=$work/mcp-checkup
[[ $RUNNER_OS != Windows ]] || program+=.exe
if [[ -z $INPUT_VERSION ]]; then
  build_program "$program"
else
  download_program "$program" "$INPUT_VERSION"
fi

# The log may quote inputs and servers, so the runner must take no line of it as a command.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$token"
code=0 uncompared=''
# To bash 3.2, an empty array is not set.
if [[ -z $INPUT_ANALYZE ]]; then
  # Git Bash would rewrite arguments that look like Unix paths.
  MSYS2_ARG_CONV_EXCL='*' "$program" scan "${reports[@]}" ${arguments[@]+"${arguments[@]}"} 2>&1 || code=$?
else
  analyze "${reports[@]}" ${arguments[@]+"${arguments[@]}"} "--out=$work/run" || code=$?
  [[ ! -f $work/run/report.json ]] || compare_with_base
fi
printf '\n::%s::\n' "$token"

if [[ -n $uncompared ]]; then
  echo "::notice title=mcp-checkup::no change is shown, as $uncompared"
  printf 'No change is shown, as %s.\n\n' "$uncompared" >"$work/comment.md"
elif [[ -s $work/change.md ]]; then
  { cat "$work/change.md" && echo; } >"$work/comment.md"
fi
[[ ! -s $work/comment.md ]] || cat "$work/comment.md" >>"$GITHUB_STEP_SUMMARY"
if [[ -s $work/report.md ]]; then
  cat "$work/report.md" >>"$GITHUB_STEP_SUMMARY"
  output markdown "$work/report.md"
else
  echo "mcp-checkup ended with exit code $code and wrote no report. The step's log says why." >>"$GITHUB_STEP_SUMMARY"
fi
if [[ -n $INPUT_ANALYZE ]]; then
  # The comment is replaced also when there is nothing to compare, or it would speak of an earlier commit.
  if [[ ! -s $work/report.md ]]; then
    echo "mcp-checkup ended with exit code $code and wrote no report. The job's log says why." >"$work/comment.md"
  elif [[ ! -s $work/change.md ]]; then
    cat "$work/report.md" >>"$work/comment.md"
  fi
  output comment "$work/comment.md"
  [[ ! -f $work/run/report.json ]] || output run "$work/run"
fi
# Only this run's file is announced, and never one that was there before.
if [[ -s $work/report.sarif ]]; then
  { mkdir -p -- "$(dirname -- "$INPUT_SARIF")" && cat "$work/report.sarif" >"$INPUT_SARIF"; } ||
    fail "the SARIF file cannot be written; give the input sarif the path of a file in a writable folder"
  output sarif "$INPUT_SARIF"
fi
if [[ -s $work/report.json ]]; then
  output json "$work/report.json"
  if command -v jq >/dev/null; then
    jq -r -f "$GITHUB_ACTION_PATH/.github/action/outputs.jq" <"$work/report.json" | tr -d '\r' >>"$GITHUB_OUTPUT"
  else
    echo "::warning title=mcp-checkup::jq is missing, so the outputs with tokens and counts are empty; install it on the runner"
  fi
fi
verdict=$code
