#include "server/physics/history.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "server/physics/broadphase/box_cast.hpp"
#include "server/physics/dynamics/world_state.hpp"
#include "server/physics/world.hpp"

namespace tumble::physics {
namespace {

/// Interpolates between two rotations along the shorter arc.
Quat turn_between(Quat a, Quat b, float t) {
    const float u = 1 - t, v = dot(a, b) < 0 ? -t : t;
    return normalized(Quat{u * a.x + v * b.x, u * a.y + v * b.y, u * a.z + v * b.z, u * a.w + v * b.w});
}

}  // namespace

History::History(const World& world, std::size_t ticks) : steps_(ticks), oldest_(world.tick()), newest_(oldest_) {
    if (ticks == 0) return;
    latest_.reserve(world.state_->bodies.size());
    for (const Body& body : world.state_->bodies) {
        latest_.push_back(
            {{body.center, body.rotation}, world.state_->shapes[latest_.size()], newest_, body.generation});
    }
}

void History::record(const World& world) {
    const WorldState& state = *world.state_;
    if (steps_.empty()) {
        oldest_ = newest_ = state.tick;
        return;
    }
    assert(state.tick == newest_ + 1);
    if (newest_ - oldest_ == steps_.size()) forget_oldest(false);
    latest_.resize(state.bodies.size());

    Step& step = steps_[newest_ % steps_.size()];
    if (step.moves.capacity() > 4 * state.changed.size() + 64) step = {};
    step.moves.reserve(state.changed.size());
    for (const BodyId id : state.changed) {
        if (!state.contains(id)) continue;
        const Body& body = state.bodies[id.slot];
        Latest& latest = latest_[id.slot];
        const bool reshaped = latest.shape != state.shapes[id.slot];
        if (latest.generation == id.generation) {
            if (latest.since < newest_) {
                step.starts.push_back({static_cast<std::uint32_t>(step.moves.size()), latest.since});
            }
            // A body that is teleported or changes its shape stays as it was until the next state.
            const Pose end = body.teleported == state.tick || reshaped ? latest.pose : Pose{body.center, body.rotation};
            const Vec3 shift = narrow(end.position - latest.pose.position);
            const float bounding_radius = latest.shape->outer_radius + max_component(abs(shift));
            step.moves.push_back({id, latest.pose, latest.shape.get(), shift, end.rotation, bounding_radius});
        }
        if (reshaped) step.retired.push_back(std::exchange(latest.shape, state.shapes[id.slot]));
        latest.pose = {body.center, body.rotation}, latest.since = state.tick, latest.generation = id.generation;
    }
    ++newest_;
    move_count_ += step.moves.size();
    while (move_count_ > max_moves) forget_oldest(true);
}

void History::forget_oldest(bool free_memory) {
    Step& step = steps_[oldest_++ % steps_.size()];
    move_count_ -= step.moves.size();
    step.moves.clear();
    step.starts.clear();
    step.retired.clear();
    if (free_memory) step = {};
}

double History::clamp(double moment) const {
    return std::clamp(moment, static_cast<double>(oldest_), static_cast<double>(newest_));
}

auto History::stayed(BodyId body, double moment) const -> std::optional<Placement> {
    if (body.slot >= latest_.size()) return {};
    const Latest& latest = latest_[body.slot];
    if (latest.generation != body.generation || static_cast<double>(latest.since) > moment) return {};
    return Placement{latest.pose, latest.shape.get()};
}

void History::moved_along(const BoxCast& path, double moment,
                          const std::function<void(BodyId, const Placement&)>& visit) const {
    const auto first = static_cast<std::uint64_t>(moment);
    if (first >= newest_) return;
    const auto offer = [&](const Move& move, float t) {
        if (!path.crosses(moved(bounds_around({}, splat(move.bounding_radius)), move.from.position))) return;
        visit(move.body,
              {{move.from.position + widen(move.shift * t), turn_between(move.from.rotation, move.turned_to, t)},
               move.shape});
    };
    const auto fraction = static_cast<float>(moment - static_cast<double>(first));
    for (const Move& move : step_from(first).moves) offer(move, fraction);
    // A body that was at rest at `moment` was where its next move began.
    for (std::uint64_t tick = first + 1; tick < newest_; ++tick) {
        const Step& step = step_from(tick);
        for (const Start& start : step.starts) {
            if (start.still_since <= first) offer(step.moves[start.move], 0);
        }
    }
}

}  // namespace tumble::physics
