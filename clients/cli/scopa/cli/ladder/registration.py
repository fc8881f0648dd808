"""Gives each bot a player on the server, and creates the ladder. Every step is safe to repeat."""

import hashlib

from scopa.cli.errors import CommandError
from scopa.cli.ladder.plan import Bot
from scopa.cli.ladder.saved import Saved
from scopa.client import Client
from scopa.client.ladders import Ladder, LadderFormat
from scopa.engine.names import name_key


async def enter(
    client: Client, saved: Saved, token: str | None, admin_token: str | None
) -> tuple[Ladder, dict[str, Bot]]:
    """Gives the ladder and each player's bot, and leaves `client` acting as the creator."""
    plan, limit = saved.plan, client.info.limits.max_name_length
    tag = _derive(saved, "tag")[:6]

    def player_of(bot: Bot) -> str:
        # On a shared server, a hosted bot gets a new player, so that no other process plays its matches.
        if bot.kind == "player":
            return bot.spec
        return f"{bot.name[: max(1, limit - len(tag) - 1)]}.{tag}" if saved.server else bot.name

    saved.write()
    players = [player_of(bot) for bot in plan.bots]
    hosted = [player for player, bot in zip(players, plan.bots, strict=True) if bot.kind != "player"]
    creator = f"ladder-{tag}"
    if token and creator not in saved.tokens:
        saved.tokens[creator] = token
    for player in (creator, *hosted):
        if player not in saved.tokens:
            saved.tokens[player] = await _register(
                client, player, _derive(saved, f"token/{player}"), admin_token
            )
            saved.write()

    client.use_token(saved.tokens[creator])
    if saved.ladder_id:
        ladder = await client.ladders.get(saved.ladder_id)
    else:
        ladder = await client.ladders.create(
            *players,
            pairs=plan.pairs,
            format=LadderFormat.GAUNTLET if plan.gauntlet else LadderFormat.ROUND_ROBIN,
            rules=plan.rules,
            time_control=plan.clock,
            seed=plan.seed if client.info.policy.chosen_seeds else None,
            concurrency=plan.concurrency,
            sprt=plan.sprt,
            patience=plan.patience,
            supervised=True,
            fresh_decks=plan.fresh_decks,
            listed=plan.listed,
            request_id=_derive(saved, "ladder"),
        )
        if plan.fresh_decks and not ladder.fresh_decks:
            await client.ladders.stop(ladder.id)
            raise CommandError("this server's version has no --fresh-decks: leave that out, or --server")
        saved.ladder_id = ladder.id
        saved.write()
    for entrant in ladder.entrants:
        if entrant.player in hosted and not (entrant.joined or entrant.withdrawal or ladder.is_over):
            client.use_token(saved.tokens[entrant.player])
            await client.ladders.join(ladder.id)
    client.use_token(saved.tokens[creator])

    # The server gives each name as it was registered, which may differ in case from how it was typed.
    bots = {name_key(player): bot for player, bot in zip(players, plan.bots, strict=True)}
    present = [each.player for each in ladder.entrants if name_key(each.player) in bots]  # not deleted since
    return ladder, {player: bots[name_key(player)] for player in present}


async def _register(client: Client, name: str, request_id: str, admin_token: str | None) -> str:
    if client.info.open_registration:
        return await client.register(name, request_id=request_id)
    if not admin_token:
        raise CommandError(
            "this server does not register new players: give --admin-token, "
            "or your own --token and bots that are connected already, as player:NAME"
        )
    client.use_token(admin_token)
    return await client.admin.create_player(name)


def _derive(saved: Saved, purpose: str) -> str:
    return hashlib.sha256(f"{saved.secret}/{purpose}".encode()).hexdigest()
