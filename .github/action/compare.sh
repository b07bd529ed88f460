# shellcheck shell=bash
# shellcheck disable=SC2154 # scan.sh sets program, work and arguments

# analyze ARGUMENT... keeps from the server the job's tokens, and the files through which it could reach a later step.
analyze() {
  MSYS2_ARG_CONV_EXCL='*' env -u GITHUB_TOKEN -u GH_TOKEN -u ACTIONS_RUNTIME_TOKEN -u ACTIONS_ID_TOKEN_REQUEST_TOKEN \
    -u GITHUB_ENV -u GITHUB_PATH -u GITHUB_OUTPUT -u GITHUB_STATE -u GITHUB_STEP_SUMMARY \
    "$program" analyze "$@" -- "$INPUT_ANALYZE" 2>&1
}

# compare_with_base writes change.md, or else says in "uncompared" why it cannot.
# shellcheck disable=SC2034 # scan.sh reads uncompared
compare_with_base() {
  local base=$INPUT_BASE
  if [[ -z $base ]]; then
    [[ ${GITHUB_EVENT_NAME:-} != pull_request* ]] || uncompared="the input base is not set; name a checkout of the base, or its stored run"
    return 0
  elif [[ ! -d $base ]]; then
    uncompared="the folder that the input base names is missing"
    return 0
  fi
  [[ $base != -* ]] || base=./$base
  if [[ ! -f $base/report.json || ! -f $base/inventory.json ]]; then
    echo "The base:"
    # A gate that the base fails is no fault of this change.
    (CDPATH='' cd "$base" && analyze ${arguments[@]+"${arguments[@]}"} "--out=$work/base") || true
    base=$work/base
  fi
  if ! { "$program" diff --format=markdown -- "$base" "$work/run" >"$work/change.md"; } 2>&1; then
    rm -f "$work/change.md"
    uncompared="the base could not be analyzed or read; the step's log says why"
  fi
}
