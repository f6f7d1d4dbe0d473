#include "sdk/core/predict/surroundings.hpp"

#include <algorithm>

#include "server/physics/shapes/shape.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

using Region = Surroundings::Region;

/// Metres added to every region, to allow for a jump or a sudden start.
constexpr double gathering_margin = 2;

constexpr std::size_t max_needed_regions = 32;

double distance_to_line(physics::DVec3 point, const Region& region) {
    const physics::DVec3 along = region.to - region.from, offset = point - region.from;
    const double squared = length_squared(along);
    return length(offset - along * (squared > 0 ? std::clamp(dot(offset, along) / squared, 0.0, 1.0) : 0));
}

bool covers(std::span<const Region> regions, double margin, const Region& inner) {
    return std::ranges::any_of(regions, [&](const Region& outer) {
        const double farthest = std::max(distance_to_line(inner.from, outer), distance_to_line(inner.to, outer));
        return farthest + inner.radius <= outer.radius + margin;
    });
}

bool is_simulated(const ReplicaBody* body) { return body != nullptr && body->has_shape && body->enabled(); }

/// Takes bodies in order of importance, each with all that it is joined to, until there are enough.
class Chooser {
public:
    Chooser(const Sources& sources, std::size_t max_moving)
        : sources_(sources), room_(std::max<std::size_t>(max_moving, 1)) {
        for (const auto& [id, joint] : sources.replica().joints())
            joints_.insert({{joint.a, &joint}, {joint.b, &joint}});
    }

    void take(const ReplicaBody* first) {
        std::size_t next = choice_.bodies.size();
        add(first);
        for (; next < choice_.bodies.size(); ++next) {
            const BodyInfo& info = choice_.bodies[next]->info;
            if (info.motion == Motion::Static) continue;
            for (auto [at, end] = joints_.equal_range(info.id); at != end; ++at) {
                const JointInfo& joint = *at->second;
                if (sources_.prediction_log().joints.contains(joint.id))
                    add(sources_.replica().find(joint.a == info.id ? joint.b : joint.a));
            }
        }
    }

    Surroundings::Choice finish() && {
        const auto is_there = [&](BodyId body) { return body == BodyId::None || taken_.contains(body); };
        const auto is_disabled = [&](BodyId id) {
            const ReplicaBody* body = sources_.replica().find(id);
            return body != nullptr && !body->enabled();
        };
        for (const auto& [id, joint] : sources_.replica().joints()) {
            if (!taken_.contains(joint.a) && !taken_.contains(joint.b)) continue;
            if (is_there(joint.a) && is_there(joint.b) && sources_.prediction_log().joints.contains(id)) {
                choice_.joints.push_back(id);
            } else if (!is_disabled(joint.a) && !is_disabled(joint.b)) {
                choice_.held.insert({joint.a, joint.b});
            }
        }
        std::ranges::sort(choice_.bodies, {}, [](const ReplicaBody* body) { return LiveReplica::order(*body); });
        return std::move(choice_);
    }

private:
    void add(const ReplicaBody* body) {
        if (!is_simulated(body)) return;
        const bool moves = body->info.motion != Motion::Static;
        if ((moves && room_ == 0) || !taken_.insert(body->info.id).second) return;
        room_ -= moves ? 1 : 0;
        choice_.bodies.push_back(body);
    }

    const Sources& sources_;
    std::size_t room_;
    std::multimap<BodyId, const JointInfo*> joints_;
    std::unordered_set<BodyId> taken_;
    Surroundings::Choice choice_;
};

}  // namespace

const Surroundings::PreparedShape& Surroundings::prepare(const ReplicaBody& body) {
    const auto [entry, fresh] = body_shapes_.try_emplace(body.info.id);
    const std::uint64_t revision = LiveReplica::revision(body);
    if (!fresh && entry->second.revision == revision) return entry->second;
    const PreparedShape old = std::exchange(entry->second, {.revision = revision});
    if (const auto shared = shapes_.acquire(body.info.shape)) {
        const physics::Shape& shape = *shared->prepared;
        entry->second = {shared->shape, shared->prepared, length(shape.center) + shape.outer_radius, revision};
    }
    if (old.prepared) shapes_.release(old.shape);
    return entry->second;
}

void Surroundings::forget_gone(const Replica& replica) {
    std::erase_if(body_shapes_, [&](const auto& entry) {
        if (replica.find(entry.first) != nullptr) return false;
        if (entry.second.prepared) shapes_.release(entry.second.shape);
        return true;
    });
}

Region Surroundings::range_of(const ReplicaBody& body, Tick tick, double seconds, double least_speed) {
    const BodyState state = body.state_at(static_cast<double>(tick));
    const double speed = std::max(length(to_dvec3(state.velocity)), least_speed);
    return {to_dvec3(state.position), to_dvec3(state.position), prepare(body).radius + speed * seconds};
}

Surroundings::Choice Surroundings::choose(const Sources& sources, Tick tick, std::span<const Focus> foci,
                                          double seconds, std::size_t max_moving) {
    const LiveReplica& replica = sources.replica();
    forget_gone(replica);
    Chooser chooser(sources, max_moving);
    covered_ = std::exchange(needed_, {});
    falls_short_ = false;
    if (!is_simulated(replica.find(foci.front().body))) return {};
    const std::size_t first_focus = covered_.size();
    chooser.take(replica.find(foci.front().body));
    for (const Focus& focus : foci) {
        const ReplicaBody* body = replica.find(focus.body);
        if (!is_simulated(body)) continue;
        covered_.push_back(range_of(*body, tick, seconds, focus.speed));
        covered_.back().radius += focus.margin;
    }

    std::vector<std::pair<double, BodyId>> near;
    for (const auto& [id, body] : replica.all_bodies()) {
        if (!is_simulated(&body)) continue;
        const Region range = range_of(body, tick, seconds, 0);
        const auto separation = [&](const Region& region) {
            return distance_to_line(range.from, region) - range.radius;
        };
        const auto reaches = [&](const Region& region) {
            return separation(region) <= region.radius + gathering_margin;
        };
        if (std::ranges::any_of(covered_, reaches)) near.emplace_back(separation(covered_[first_focus]), id);
    }
    std::ranges::sort(near);
    for (const auto& [separation, id] : near) chooser.take(replica.find(id));
    return std::move(chooser).finish();
}

void Surroundings::need(const Region& region) {
    falls_short_ = falls_short_ || !covers(covered_, gathering_margin, region);
    if (covers(needed_, gathering_margin / 2, region)) return;
    if (needed_.size() == max_needed_regions) needed_.erase(needed_.begin());
    needed_.push_back(region);
}

}  // namespace tumble::predict
