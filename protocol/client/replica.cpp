#include "tumble/protocol/client/replica.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tumble {
namespace {

/// Bounds the states held for bodies that have not been announced.
constexpr std::size_t max_early_states = std::size_t{1} << 20;

Vec3 blend(Vec3 a, Vec3 b, double t) {
    return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t)};
}

/// Along the shorter arc, at a steady rate.
Quat blend(Quat a, Quat b, double t) {
    const double cosine = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    const double angle = std::acos(std::min(std::abs(cosine), 1.0));
    const bool tiny = angle < 1e-3;
    const double u = tiny ? 1 - t : std::sin((1 - t) * angle) / std::sin(angle);
    const double v = std::copysign(tiny ? t : std::sin(t * angle) / std::sin(angle), cosine);
    return {u * a.x + v * b.x, u * a.y + v * b.y, u * a.z + v * b.z, u * a.w + v * b.w};
}

BodyState blend(const BodyState& a, const BodyState& b, double t) {
    return {blend(a.position, b.position, t),
            blend(a.rotation, b.rotation, t),
            blend(a.velocity, b.velocity, t),
            blend(a.angular_velocity, b.angular_velocity, t),
            a.asleep && b.asleep,
            a.grounded && b.grounded};
}

bool at_rest(const PlainState& state) {
    constexpr std::array<float, 3> zero{};
    return state.asleep != 0 || (state.velocity == zero && state.angular_velocity == zero);
}

}  // namespace

BodyState ReplicaBody::state_at(double tick) const {
    const Sample* after = &newest_;
    if (tick >= static_cast<double>(after->tick)) return state();
    for (auto before = history_.rbegin(); before != history_.rend(); after = &*before++) {
        const auto start = static_cast<double>(before->tick);
        if (tick < start) continue;
        const double fraction = (tick - start) / (static_cast<double>(after->tick) - start);
        return blend(from_plain(before->state), from_plain(after->state), fraction);
    }
    return from_plain(after->state);
}

Replica::Replica(WorldInfo world, std::size_t history)
    : world_(std::move(world)), history_(history), tick_(world_.tick), changes_tick_(tick_), snapshot_tick_(tick_) {}

std::vector<const ReplicaBody*> Replica::bodies() const {
    std::vector<const ReplicaBody*> list;
    list.reserve(bodies_.size());
    for (const auto& [id, body] : bodies_) list.push_back(&body);
    std::ranges::sort(list, {}, &ReplicaBody::order_);
    return list;
}

const ReplicaBody* Replica::find(BodyId id) const {
    const auto found = bodies_.find(id);
    return found == bodies_.end() ? nullptr : &found->second;
}

const ReplicaBody* Replica::find(std::string_view name) const {
    const auto found = std::ranges::find_if(bodies_, [&](const auto& entry) { return entry.second.info.name == name; });
    return found == bodies_.end() ? nullptr : &found->second;
}

const ReplicaBody& Replica::spawn(BodyInfo info, const PlainState& state, Tick tick) {
    ReplicaBody& body = bodies_[info.id];
    body.info = std::move(info);
    body.order_ = spawned_++;
    set_newest(body, {tick, state});
    if (const auto early = early_.extract(body.info.id)) update(body, early.mapped());
    return body;
}

void Replica::despawn(BodyId id) {
    if (const auto gone = bodies_.extract(id)) checksum_.sum -= gone.mapped().checksum_;
}

void Replica::release(BodyId id) {
    if (const auto found = bodies_.find(id); found != bodies_.end()) found->second.info.owner = PlayerId::Server;
}

void Replica::finish_changes(Tick tick, bool altered_roster) {
    changes_tick_ = tick;
    tick_ = std::max(tick_, tick);
    if (altered_roster) ++checksum_.roster;
    std::erase_if(early_, [&](const auto& entry) { return entry.second.tick <= tick; });
}

void Replica::apply(const Snapshot& part) {
    if (part.tick > snapshot_tick_) {
        snapshot_tick_ = part.tick;
        tick_ = std::max(tick_, part.tick);
        parts_missing_ = part.parts;
        expected_.reset();
    }
    if (part.tick == snapshot_tick_ && parts_missing_ > 0) {
        --parts_missing_;
        if (part.checksum) expected_ = part.checksum;
    }
    for (const PlainState& state : part.states) {
        if (const auto found = bodies_.find(state.id); found != bodies_.end()) {
            update(found->second, {part.tick, state});
        } else if (part.tick > changes_tick_ && early_.size() < max_early_states) {
            ReplicaBody::Sample& held = early_[state.id];
            if (part.tick > held.tick) held = {part.tick, state};
        }
    }
}

std::optional<bool> Replica::verify() {
    if (!expected_ || !snapshot_complete() || expected_->roster != checksum_.roster) return {};
    return std::exchange(expected_, {})->sum == checksum_.sum;
}

void Replica::update(ReplicaBody& body, const ReplicaBody::Sample& sample) {
    if (sample.tick <= body.newest_.tick) return;
    if (history_ > 0) {
        std::vector<ReplicaBody::Sample>& history = body.history_;
        history.push_back(body.newest_);
        // Nothing is sent of a body at rest, so it lay there until about the snapshot before this one.
        const auto interval = static_cast<Tick>(std::ceil(world_.settings.tick_rate / world_.snapshot_rate));
        if (at_rest(body.newest_.state) && body.newest_.tick + interval < sample.tick) {
            history.push_back({sample.tick - interval, body.newest_.state});
        }
        while (history.size() > history_) history.erase(history.begin());
    }
    set_newest(body, sample);
}

void Replica::set_newest(ReplicaBody& body, const ReplicaBody::Sample& sample) {
    body.newest_ = sample;
    checksum_.sum -= std::exchange(body.checksum_, checksum_of(sample.state));
    checksum_.sum += body.checksum_;
}

}  // namespace tumble
