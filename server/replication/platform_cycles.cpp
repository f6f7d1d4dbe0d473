#include "server/replication/platform_cycles.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_cycle_moves = 8;

/// One match could be a lift that players call up and down. Two, to the tick, are no accident.
constexpr std::size_t matches_needed = 2;

/// A platform that is steered more often than this is left to the client, which follows its curve.
constexpr Tick min_ticks_per_move = 8;

}  // namespace

void PlatformCycles::follow(const StepReport& step, Tick tick) {
    for (const PlatformMove& move : step.platform_moves) {
        auto& [moves, cycle, period] = platforms_[move.body];
        // Rules often set the same velocity at every tick.
        if (!moves.empty() && moves.back().move == move && !move.position && !move.rotation) continue;
        if (moves.size() == max_cycle_moves + matches_needed) moves.erase(moves.begin());
        moves.push_back({tick, move});
        cycle = 0;
        for (std::size_t length = 1; cycle == 0 && length + matches_needed <= moves.size(); ++length) {
            period = tick - moves[moves.size() - 1 - length].tick;
            bool repeats = period >= length * min_ticks_per_move;
            for (std::size_t i = moves.size() - matches_needed; i < moves.size(); ++i)
                repeats = repeats && moves[i].tick == moves[i - length].tick + period &&
                          moves[i].move == moves[i - length].move;
            if (repeats) cycle = length;
        }
    }
    for (const BodyId body : step.despawned) platforms_.erase(body);
}

std::vector<PlatformCycles::TimedMove> PlatformCycles::forecast(BodyId body, Tick now, Tick first, Tick end) const {
    const auto& [moves, cycle, period] = platforms_.at(body);
    const std::span<const TimedMove> last = std::span(moves).last(cycle);
    std::vector<TimedMove> coming;
    if (last.front().tick + period < now) return coming;
    for (Tick later = period; last.front().tick + later < end; later += period) {
        for (const auto& [tick, move] : last) {
            if (tick + later >= first && tick + later < end) coming.push_back({tick + later, move});
        }
    }
    return coming;
}

}  // namespace tumble::server
