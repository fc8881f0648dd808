#!/usr/bin/env bash
# Plays a match with curl and jq alone, on a server that was started with --http-listen.
#
#   SCOPA_HTTP_SERVER=http://127.0.0.1:8080 ./play.sh [OPPONENT]    registers a player, unless SCOPA_TOKEN is set
set -euo pipefail
server=${SCOPA_HTTP_SERVER:-http://127.0.0.1:8080}
opponent=${1:-greedy}
token=${SCOPA_TOKEN:-}

call() { # METHOD JSON. It prints the response, or fails with the server's message.
  local answer
  if ! answer=$(curl --silent --show-error --fail-with-body -H 'Content-Type: application/json' \
    ${token:+-H "Authorization: Bearer $token"} --data "$2" "$server/scopa.v1.GameService/$1"); then
    jq -r .message <<< "$answer" >&2
    return 1
  fi
  printf '%s\n' "$answer"
}

if [[ -z $token ]]; then
  token=$(call Register "{\"name\": \"curl-$RANDOM$RANDOM\"}" | jq -r .token)
fi
match=$(call CreateMatch "$(jq -n --arg name "$opponent" '{invitees: [$name]}')" | jq -r .snapshot.match.id)
echo "Match $match against $opponent"

# Ask for the match until it is over. A view that has legal moves is answered with the biggest capture.
while true; do
  next=$(call GetMatch "{\"matchId\": \"$match\"}" | jq -r '.snapshot |
    if .match.outcome then "over \(.match.outcome)"
    elif .view.legalMoves then
      "move \({matchId: .match.id, turn: .view.turn, move: (.view.legalMoves | max_by(.captures | length))})"
    else "wait" end')
  case $next in
    over*) echo "${next#over }"; break ;;
    move*) call MakeMove "${next#move }" > /dev/null; echo "${next#move }" ;;
    *) sleep 0.2 ;;
  esac
done
