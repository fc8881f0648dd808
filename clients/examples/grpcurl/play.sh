#!/usr/bin/env bash
# Plays a match with grpcurl and jq alone. It needs no .proto files: it uses server reflection.
#
#   SCOPA_SERVER=127.0.0.1:50051 ./play.sh [OPPONENT]    registers a player, unless SCOPA_TOKEN is set
set -euo pipefail
server=${SCOPA_SERVER:-127.0.0.1:50051}
opponent=${1:-greedy}
token=${SCOPA_TOKEN:-}

call() { # METHOD JSON
  grpcurl -plaintext -emit-defaults ${token:+-H "authorization: Bearer $token"} -d "$2" \
    "$server" "scopa.v1.GameService/$1"
}

if [[ -z $token ]]; then
  token=$(call Register "{\"name\": \"shell-$RANDOM$RANDOM\"}" | jq -r .token)
fi
match=$(call CreateMatch "$(jq -n --arg name "$opponent" '{invitees: [$name]}')" | jq -r .snapshot.match.id)
echo "Match $match against $opponent"

# The stream ends with the match. Each view that has legal moves is answered with the biggest capture.
call WatchMatch "{\"match_id\": \"$match\"}" |
  jq -c --unbuffered --arg match "$match" '
    .updates[] | (.snapshot.view // .event.turn_started.view) | select(.legal_moves | length > 0)
    | {match_id: $match, turn, move: (.legal_moves | max_by(.captures | length))}' |
  while read -r request; do
    call MakeMove "$request" > /dev/null
    echo "$request"
  done

call GetMatch "{\"match_id\": \"$match\"}" | jq -c .snapshot.match.outcome
