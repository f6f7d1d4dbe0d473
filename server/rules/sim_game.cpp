#include "server/rules/sim_game.hpp"

#include <algorithm>
#include <utility>

#include "protocol/message/text.hpp"
#include "server/sim/crowding.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

/// Roughly what a message takes on the wire besides its topic and data.
constexpr std::size_t message_overhead_bytes = 64;

std::string no_player(PlayerId player) { return "no player " + id_text(player) + " is in this world"; }

}  // namespace

const Memory& SimGame::memory(const BodyRef& body) const {
    const BodyInfo* info = find(body);
    return simulation().memory(info != nullptr ? info->id : BodyId::None);
}

CommandResult SimGame::apply(const Command& command, PlayerId issuer) {
    // A player's bodies are removed when the player leaves, so those of an absent player would stay for ever.
    const auto* set = std::get_if<Set>(&command);
    for (const PlayerId player : {issuer, set != nullptr ? set->owner.value_or(issuer) : issuer}) {
        if (player != PlayerId::Server && !players_.contains(player)) return {sim_.tick(), no_player(player)};
    }
    if (const Check fault = check_crowding(command, simulation())) return {sim_.tick(), fault->message()};
    if (!draft_) return sim_.apply(command, issuer);
    if (!draft_->sim) draft_->sim = std::make_unique<Simulation>(sim_);
    draft_->commands.emplace_back(command, issuer);
    return draft_->sim->apply(command, issuer);
}

void SimGame::commit_draft() {
    if (!draft_) return;
    for (const auto& [command, issuer] : draft_->commands) (void)sim_.apply(command, issuer);
    draft_.reset();
}

Result<void> SimGame::check_present(PlayerId player) const {
    return players_.contains(player) ? Result<void>{} : fail(no_player(player));
}

Result<void> SimGame::send(PlayerId player, Custom message) {
    return check_present(player).and_then([&] { return enqueue({player, std::move(message)}, 1); });
}

Result<void> SimGame::broadcast(Custom message) {
    return enqueue({.message = std::move(message)}, std::max<std::size_t>(players_.size(), 1));
}

Result<void> SimGame::enqueue(Outbox::Message outgoing, std::size_t recipients) {
    if (const Check fault = check_custom(outgoing.message)) return fail(fault->message());
    const std::size_t bytes =
        recipients * (message_overhead_bytes + outgoing.message.topic.size() + outgoing.message.data.size());
    if (outbox_.message_bytes + bytes > max_message_bytes_per_tick) {
        return fail("over the limit of " + std::to_string(max_message_bytes_per_tick) + " bytes of messages in a tick");
    }
    outbox_.message_bytes += bytes;
    outbox_.messages.push_back(std::move(outgoing));
    return {};
}

void SimGame::add_log_line(bool error, std::string_view line) {
    if (error) ++outbox_.errors;
    if (!limit_log_) return outbox_.log.push_back({error, escape(line)});
    LogRateLimiter& limiter = error ? error_limiter_ : info_limiter_;
    const Tick ticks = sim_.tick() - std::exchange(limiter.last_refill, sim_.tick());
    const double earned = limiter.per_second * static_cast<double>(ticks) / sim_.settings().tick_rate;
    limiter.lines = std::min(limiter.lines + earned, LogRateLimiter{limiter.per_second}.lines);
    if (limiter.lines < 1) {
        ++limiter.dropped;
        return;
    }
    --limiter.lines;
    std::string text = escape(first_bytes(line, max_log_line_bytes));
    if (limiter.dropped > 0) text += " (" + std::to_string(std::exchange(limiter.dropped, 0)) + " more left out)";
    outbox_.log.push_back({error, std::move(text)});
}

}  // namespace tumble::server
