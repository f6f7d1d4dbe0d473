#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "sdk/core/live_replica.hpp"

namespace tumble {
namespace {

/// Bounds the states held for bodies that have not been announced.
constexpr std::size_t max_early_states = std::size_t{1} << 20;

constexpr double max_coasting_seconds = 0.1;

Vec3 interpolate(Vec3 a, Vec3 b, double t) {
    return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t)};
}

/// Spherical linear interpolation, along the shorter arc.
Quat interpolate(Quat a, Quat b, double t) {
    const double cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    const double angle = std::acos(std::min(std::abs(cosine), 1.0));
    const bool tiny = angle < 1e-3;
    const double u = tiny ? 1 - t : std::sin((1 - t) * angle) / std::sin(angle);
    const double v = std::copysign(tiny ? t : std::sin(t * angle) / std::sin(angle), cosine);
    return {u * a.x + v * b.x, u * a.y + v * b.y, u * a.z + v * b.z, u * a.w + v * b.w};
}

Quat product(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

BodyState coasted(BodyState state, double seconds) {
    const auto& [v, w] = std::pair(state.velocity, state.angular_velocity);
    Vec3& at = state.position;
    at = {at.x + v.x * seconds, at.y + v.y * seconds, at.z + v.z * seconds};
    if (const double spin = std::hypot(w.x, w.y, w.z); spin > 0) {
        const double scale = std::sin(spin * seconds / 2) / spin;
        state.rotation = product({w.x * scale, w.y * scale, w.z * scale, std::cos(spin * seconds / 2)}, state.rotation);
    }
    return state;
}

/// Gives `state` the mean velocities since `before`. The rotation between the two is assumed to be small.
void estimate_velocities(PlainState& state, const PlainState& before, double seconds) {
    const auto& [x, y, z, w] = before.rotation;
    const Quat turn = product(from_plain(state).rotation, {-x, -y, -z, w});
    const std::array axis{turn.x, turn.y, turn.z};
    for (std::size_t i = 0; i < 3; ++i) {
        state.velocity[i] = static_cast<float>((state.position[i] - before.position[i]) / seconds);
        state.angular_velocity[i] = static_cast<float>(axis[i] * std::copysign(2 / seconds, turn.w));
    }
}

bool at_rest(const PlainState& state) {
    constexpr std::array<float, 3> zero{};
    return state.asleep != 0 || (state.velocity == zero && state.angular_velocity == zero);
}

/// Where a body's own velocities take it in that time, which may be negative.
BodyState extrapolated(const PlainState& state, double seconds) {
    if (at_rest(state)) return from_plain(state);
    return coasted(from_plain(state), std::clamp(seconds, -max_coasting_seconds, max_coasting_seconds));
}

}  // namespace

BodyState blend(const BodyState& a, const BodyState& b, double t) {
    const bool grounded = a.grounded && b.grounded;
    return {interpolate(a.position, b.position, t),
            interpolate(a.rotation, b.rotation, t),
            interpolate(a.velocity, b.velocity, t),
            interpolate(a.angular_velocity, b.angular_velocity, t),
            a.asleep && b.asleep,
            grounded,
            grounded ? a.ground : BodyId::None,
            grounded ? a.ground_normal : Vec3{}};
}

BodyState ReplicaBody::motion_at(double tick) const {
    const Sample* after = &newest_;
    const auto coast = [&](const Sample& from, double to) {
        return extrapolated(from.state, (to - static_cast<double>(from.tick)) * tick_seconds_);
    };
    if (tick >= static_cast<double>(after->tick)) return coast(*after, tick);
    for (auto before = history_.rbegin(); before != history_.rend(); after = &*before++) {
        const auto start = static_cast<double>(before->tick);
        if (tick < start) continue;
        if (after->teleported > before->tick) {
            // As in lag compensation, the body waits at the old place during the step of its teleport.
            const auto arrival = static_cast<double>(after->teleported);
            return tick >= arrival ? coast(*after, tick) : coast(*before, std::min(tick, arrival - 1));
        }
        const double fraction = (tick - start) / (static_cast<double>(after->tick) - start);
        return blend(from_plain(before->state), from_plain(after->state), fraction);
    }
    return from_plain(after->state);
}

LiveReplica::LiveReplica(WorldInfo world, std::size_t history)
    : world_(std::move(world)),
      history_(history),
      snapshot_ticks_(
          static_cast<Tick>(std::clamp(std::ceil(world_.settings.tick_rate / world_.snapshot_rate), 1.0, 1e9))),
      tick_(world_.tick),
      snapshot_tick_(tick_) {}

std::vector<const ReplicaBody*> LiveReplica::bodies() const {
    std::vector<const ReplicaBody*> list;
    list.reserve(bodies_.size());
    for (const auto& [id, body] : bodies_) list.push_back(&body);
    std::ranges::sort(list, {}, &ReplicaBody::order_);
    return list;
}

const ReplicaBody* LiveReplica::find(BodyId id) const {
    if (const auto found = bodies_.find(id); found != bodies_.end()) return &found->second;
    const auto gone = exposing_removed_ ? removed_.find(id) : removed_.end();
    return gone == removed_.end() ? nullptr : &gone->second.second;
}

const ReplicaBody* LiveReplica::find(std::string_view name) const {
    const auto found = std::ranges::find_if(bodies_, [&](const auto& entry) { return entry.second.info.name == name; });
    return found == bodies_.end() ? nullptr : &found->second;
}

const ReplicaBody& LiveReplica::spawn(BodyInfo info, const std::optional<Shape>& shape, const BodyUpdate& state,
                                      Tick tick, const packed::Detail* detail) {
    ReplicaBody& body = bodies_[info.id];
    body.info = std::move(info);
    body.has_shape = shape.has_value();
    if (shape) body.info.shape = *shape;
    body.order_ = spawned_++;
    body.revision_ = ++revisions_;
    body.snapshot_ticks_ = snapshot_ticks_;
    body.tick_seconds_ = 1 / world_.settings.tick_rate;
    set_newest(body, tick, state);
    if (const auto early = early_.extract(body.info.id)) update(body, early.mapped().tick, early.mapped().update);
    if (detail != nullptr) add_detail(body, sample_of(tick, *detail));
    if (const auto early = early_details_.extract(body.info.id); early && early.mapped().tick > tick) {
        add_detail(body, std::move(early.mapped()));
    }
    return body;
}

const ReplicaBody& LiveReplica::edit(BodyInfo info, const std::optional<Shape>& shape) {
    ReplicaBody& body = bodies_.at(info.id);
    info.shape = shape.value_or(body.info.shape);
    body.info = std::move(info);
    body.has_shape = shape.has_value();
    body.revision_ = ++revisions_;
    return body;
}

void LiveReplica::refine(const BodyUpdate& exact) {
    ReplicaBody& body = bodies_.at(exact.state.id);
    if (body.checksum_ == exact.checksum) body.newest_.state = exact.state;
}

const ReplicaBody& LiveReplica::set_shape(BodyId id, const Shape& shape) {
    ReplicaBody& body = bodies_.at(id);
    body.info.shape = shape;
    body.has_shape = true;
    body.revision_ = ++revisions_;
    return body;
}

void LiveReplica::remove(BodyId id, Tick tick, bool keep_for_events) {
    auto gone = bodies_.extract(id);
    if (!gone) return;
    ReplicaBody& body = gone.mapped();
    checksum_.sum -= body.checksum_;
    // The body may be about to come back into view, and a state newer than that return will not be sent again.
    if (const ReplicaBody::Sample& newest = body.newest_; newest.tick > tick) {
        hold(newest.tick, {.state = newest.state, .checksum = body.checksum_, .teleported = newest.teleported});
    }
    if (!body.details_.empty() && body.details_.back().tick > tick) hold(id, body.details_.back());
    if (keep_for_events) removed_.insert_or_assign(id, std::pair(tick, std::move(body)));
}

void LiveReplica::forget_removed(Tick before) {
    std::erase_if(removed_, [&](const auto& entry) { return entry.second.first < before; });
}

void LiveReplica::release(BodyId id) {
    if (const auto found = bodies_.find(id); found != bodies_.end()) found->second.info.owner = PlayerId::Server;
}

const ReplicaBody* LiveReplica::label(const BodyLabel& label) {
    const auto found = bodies_.find(label.id);
    if (found == bodies_.end()) return nullptr;
    found->second.info.tag = label.tag;
    found->second.info.data = label.data;
    return &found->second;
}

void LiveReplica::finish_changes(Tick tick, bool altered_roster) {
    tick_ = std::max(tick_, tick);
    if (altered_roster) ++checksum_.roster;
    if (tick < none_early_before_) return;
    std::erase_if(early_details_, [&](const auto& entry) { return entry.second.tick <= tick; });
    std::erase_if(early_, [&](const auto& entry) { return entry.second.tick <= tick; });
    none_early_before_ = std::numeric_limits<Tick>::max();
    for (const auto& [id, early] : early_) none_early_before_ = std::min(none_early_before_, early.tick);
}

void LiveReplica::apply(const Snapshot& part, std::span<const BodyUpdate> states,
                        std::span<const packed::IndexedDetail> details) {
    if (part.tick > snapshot_tick_) {
        snapshot_tick_ = part.tick;
        tick_ = std::max(tick_, part.tick);
        parts_missing_ = part.parts;
        expected_.reset();
    }
    if (part.tick == snapshot_tick_ && parts_missing_ > 0 && part.parts > 0) {
        --parts_missing_;
        if (part.checksum) expected_ = {part.roster, *part.checksum};
    }
    // An unknown body is gone or out of view, unless this snapshot arrived ahead of a Changes message that spawns it.
    const bool ahead_of_changes = static_cast<std::int32_t>(part.roster - checksum_.roster) > 0;
    for (const BodyUpdate& state : states) {
        if (const auto found = bodies_.find(state.state.id); found != bodies_.end()) {
            update(found->second, part.tick, state);
        } else if (ahead_of_changes) {
            hold(part.tick, state);
        }
    }
    for (const auto& [index, detail] : details) {
        const BodyId id = states[index].state.id;
        if (const auto found = bodies_.find(id); found != bodies_.end()) {
            add_detail(found->second, sample_of(part.tick, detail));
        } else if (ahead_of_changes) {
            hold(id, sample_of(part.tick, detail));
        }
    }
}

void LiveReplica::hold(Tick tick, const BodyUpdate& update) {
    if (early_.size() >= max_early_states) return;
    none_early_before_ = std::min(none_early_before_, tick);
    EarlyState& held = early_[update.state.id];
    const Tick teleported = std::max(held.update.teleported, update.teleported);
    if (tick > held.tick) held = {tick, update};
    held.update.teleported = teleported;
}

std::optional<bool> LiveReplica::verify() {
    if (!expected_ || !snapshot_complete() || expected_->roster != checksum_.roster) return {};
    return std::exchange(expected_, {})->sum == checksum_.sum;
}

void LiveReplica::update(ReplicaBody& body, Tick tick, const BodyUpdate& update) {
    if (tick <= body.newest_.tick) return;
    ReplicaBody::Sample before = body.newest_;
    if (history_ > 0) body.history_.push_back(before);
    // The server repeats a teleport until it is acknowledged, so `before` may already include this one.
    const bool teleported = update.teleported > before.tick;
    // Nothing is sent of a body at rest, so it lay there until about the snapshot before this one.
    if (!teleported && before.tick + snapshot_ticks_ < tick && at_rest(before.state) && !before.lacks_velocities) {
        before.tick = tick - snapshot_ticks_;
        if (history_ > 0) body.history_.push_back(before);
    }
    while (body.history_.size() > history_) body.history_.erase(body.history_.begin());
    set_newest(body, tick, update);
    body.newest_.teleported = teleported ? update.teleported : before.teleported;
    body.newest_.lacks_velocities = update.lacks_velocities && teleported;
    if (update.lacks_velocities && !teleported) {
        estimate_velocities(body.newest_.state, before.state,
                            static_cast<double>(tick - before.tick) * body.tick_seconds_);
    }
}

void LiveReplica::set_newest(ReplicaBody& body, Tick tick, const BodyUpdate& update) {
    body.newest_ = {tick, update.state};
    checksum_.sum += update.checksum - std::exchange(body.checksum_, update.checksum);
}

}  // namespace tumble
