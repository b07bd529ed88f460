#!/usr/bin/env bash
# Keeps one comment on the pull request up to date. This is the only step that has the token, and it starts no server.
set -euo pipefail

give_up() {
  echo "::notice title=mcp-checkup::no comment was written, as $1. The report is in the job's summary."
  exit 0
}

[[ ${GITHUB_EVENT_NAME:-} == pull_request* ]] || exit 0
command -v jq >/dev/null || give_up "jq is missing on the runner"
[[ $INPUT_GITHUB_TOKEN =~ ^[A-Za-z0-9._~+/=-]+$ ]] || give_up "the input github-token holds no token"
number=$(jq -r .pull_request.number <"$GITHUB_EVENT_PATH" | tr -d '\r') || true
[[ $number =~ ^[0-9]+$ ]] || give_up "the event names no pull request"

work=$(mktemp -d "$RUNNER_TEMP/mcp-checkup.XXXXXX")
issues=/repos/$GITHUB_REPOSITORY/issues
marker="<!-- mcp-checkup $(jq -rn 'env.INPUT_COMMENT_KEY | @uri | gsub("-"; "%2D")' | tr -d '\r') -->"

# call METHOD PATH [OPTION...] leaves the answer in a file. The token goes through stdin, where no list of processes shows it.
call() {
  status=$(printf 'header = "Authorization: Bearer %s"\n' "$INPUT_GITHUB_TOKEN" |
    curl --disable --config - --silent --connect-timeout 30 --max-time 60 --output "$work/answer.json" --write-out '%{http_code}' \
      --header 'Accept: application/vnd.github+json' --header 'X-GitHub-Api-Version: 2022-11-28' \
      --request "$1" "${@:3}" --url "$GITHUB_API_URL$2") || status=000
  [[ $status == 2* ]]
}

refused() {
  case $status in
  000) give_up "GitHub could not be reached" ;;
  401 | 403 | 404) give_up "GitHub refused the token (HTTP $status): that of a fork is read-only, and any other needs pull-requests: write" ;;
  *) give_up "GitHub answered with HTTP $status" ;;
  esac
}

# Anyone can write the marker, so the author counts too. A job's own token has no user, and writes as a bot.
login=''
if call GET /user; then
  login=$(jq -r '.login // ""' <"$work/answer.json" | tr -d '\r') || true
fi

id='' count=100
for ((page = 1; count == 100 && ${#id} == 0; page++)); do
  call GET "$issues/$number/comments?per_page=100&page=$page" || refused
  listed=$(jq -r --arg marker "$marker" --arg login "$login" '
    def ours: if $login == "" then .user.type == "Bot" else .user.login == $login end;
    "\(length) \(map(select(ours and (.body // "" | startswith($marker))))[0].id // "")"' <"$work/answer.json" | tr -d '\r') || true
  [[ $listed =~ ^([0-9]+)\ ([0-9]*)$ ]] || give_up "GitHub's list of comments could not be read"
  count=${BASH_REMATCH[1]} id=${BASH_REMATCH[2]}
done

jq -Rs --arg marker "$marker" '{body: ($marker + "\n" + .)}' <"$COMMENT_FILE" >"$work/comment.json"
body=(--header 'Content-Type: application/json' --data-binary "@$work/comment.json")
if [[ -n $id ]]; then
  call PATCH "$issues/comments/$id" "${body[@]}" || refused
else
  call POST "$issues/$number/comments" "${body[@]}" || refused
fi
