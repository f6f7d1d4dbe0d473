// How a Simulation charges the work of its steps to players.

#include <numeric>

#include "server/sim/bot_ids.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

using physics::WorkMeter;

void Simulation::set_payer(BodyId body, PlayerId owner, bool left_behind) {
    const physics::Index slot = to_physics(body).slot;
    // A bot's bodies are the rules' doing, like the server's own.
    const bool billed = (owner != PlayerId::Server && !is_bot(owner)) || left_behind;
    meter_.assign(slot, billed ? std::optional(static_cast<WorkMeter::Payer>(owner)) : std::nullopt);
    if (left_behind && slot >= left_behind_.size()) left_behind_.resize(slot + 1);
    if (slot < left_behind_.size()) left_behind_[slot] = left_behind;
}

void Simulation::step_engine(physics::Workers& workers, const std::function<void(std::string_view)>& after_stage,
                             const WorkLimits& limits) {
    const bool metered = meter_.has_payers() && (limits || !cut_offs_.empty());
    meter_.begin_step([&](WorkMeter::Payer payer) { return limits ? limits(PlayerId{payer}) : WorkMeter::no_limit; });
    for (const RecordedRequest& recorded : std::exchange(cut_offs_, {})) {
        meter_.cut_off(static_cast<WorkMeter::Payer>(recorded.player), recorded.pass);
    }
    world_.step(workers, after_stage, metered ? &meter_ : nullptr);
    if (!recorded_ || meter_.cut_off_count() == 0) return;
    for (const auto& [payer, work, cut_off] : meter_.bills()) {
        if (cut_off) recorded_->push_back({RecordedRequest::Kind::CutOff, PlayerId{payer}, {}, *cut_off});
    }
}

std::vector<BodyId> Simulation::costliest_bodies(PlayerId payer, physics::Work spared) const {
    const std::vector<WorkMeter::BodyWork> bodies = meter_.costliest(static_cast<WorkMeter::Payer>(payer));
    physics::Work left = std::transform_reduce(bodies.begin(), bodies.end(), physics::Work{0}, std::plus{},
                                               std::mem_fn(&WorkMeter::BodyWork::work));
    std::vector<BodyId> chosen;
    for (const auto& [slot, work] : bodies) {
        if (left <= spared) break;
        chosen.push_back(roster_.id_in(slot));
        left -= work;
    }
    return chosen;
}

}  // namespace tumble::server
