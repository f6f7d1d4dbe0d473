#include "sdk/core/predict/timeline.hpp"

#include <algorithm>
#include <limits>

#include "sdk/core/live_replica.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

/// The time between searches of the whole replica for nearby bodies.
constexpr double gathering_seconds = 0.1;

/// The client does not know the server's caps on input, so it assumes none.
constexpr server::Policy uncapped{.max_force = std::numeric_limits<double>::infinity(),
                                  .max_speed = std::numeric_limits<double>::infinity()};

}  // namespace

Timeline::Timeline(const Client& client, server::Simulation empty, BodyId own)
    : client_(client),
      log_(BareClient::of(client).input_log()),
      join_(log_.join),
      own_(own),
      past_(std::move(empty), own),
      reported_(log_.report_tick),
      present_(past_.sim),
      present_tick_(reported_),
      next_(past_.sim) {}

double Timeline::lead_seconds() const {
    return static_cast<double>(std::max(log_.next, reported_) - reported_) / past_.sim.settings().tick_rate;
}

Input Timeline::input_at(Tick tick) const {
    const auto after = std::ranges::upper_bound(log_.frames, tick, {}, &InputFrame::tick);
    if (after == log_.frames.begin()) return {};
    const InputFrame& frame = *std::prev(after);
    Input input = input_of(frame);
    if (frame.tick != tick) input.jump = 0;
    return input;
}

/// A jump that had not reached the server by its tick. The server applies it as soon as it arrives.
double Timeline::late_jump() const {
    const double lapse = input_lapse_seconds * past_.sim.settings().tick_rate;
    const Tick applied = log_.report ? log_.report->applied : reported_;
    float jump = 0;
    for (const InputFrame& frame : log_.frames) {
        const bool late = frame.tick > applied && frame.tick < reported_;
        if (late && static_cast<double>(reported_ - frame.tick) < lapse) jump = std::max(jump, frame.jump);
    }
    return jump;
}

void Timeline::step(server::Simulation& sim, const Input& input) {
    const PredictedWorld::Member* own = past_.find(own_);
    const bool drives = own != nullptr && !refused_;
    server::TickInput due{{local_player, drives ? own->local_id : BodyId::None, input}};
    sim.apply_input({&due, drives ? 1U : 0U}, uncapped);
    sim.step(workers_);
}

void Timeline::advance() {
    for (; present_tick_ < log_.next; ++present_tick_) step(present_, input_at(present_tick_));
    next_ = present_;
    step(next_, input_of(log_.pending));
}

void Timeline::rewind(std::span<const BodyId> followed, std::size_t max_moving) {
    if (!log_.report || log_.report->states.empty()) return;
    const InputReport& report = *log_.report;
    // A teleported body has new surroundings.
    if (log_.teleported > reported_) next_gathering_ = 0;
    // Stepping the old state forward, before correcting it, keeps what no snapshot holds: contacts and the ground.
    for (; reported_ < log_.report_tick; ++reported_) step(past_.sim, input_at(reported_));
    const bool was_refused = std::exchange(refused_, !report.refusal.empty());
    bool changed = refused_ != was_refused || reported_ > present_tick_;

    if (reported_ >= next_gathering_ || past_.has_edits(client_.replica())) {
        next_gathering_ = reported_ + static_cast<Tick>(gathering_seconds * past_.sim.settings().tick_rate);
        const PredictedWorld::Member* own = past_.find(own_);
        const bool walks = own != nullptr && own->character;
        std::vector<PredictedWorld::Focus> foci{{own_, walks ? length(to_place(input_of(log_.pending).move)) : 0}};
        for (const BodyId body : followed) {
            if (body != own_) foci.push_back({body});
        }
        changed |= past_.gather(client_.replica(), reported_, foci, lead_seconds() + gathering_seconds, max_moving);
    }
    changed |= past_.correct(client_.replica(), reported_, report.states.front());
    if (!changed) return;

    present_ = past_.sim;
    present_tick_ = reported_;
    if (present_tick_ < log_.next) {
        Input first = input_at(present_tick_++);
        first.jump = std::max(first.jump, late_jump());
        step(present_, first);
    }
    advance();
}

std::optional<BodyState> Timeline::state(BodyId body) const {
    const PredictedWorld::Member* member = past_.find(body);
    if (member == nullptr || present_.find(member->local_id) == nullptr || next_.find(member->local_id) == nullptr)
        return {};
    const double fraction = std::clamp(client_.input_tick() + 1 - static_cast<double>(present_tick_), 0.0, 1.0);
    BodyState state = blend(present_.state(member->local_id), next_.state(member->local_id), fraction);
    state.ground = past_.replica_id(state.ground);
    return state;
}

std::vector<BodyId> Timeline::touched() const {
    const PredictedWorld::Member* own = past_.find(own_);
    if (own == nullptr || (!own->character && own->motion != Motion::Dynamic)) return {};
    std::vector<BodyId> bodies{own_};
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const PredictedWorld::Member& member = *past_.find(bodies[i]);
        if (i > 0 && member.motion != Motion::Dynamic) continue;
        for (const BodyId other : past_.touching(member, next_)) {
            if (!past_.find(other)->character && std::ranges::count(bodies, other) == 0) bodies.push_back(other);
        }
    }
    return bodies;
}

}  // namespace tumble::predict
