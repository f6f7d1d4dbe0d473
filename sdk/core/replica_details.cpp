// The part of a replica that keeps characters' ground and vehicles' wheels.

#include <algorithm>
#include <cmath>
#include <limits>

#include "sdk/core/live_replica.hpp"

namespace tumble {
namespace {

/// Bounds the details held for bodies that have not been announced.
constexpr std::size_t max_early_details = std::size_t{1} << 16;

constexpr double newest_tick = std::numeric_limits<double>::infinity();

}  // namespace

void blend_wheels(VehicleState& from, const VehicleState& to, double t) {
    from.rpm = std::lerp(from.rpm, to.rpm, t);
    for (std::size_t i = 0; i < std::min(from.wheels.size(), to.wheels.size()); ++i) {
        for (const auto number : {&WheelState::travel, &WheelState::steer, &WheelState::spin, &WheelState::slip}) {
            from.wheels[i].*number = std::lerp(from.wheels[i].*number, to.wheels[i].*number, t);
        }
    }
}

BodyState ReplicaBody::state() const { return with_ground(from_plain(newest_.state), newest_tick); }
BodyState ReplicaBody::state_at(double tick) const { return with_ground(motion_at(tick), tick); }
std::optional<VehicleState> ReplicaBody::vehicle() const { return vehicle_at(newest_tick); }

std::size_t ReplicaBody::detail_at(double tick) const {
    std::size_t index = details_.size() - 1;
    while (index > 0 && static_cast<double>(details_[index].tick) > tick) --index;
    return index;
}

BodyState ReplicaBody::with_ground(BodyState state, double tick) const {
    if (!state.grounded || details_.empty()) return state;
    const DetailSample& detail = details_[detail_at(tick)];
    state.ground = detail.ground;
    state.ground_normal = detail.ground_normal;
    return state;
}

std::optional<VehicleState> ReplicaBody::vehicle_at(double tick) const {
    if (!info.traits || !info.traits->vehicle) return {};
    VehicleState vehicle;
    if (!details_.empty()) {
        const std::size_t index = detail_at(tick);
        vehicle = details_[index].vehicle;
        if (index + 1 < details_.size()) {
            // Wheels are not sent while they stay the same, so they did until about the snapshot before the next.
            const DetailSample& next = details_[index + 1];
            const auto ticks = static_cast<double>(std::min(next.tick - details_[index].tick, snapshot_ticks_));
            blend_wheels(vehicle, next.vehicle, std::max(1 - (static_cast<double>(next.tick) - tick) / ticks, 0.0));
        }
    }
    // An edit of the wheels and their next state may arrive in either order.
    vehicle.wheels.resize(info.traits->vehicle->wheels.size());
    return vehicle;
}

ReplicaBody::DetailSample LiveReplica::sample_of(Tick tick, const packed::Detail& detail) {
    if (const auto* ground = std::get_if<packed::Ground>(&detail)) return {tick, ground->body, ground->normal};
    return {.tick = tick, .vehicle = std::get<VehicleState>(detail)};
}

void LiveReplica::add_detail(ReplicaBody& body, ReplicaBody::DetailSample sample) const {
    std::vector<ReplicaBody::DetailSample>& details = body.details_;
    if (!details.empty() && sample.tick <= details.back().tick) return;
    if (details.size() > history_) details.erase(details.begin());
    details.push_back(std::move(sample));
}

void LiveReplica::hold(BodyId id, ReplicaBody::DetailSample sample) {
    if (early_details_.size() >= max_early_details) return;
    ReplicaBody::DetailSample& held = early_details_[id];
    if (sample.tick > held.tick) held = std::move(sample);
}

}  // namespace tumble
