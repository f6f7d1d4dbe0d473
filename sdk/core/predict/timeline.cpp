#include "sdk/core/predict/timeline.hpp"

#include <algorithm>

#include "sdk/core/predict/client_context.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

/// The time between searches of the whole replica for nearby bodies.
constexpr double gathering_seconds = 0.1;

/// Bodies this many metres apart count as touching, so that they are already predicted when they meet.
constexpr double touch_margin = 0.2;

}  // namespace

Timeline::Timeline(const Sources& sources, const Options& options, const InputReading& reading,
                   Surroundings& surroundings, server::Simulation empty, BodyId own)
    : sources_(sources),
      options_(options),
      reading_(reading),
      surroundings_(surroundings),
      past_(sources, std::move(empty), own) {}

double Timeline::lead_seconds() const {
    return static_cast<double>(std::max(log_.next, reported_) - reported_) / sources_.tick_rate();
}

InputFrame Timeline::frame_at(Tick tick) const {
    const auto after = std::ranges::upper_bound(log_.frames, tick, {}, &InputFrame::tick);
    if (after == log_.frames.begin()) return {};
    InputFrame frame = *std::prev(after);
    if (frame.tick != tick) frame.pressed = 0, frame.jump = 0;
    return frame;
}

/// A press or a jump that had not reached the server by its tick acts as soon as it arrives.
void Timeline::add_late_one_shots(InputFrame& frame) const {
    const Tick applied = log_.report ? log_.report->applied : reported_;
    for (const InputFrame& late : log_.frames) {
        if (late.tick <= applied || late.tick >= reported_) continue;
        if (reported_ - late.tick >= sources_.ticks_in(input_lapse_seconds)) continue;
        frame.pressed |= late.pressed;
        frame.jump = std::max(frame.jump, late.jump);
    }
}

void Timeline::apply_input(server::Simulation& sim, Tick tick, const InputFrame& frame) {
    const auto now = static_cast<double>(tick);
    const BodyId own_id = past_.local_id(own());
    std::vector<server::TickInput> inputs;
    if (const PredictedWorld::Member* member = past_.find(own())) {
        inputs.push_back({{member->owner, own_id, input_of(frame), now - frame.lag},
                          refused_ ? server::Rank::Spectator : server::Rank::Player});
    }
    for (const DriverInput& driver : drivers_) {
        if (const PredictedWorld::Member* member = past_.find(driver.body))
            inputs.push_back({{member->owner, member->local_id, input_of(driver), now}});
    }
    std::ranges::sort(inputs, {}, [](const server::TickInput& input) { return input.given.player; });

    const auto control = [&](ControlContext& local, const PlayerInput& given, Memory& memory) {
        const bool is_own = given.body == own_id;
        ClientContext context(local, sources_, past_, is_own ? &surroundings_ : nullptr, tick);
        PlayerInput input = given;
        input.body = past_.replica_id(given.body);
        Result<void> done = reading_.control(context, input, memory);
        if (is_own) failure_ = done ? "" : "the control failed on this client: " + done.error().message;
        return done;
    };
    sim.apply_input(inputs, reading_.policy, {}, reading_.control ? Control(std::cref(control)) : Control());
}

void Timeline::step(server::Simulation& sim, Tick tick, const InputFrame& frame) {
    apply_input(sim, tick, frame);
    past_.run_expected(sim, tick);
    const server::StepReport report = sim.step(workers_);
    if (&sim != &past_.sim) note_events(report, tick);
}

void Timeline::note_events(const server::StepReport& report, Tick tick) {
    // A body that has just been added here begins contacts that it has long had on the server.
    const auto settled = [&](BodyId local) {
        const PredictedWorld::Member* member = past_.find(past_.replica_id(local));
        return member != nullptr && member->added < tick ? sources_.replica().find(past_.replica_id(local)) : nullptr;
    };
    for (Event event : report.events) {
        const ReplicaBody *a = settled(event.a), *b = settled(event.b);
        const bool breaks_from_world = event.kind == EventKind::JointBreak && event.b == BodyId::None;
        if (a == nullptr || (b == nullptr && !breaks_from_world)) continue;
        event.tick = tick + 1;
        event.a = a->info.id, event.b = b != nullptr ? b->info.id : BodyId::None;
        event.joint = past_.replica_id(event.joint);
        const bool is_contact = event.kind == EventKind::ContactBegin || event.kind == EventKind::ContactEnd;
        if (is_contact && LiveReplica::order(*a) > LiveReplica::order(*b))
            std::swap(event.a, event.b), event.normal = to_vector(-to_dvec3(event.normal));
        events_.emplace_back(event);
    }
    for (const ControlEvent& event : report.control_events)
        events_.emplace_back(ControlEvent{tick + 1, past_.replica_id(event.body), event.name, event.data});
}

void Timeline::run_ahead() {
    const Input pending = input_of(log_.pending);
    if (present_tick_ >= log_.next && next_input_ == pending) return;
    // The step that was taken ahead of its input has usually turned out right. A press has its own moment.
    const Input stamped = input_of(frame_at(present_tick_));
    if (present_tick_ < log_.next && next_input_ == stamped && stamped.pressed == 0) {
        std::swap(present_, next_);
        ++present_tick_;
    }
    std::erase_if(events_, [&](const AnyEvent& event) { return tick_of(event) > present_tick_; });
    for (; present_tick_ < log_.next; ++present_tick_) step(present_, present_tick_, frame_at(present_tick_));
    next_ = present_;
    InputFrame frame = log_.pending;
    frame.lag = frame_at(present_tick_).lag;
    step(next_, present_tick_, frame);
    next_input_ = pending;

    const PredictedWorld::Member* member = past_.find(own());
    if (const BodyId id = simulated(own()); id != BodyId::None && past_.sim.find(id) != nullptr) {
        surroundings_.need({to_dvec3(past_.sim.state(id).position), to_dvec3(next_.state(id).position),
                            length(member->center) + member->bounding_radius});
    }
}

void Timeline::replay() {
    present_ = past_.sim;
    present_tick_ = reported_;
    next_input_.reset();
    events_.clear();
    if (present_tick_ < log_.next) {
        InputFrame first = frame_at(present_tick_);
        add_late_one_shots(first);
        step(present_, present_tick_++, first);
    }
    run_ahead();
}

void Timeline::advance() {
    run_ahead();
    // A dash or a long ray has gone where the world was not simulated.
    if (surroundings_.falls_short() && gather()) replay();
}

bool Timeline::gather() {
    next_gathering_ = reported_ + sources_.ticks_in(gathering_seconds);
    const PredictedWorld::Member* member = past_.find(own());
    const double speed = member != nullptr && member->character ? length(to_dvec3(input_of(log_.pending).move)) : 0;
    std::vector<Surroundings::Focus> foci{{own(), std::min(speed, reading_.policy.max_speed), options_.radius}};
    for (const BodyId body : followed_) {
        if (body != own()) foci.push_back({body});
    }
    const double seconds = lead_seconds() + gathering_seconds;
    return past_.gather(surroundings_.choose(sources_, reported_, foci, seconds, options_.max_bodies), surroundings_,
                        reported_);
}

bool Timeline::needs_gathering() const { return reported_ >= next_gathering_ || past_.has_edits(reported_); }

void Timeline::rewind(std::vector<BodyId> followed) {
    if (!log_.report || log_.report->states.empty()) return;
    followed_ = std::move(followed);
    const auto same_input = [](const DriverInput& a, const DriverInput& b) {
        return a.body == b.body && input_of(a) == input_of(b);
    };
    std::vector<DriverInput> drivers = log_.driver ? log_.driver->drivers : std::vector<DriverInput>();
    // A teleported body has new surroundings.
    if (log_.teleported > reported_) next_gathering_ = 0;
    // Stepping the old state forward, before correcting it, keeps what no snapshot holds, such as contacts.
    for (; reported_ < log_.report_tick; ++reported_) step(past_.sim, reported_, frame_at(reported_));
    std::erase_if(events_, [&](const AnyEvent& event) { return tick_of(event) <= reported_; });

    bool changed = std::exchange(refused_, !log_.report->refusal.empty()) != !log_.report->refusal.empty();
    changed |= reported_ > present_tick_;
    if (needs_gathering()) changed |= gather();
    std::erase_if(drivers, [&](const DriverInput& driver) { return past_.find(driver.body) == nullptr; });
    std::ranges::sort(drivers, {}, &DriverInput::body);
    changed |= !std::ranges::equal(drivers, drivers_, same_input);
    drivers_ = std::move(drivers);
    changed |= past_.correct();
    // A control function may read the world's values, and the server may have told of new plans.
    changed |= reading_.control && values_ != sources_.replica().values();
    changed |= !sources_.prediction_log().planned.empty();
    if (reading_.control && changed) values_ = sources_.replica().values();
    if (changed) replay();
    if (surroundings_.falls_short() && gather()) replay();
}

BodyId Timeline::simulated(BodyId body) const {
    const BodyId id = past_.local_id(body);
    return present_.find(id) != nullptr && next_.find(id) != nullptr ? id : BodyId::None;
}

double Timeline::fraction() const {
    return std::clamp(sources_.input.tick() + 1 - static_cast<double>(present_tick_), 0.0, 1.0);
}

std::optional<BodyState> Timeline::state(BodyId body) const {
    const BodyId id = simulated(body);
    if (id == BodyId::None) return {};
    BodyState state = blend(present_.state(id), next_.state(id), fraction());
    state.ground = past_.replica_id(state.ground);
    return state;
}

std::optional<VehicleState> Timeline::vehicle(BodyId body) const {
    const BodyId id = simulated(body);
    std::optional<VehicleState> state = id != BodyId::None ? present_.vehicle(id) : std::nullopt;
    if (state) blend_wheels(*state, next_.vehicle(id).value_or(*state), fraction());
    return state;
}

std::vector<BodyId> Timeline::shown() const {
    const PredictedWorld::Member* driven = past_.find(own());
    if (driven == nullptr || (!driven->character && driven->motion != Motion::Dynamic)) return {};
    std::vector<BodyId> bodies{own()};
    const auto add = [&](BodyId body) {
        if (std::ranges::count(bodies, body) == 0) bodies.push_back(body);
    };
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const PredictedWorld::Member& member = *past_.find(bodies[i]);
        if (i > 0 && member.motion != Motion::Dynamic) continue;
        for (const BodyId other : past_.neighbours(member, touch_margin, next_)) {
            if (!past_.find(other)->character) add(other);
        }
    }
    if (options_.radius > 0) std::ranges::for_each(past_.neighbours(*driven, options_.radius, next_), add);
    return bodies;
}

}  // namespace tumble::predict
