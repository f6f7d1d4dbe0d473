// The players that rules add themselves.

#include "protocol/message/text.hpp"
#include "protocol/session/input_frames.hpp"
#include "server/rules/sim_game.hpp"
#include "server/sim/bot_ids.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {

Result<PlayerInfo> SimGame::add_bot(NewBot bot) {
    Check fault = inside("name", check_word(bot.name));
    if (!fault) fault = inside("team", check_word(bot.team));
    if (fault) return fail(fault->message());
    const std::string limit = "limit of " + std::to_string(max_bots) + " bots";
    if (bots_.inputs.size() >= max_bots) return fail("the world has its " + limit);
    // Otherwise a join that kicks and a leave that adds would never end.
    if (bots_.added_in_tick >= max_bots) return fail("over the " + limit + " added in a tick");
    ++bots_.added_in_tick;
    const PlayerId id{bot_id_base + ++bots_.added};
    bots_.inputs.try_emplace(id);
    bots_.changes.push_back({id, true});
    return players_[id] = {.id = id, .name = std::move(bot.name), .team = std::move(bot.team), .bot = true};
}

Result<void> SimGame::set_input(PlayerId bot, const Input& input, BodyId body) {
    if (Result<void> present = check_present(bot); !present) return present;
    if (!bots_.inputs.contains(bot)) return fail("player " + id_text(bot) + " is not a bot, and gives its own input");
    if (const BodyInfo* info = find(body); body != BodyId::None && (info == nullptr || info->owner != bot))
        return fail("body: the bot has no body with id " + id_text(body));
    // Rounded as on the wire, so that a client predicts the bot from the very input that drove it.
    InputFrame frame = held_frame_of(input);
    frame.pressed = input.pressed;
    frame.jump = to_finite_float(input.jump);
    bots_.inputs.at(bot).set({bot, body, input_of(frame), static_cast<double>(tick())});
    return {};
}

}  // namespace tumble::server
