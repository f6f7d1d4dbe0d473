#include "server/rules/sim_game.hpp"

#include <algorithm>
#include <utility>

#include "protocol/message/text.hpp"
#include "server/sim/crowding.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_log_line_bytes = 1000;

/// About what a message takes besides its texts.
constexpr std::size_t envelope_bytes = 64;

std::string no_player(PlayerId player) { return "no player " + id_text(player) + " is in this world"; }

}  // namespace

std::optional<BodyState> SimGame::state(const BodyRef& body) const {
    const BodyInfo* info = sim_.find(body);
    return info != nullptr ? std::optional(sim_.state(info->id)) : std::nullopt;
}

CommandResult SimGame::apply(const Command& command, PlayerId issuer) {
    // Nobody's leaving would ever remove what a stranger owned.
    if (issuer != PlayerId::Server && !players_.contains(issuer)) return {sim_.tick(), no_player(issuer)};
    if (const Check fault = check_crowding(command, sim_)) return {sim_.tick(), fault->message()};
    return sim_.apply(command, issuer);
}

Result<void> SimGame::send(PlayerId player, Custom message) {
    if (!players_.contains(player)) return fail(no_player(player));
    return post({player, std::move(message)}, 1);
}

Result<void> SimGame::broadcast(Custom message) {
    return post({.message = std::move(message)}, std::max<std::size_t>(players_.size(), 1));
}

Result<void> SimGame::post(Outbox::Letter letter, std::size_t recipients) {
    if (const Check fault = check_custom(letter.message)) return fail(fault->message());
    const std::size_t bytes = recipients * (envelope_bytes + letter.message.topic.size() + letter.message.data.size());
    if (outbox_.mail_bytes + bytes > max_mail_bytes) {
        return fail("over the limit of " + std::to_string(max_mail_bytes) + " bytes of messages in a tick");
    }
    outbox_.mail_bytes += bytes;
    outbox_.mail.push_back(std::move(letter));
    return {};
}

void SimGame::write(bool error, std::string_view line) {
    if (error) ++outbox_.errors;
    Throttle& throttle = error ? errors_ : notes_;
    const Tick ticks = sim_.tick() - std::exchange(throttle.filled, sim_.tick());
    const double earned = throttle.per_second * static_cast<double>(ticks) / sim_.settings().tick_rate;
    throttle.lines = std::min(throttle.lines + earned, Throttle{throttle.per_second}.lines);
    if (throttle.lines < 1) {
        ++throttle.dropped;
        return;
    }
    --throttle.lines;
    std::string text = escape(first_bytes(line, max_log_line_bytes));
    if (throttle.dropped > 0) text += " (" + std::to_string(std::exchange(throttle.dropped, 0)) + " more left out)";
    outbox_.log.push_back({error, std::move(text)});
}

}  // namespace tumble::server
