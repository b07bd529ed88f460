# shellcheck shell=bash

# append_arguments LINE adds the words of a line to the array "arguments". It honours quotes and expands nothing.
# The rules are those of --stdio: a backslash escapes, except on Windows, where it parts paths.
append_arguments() {
  local line=$1 word='' in_word='' quote='' character next i
  for ((i = 0; i < ${#line}; i++)); do
    character=${line:i:1} next=${line:i+1:1}
    if [[ $character == \\ && $next == $'\n' && $quote != "'" ]]; then
      i=$((i + 1))
    elif [[ $character == \\ && $RUNNER_OS != Windows && $quote != "'" ]]; then
      [[ -n $next ]] || fail "the input args ends in a backslash; remove or double it"
      [[ -z $quote || $next == '"' || $next == \\ ]] || word+=$character
      word+=$next in_word=yes i=$((i + 1))
    elif [[ $character == "$quote" ]]; then
      quote=''
    elif [[ -z $quote && ($character == '"' || $character == "'") ]]; then
      quote=$character in_word=yes
    elif [[ -z $quote && $character == [[:space:]] ]]; then
      [[ -z $in_word ]] || arguments+=("$word")
      word='' in_word=''
    else
      word+=$character in_word=yes
    fi
  done
  [[ -z $quote ]] || fail "the input args ends inside a quote; close it"
  [[ -z $in_word ]] || arguments+=("$word")
}
