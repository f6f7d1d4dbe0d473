#include "sdk/core/predict/prediction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "server/control/script_control.hpp"
#include "server/physics/saved_world.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

/// A body stays predicted for this long after a touch, since pushing is a string of taps.
constexpr double hold_seconds = 0.5;
/// The time that a body then takes to blend back to interpolation. It is long, so that the body never seems to reverse.
constexpr double fade_seconds = 1;

/// The furthest that prediction runs ahead of a report. The input log holds no more than this.
constexpr double longest_run_seconds = 2;

Quat turned_by(Quat turn, Quat rotation) { return from_physics(normalized(to_physics(turn) * to_physics(rotation))); }

Result<InputReading> reading_of(const InputSettings& terms, const Control& native) {
    InputReading reading{{.max_force = terms.max_force, .max_speed = terms.max_speed}};
    if (terms.native_control) {
        if (!native) return fail("the world's control function is written in C++, and this client was not given it");
        reading.control = native;
    } else if (!terms.control.empty()) {
        std::map<std::string, std::string> modules;
        for (const ScriptFile& file : std::span(terms.control).subspan(1)) modules[file.name] = file.source;
        const ScriptFile& script = terms.control.front();
        Result<Control> loaded =
            server::lua::load_control(script.name, script.source, modules, server::lua::ControlSide::Client);
        if (!loaded) return fail("the world's control script does not load: " + loaded.error().message);
        reading.control = std::move(*loaded);
    }
    return reading;
}

}  // namespace

BodyState Prediction::DrawnBody::smoothed() const {
    BodyState state = predicted;
    state.position = to_vector(to_dvec3(state.position) + to_dvec3(offset.position));
    state.rotation = turned_by(offset.rotation, state.rotation);
    return state;
}

void Prediction::DrawnBody::keep_at(const BodyState& shown) {
    const Quat& q = predicted.rotation;
    offset.position = to_vector(to_dvec3(shown.position) - to_dvec3(predicted.position));
    offset.rotation = turned_by(shown.rotation, {-q.x, -q.y, -q.z, q.w});
}

void Prediction::update() {
    const double ticks = sources_.input.tick() - std::exchange(tick_, sources_.input.tick());
    follow_terms();
    run_timeline(std::max(ticks, 0.0) / sources_.tick_rate());
    events_.update(timeline_ ? timeline_->events() : std::span<const AnyEvent>(), timeline_ ? timeline_->reported() : 0,
                   [this](BodyId body) { return predicts(body); });
}

void Prediction::run_timeline(double seconds) {
    const bool fresh = follow_report();
    if (!timeline_) return;
    if (!fresh) timeline_->advance();
    age(seconds);
    if (fresh || sources_.input_log().report_tick > timeline_->reported()) reconcile();
    for (const BodyId body : timeline_->shown()) touch(body);
}

void Prediction::follow_terms() {
    const PredictionLog& told = sources_.prediction_log();
    const bool joined = std::exchange(join_, sources_.world.join()) != sources_.world.join();
    if (!joined && terms_ == told.terms) return;
    if (joined) timeline_.reset(), surroundings_ = {};
    terms_ = told.terms;
    reading_.reset();
    problem_.clear();
    if (join_ == 0) return;
    if (!told.asked) return void(problem_ = "nothing is predicted, as the client has joined without `predict`");
    if (told.engine != physics::engine_version) {
        problem_ = "the server's engine is version " + std::to_string(told.engine) + " and this client's is " +
                   std::to_string(physics::engine_version) + ", so predictions will be corrected more often";
    }
    // A server with version 1 of the engine sends no terms, so its caps on input are unknown.
    constexpr double uncapped = std::numeric_limits<double>::infinity();
    if (!terms_ && told.engine > 1) return;
    Result<InputReading> reading = reading_of(terms_ ? *terms_ : InputSettings{uncapped, uncapped}, options_.control);
    if (reading) reading_ = std::move(*reading);
    if (!reading) problem_ = "nothing is predicted, as " + reading.error().message;
}

bool Prediction::follow_report() {
    const InputLog& log = sources_.input_log();
    const bool reported = reading_ && log.join == join_ && log.report && !log.report->states.empty();
    const BodyId own = reported ? log.report->states.front().id : BodyId::None;
    const auto is_recent = [&](Tick tick) {
        return std::max({log.next, log.report_tick, tick}) - tick < sources_.ticks_in(longest_run_seconds);
    };
    if (timeline_ && timeline_->own() == own && is_recent(timeline_->reported())) return false;
    timeline_.reset();
    drawn_.clear();
    if (sources_.replica().find(own) == nullptr || !is_recent(log.report_tick)) return false;
    const auto sim = server::Simulation::create({.world = sources_.replica().world().settings});
    if (sim) timeline_.emplace(sources_, options_, *reading_, surroundings_, std::move(**sim), own);
    return timeline_.has_value();
}

void Prediction::age(double seconds) {
    const double decay = options_.smoothing_seconds > 0 ? -std::expm1(-seconds / options_.smoothing_seconds) : 1;
    for (auto& [body, drawn] : drawn_) {
        drawn.offset = blend(drawn.offset, BodyState{}, decay);
        drawn.untouched_seconds += seconds;
        drawn.correction.reset();
        drawn.predicted = timeline_->state(body).value_or(drawn.predicted);
    }
    std::erase_if(drawn_, [&](const auto& entry) {
        return entry.second.untouched_seconds >= hold_seconds + fade_seconds || !timeline_->state(entry.first);
    });
}

void Prediction::reconcile() {
    timeline_->rewind(bodies());
    for (auto& [body, drawn] : drawn_) {
        const BodyState shown = drawn.smoothed(), before = drawn.predicted;
        drawn.predicted = timeline_->state(body).value_or(before);
        const double moved = length(to_dvec3(drawn.predicted.position) - to_dvec3(before.position));
        drawn.correction = moved;
        drawn.keep_at(shown);
        // An unforeseen impact moves the body for the whole time that the client is ahead, and is not a teleport.
        const double impact_speed = length(to_dvec3(drawn.predicted.velocity) - to_dvec3(before.velocity));
        const bool far = moved > options_.snap_distance + impact_speed * timeline_->lead_seconds();
        if (take_teleport(body, drawn) || far || options_.smoothing_seconds <= 0) drawn.offset = {};
    }
}

void Prediction::touch(BodyId id) {
    const ReplicaBody* body = sources_.replica().find(id);
    const std::optional<BodyState> predicted = timeline_->state(id);
    if (body == nullptr || !predicted) return;
    const BodyState shown = state(*body);
    const auto [entry, fresh] = drawn_.try_emplace(id);
    DrawnBody& drawn = entry->second;
    drawn.predicted = *predicted;
    drawn.untouched_seconds = 0;
    if (fresh) {
        const Tick teleported = last_teleport(*body);
        // The body is still drawn where it was before its teleport, and must not glide from there.
        if (!is_drawn(teleported)) return;
        drawn.teleported = teleported;
    }
    if (options_.smoothing_seconds > 0) drawn.keep_at(shown);
}

Tick Prediction::last_teleport(const ReplicaBody& body) const {
    const bool own = timeline_ && timeline_->own() == body.info.id;
    return std::max(LiveReplica::teleported(body), own ? sources_.input_log().teleported : 0);
}

bool Prediction::is_drawn(Tick teleported) const {
    return teleported == 0 || static_cast<double>(teleported) <= sources_.world.draw_tick();
}

bool Prediction::take_teleport(BodyId id, DrawnBody& drawn) const {
    const ReplicaBody* body = sources_.replica().find(id);
    const Tick teleported = body != nullptr ? last_teleport(*body) : 0;
    if (teleported <= drawn.teleported || teleported > timeline_->reported()) return false;
    drawn.teleported = teleported;
    // The fade starts again, or it could end while interpolation still has the body at the old place.
    drawn.untouched_seconds = std::min(drawn.untouched_seconds, hold_seconds);
    return true;
}

BodyState Prediction::state(const ReplicaBody& body) const {
    const auto found = drawn_.find(body.info.id);
    if (found == drawn_.end()) return body.state_at(sources_.world.draw_tick());
    const DrawnBody& drawn = found->second;
    const double faded = (drawn.untouched_seconds - hold_seconds) / fade_seconds;
    const Tick teleported = last_teleport(body);
    // The two poses are not blended while a teleport may lie between them.
    if (faded <= 0 || !is_drawn(teleported)) return drawn.smoothed();
    const BodyState interpolated = body.state_at(sources_.world.draw_tick());
    return teleported > drawn.teleported ? interpolated : blend(drawn.smoothed(), interpolated, faded);
}

std::optional<VehicleState> Prediction::vehicle(const ReplicaBody& body) const {
    std::optional<VehicleState> drawn = body.vehicle_at(sources_.world.draw_tick());
    std::optional<VehicleState> predicted = predicts(body.info.id) ? timeline_->vehicle(body.info.id) : std::nullopt;
    // A game indexes the wheels by the replica's description, which a predicted edit may be ahead of.
    return drawn && predicted && predicted->wheels.size() == drawn->wheels.size() ? predicted : drawn;
}

std::vector<BodyId> Prediction::bodies() const {
    std::vector<BodyId> ids;
    ids.reserve(drawn_.size());
    for (const auto& [id, drawn] : drawn_) ids.push_back(id);
    return ids;
}

BodyId Prediction::body() const { return timeline_ && predicts(timeline_->own()) ? timeline_->own() : BodyId::None; }

std::optional<double> Prediction::correction(BodyId body) const {
    const auto found = drawn_.find(body);
    return found == drawn_.end() ? std::nullopt : found->second.correction;
}

const Memory& Prediction::memory() const {
    return body() != BodyId::None ? timeline_->memory() : sources_.input_log().memory;
}

const std::string& Prediction::problem() const {
    return problem_.empty() && timeline_ ? timeline_->failure() : problem_;
}

}  // namespace tumble::predict
