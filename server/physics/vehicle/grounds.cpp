#include "server/physics/vehicle/grounds.hpp"

#include "server/physics/character/characters.hpp"
#include "server/physics/dynamics/surfaces.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// For each wheel: the bodies that it may meet in one solve, and the pieces of each that are kept.
constexpr Index max_patches = 16, max_kept_pieces = 64;
/// The work that one wheel may spend in one solve on finding its ground, and again on casts.
constexpr Work wheel_budget = 400'000;

class PieceKeeper final : public GroundVisitor {
public:
    PieceKeeper(const Body& body, std::vector<Facet>& facets, std::vector<Convex>& rounds, WorkBudget& budget)
        : body_(body), facets_(facets), rounds_(rounds), budget_(budget) {}

    void visit(const Facet& facet) override {
        if (is_solid_toward(body_, facet.normal) && has_room()) facets_.push_back(facet);
    }
    void visit(const Convex& round) override {
        if (has_room()) rounds_.push_back(round);
    }

    Index count = 0;

private:
    bool has_room() {
        if (++count > max_kept_pieces) budget_.give_up();
        return count <= max_kept_pieces;
    }

    const Body& body_;
    std::vector<Facet>& facets_;
    std::vector<Convex>& rounds_;
    WorkBudget& budget_;
};

class PieceCaster final : public GroundVisitor {
public:
    PieceCaster(const WheelPose& pose, const WheelHit& floor) : highest(floor), pose_(pose) {}

    void visit(const Facet& facet) override { found |= cast_wheel(pose_, facet, highest); }
    void visit(const Convex& round) override { found |= cast_wheel(pose_, round, highest); }

    WheelHit highest;
    bool found = false;

private:
    const WheelPose& pose_;
};

/// The pose that is to the ground as the solve began what `pose` is to the ground now.
WheelPose before_motion_of(const Ground& ground, WheelPose pose) {
    pose.center = ground.shape.center() + transpose_times(ground.turn, pose.center - ground.center);
    for (Vec3* axis : {&pose.forward, &pose.up, &pose.side}) *axis = transpose_times(ground.turn, *axis);
    return pose;
}

/// Takes the work that was counted since `before` from what is left.
void spend_since(Work before, Work& left) { left -= std::min(left, thread_work - before); }

}  // namespace

bool may_drive_on(const WorldState& world, Index chassis, Index other) {
    return other != chassis && may_collide(world, chassis, other) &&
           (world.characters.empty() || find_character(world, other) == nullptr);
}

void Grounds::begin(const WorldState& world, const VehicleMotion& vehicle, const Interval& interval) {
    world_ = &world, chassis_ = vehicle.body, interval_ = interval, region_ = {};
    wheels_.clear(), grounds_.clear(), patches_.clear(), facets_.clear(), rounds_.clear();
    const Body& body = world.bodies[chassis_];
    const Shape& shape = world.shape(chassis_);
    const VehicleLayout& layout = *vehicle.layout;
    const Mat3 axes = to_matrix(body.rotation);
    const float steer = world.flat() ? 0 : controls_of(vehicle).steer;
    for (std::size_t i = 0; i < layout.wheels.size(); ++i) {
        const Wheel& wheel = layout.settings.wheels[i];
        const Vec3 arm = wheel.position - shape.center, forward = axes * layout.heading(i, steer);
        // Ground that is anywhere under the chassis counts, so a vehicle that was put down too low stands up.
        const float underside = shape.bounds.low.y - arm.y + 0.1F * wheel.radius;
        const WheelPose pose{.center = without_axes(axes * arm, world.flat() ? 4 : 0),
                             .forward = forward,
                             .up = axes.y,
                             .side = cross(forward, axes.y),
                             .radius = wheel.radius,
                             .half_width = layout.wheels[i].half_width,
                             .ceiling = std::max(wheel.travel, underside)};
        const Vec3 velocity = narrow(body.velocity) + cross(body.spin, pose.center);
        wheels_.push_back({pose, velocity, moved(region_for(pose, velocity), body.center)});
        region_ = merged(region_, wheels_.back().region);
    }
}

/// The margin is for changes of velocity during the solve.
Bounds Grounds::region_for(const WheelPose& pose, Vec3 velocity) const {
    constexpr float expected_acceleration = 20;  // m/s^2
    const float time = interval_.duration;
    const Vec3 move = velocity * time;
    return grown(swept(pose.bounds(), move),
                 0.03F * pose.radius + 0.1F * length(move) + expected_acceleration * time * time / 2);
}

void Grounds::search(Tree tree, std::vector<Index>& slots) const {
    const auto known = static_cast<std::ptrdiff_t>(slots.size());
    world_->tree(tree).query(region_, [&](Index other) {
        count_work(10 * wheels_.size());
        if (may_drive_on(*world_, chassis_, other)) slots.push_back(other);
    });
    std::sort(slots.begin() + known, slots.end());
}

void Grounds::find(const WorldState& world, const VehicleMotion& vehicle, const Interval& interval) {
    thread_local std::vector<Index> slots;
    slots.clear();
    begin(world, vehicle, interval);
    for (const Tree tree : {Tree::Static, Tree::Kinematic, Tree::Dynamic}) search(tree, slots);
    add(slots);
}

void Grounds::add(std::span<const Index> slots) {
    constexpr std::size_t usual_facets = 24;
    facets_.reserve(usual_facets * wheels_.size());
    for (WheelPatches& wheel : wheels_) {
        wheel.first = static_cast<Index>(patches_.size());
        wheel.work_left = wheel_budget;
        for (const Index slot : slots) {
            if (patches_.size() - wheel.first == max_patches || wheel.work_left == 0) break;
            if (overlaps(world_->bodies[slot].box, wheel.region)) add_patch(wheel, slot);
        }
        wheel.last = static_cast<Index>(patches_.size());
        wheel.work_left = wheel_budget;
    }
}

Ground Grounds::ground_at_start(Index slot) const {
    const Body& body = world_->bodies[slot];
    const Activity& activity = world_->activity[slot];
    DVec3 center = body.center;
    Quat rotation = body.rotation;
    Vec3 velocity = activity.awake() ? narrow(body.velocity) : Vec3{}, spin = activity.awake() ? body.spin : Vec3{};
    if (interval_.paths != nullptr && activity.awake() && activity.awake_index < interval_.paths->latest.size()) {
        // A body that has already been moved past this time is followed along its path.
        const PathSegment& path = interval_.paths->at(interval_.paths->latest[activity.awake_index], interval_.start);
        if (path.until > path.since && path.until > interval_.start) {
            center = path.center_at(interval_.start), rotation = path.rotation_at(interval_.start);
            velocity = narrow(path.center_at(path.until) - center) / (path.until - interval_.start);
            spin = path.course.spin;
            if (!activity.dynamic) velocity = narrow(body.velocity);
        }
    }
    const PlacedShape shape(world_->shape(slot), center - world_->bodies[chassis_].center, rotation, world_->flat());
    return {slot, shape, rotation, velocity, spin, activity.awake(), shape.center()};
}

void Grounds::add_patch(WheelPatches& wheel, Index slot) {
    const auto index = static_cast<Index>(std::ranges::find(grounds_, slot, &Ground::slot) - grounds_.begin());
    const bool is_new = index == grounds_.size();
    if (is_new) grounds_.push_back(ground_at_start(slot));
    const Ground& ground = grounds_[index];
    const Vec3 carried = ground.velocity + cross(ground.spin, wheel.pose.center - ground.center);
    const Bounds region = region_for(wheel.pose, wheel.velocity - carried);

    const auto first_facet = static_cast<Index>(facets_.size()), first_round = static_cast<Index>(rounds_.size());
    const Work before = thread_work;
    WorkBudget budget(wheel.work_left);
    PieceKeeper keeper(world_->bodies[slot], facets_, rounds_, budget);
    count_work(150);
    visit_ground(ground.shape, region, wheel.pose.up, budget, keeper);
    spend_since(before, wheel.work_left);
    if (keeper.count > 0) {
        patches_.push_back({index, region, first_facet, static_cast<Index>(facets_.size()), first_round,
                            static_cast<Index>(rounds_.size()), !budget.spent()});
    } else if (is_new) {
        grounds_.pop_back();
    }
}

GroundHit Grounds::cast(std::size_t wheel, const WheelPose& pose, float lowest, float one_way_limit) {
    WheelPatches& own = wheels_[wheel];
    const Work before = thread_work;
    const WorkBudget budget(own.work_left);
    GroundHit highest{{.travel = lowest}};
    for (const Patch& patch : std::span(patches_).subspan(own.first, own.last - own.first)) {
        const Ground& ground = grounds_[patch.ground];
        const WheelPose seen = ground.moves ? before_motion_of(ground, pose) : pose;
        PieceCaster caster(seen, highest);
        if (const Bounds needed = seen.bounds(); patch.complete && encloses(patch.region, needed)) {
            for (Index i = patch.first_facet; i < patch.last_facet; ++i) caster.visit(facets_[i]);
            for (Index i = patch.first_round; i < patch.last_round && !budget.spent(); ++i) caster.visit(rounds_[i]);
        } else {
            visit_ground(ground.shape, swept(needed, seen.up * lowest), seen.up, budget, caster);
        }
        if (!caster.found) continue;
        const Body& body = world_->bodies[ground.slot];
        if (body.special_surface && body.one_way != Vec3{} &&
            (caster.highest.travel > one_way_limit || !is_solid_toward(body, caster.highest.normal)))
            continue;
        highest = {caster.highest, patch.ground};
        if (ground.moves) highest.normal = ground.turn * highest.normal;
    }
    spend_since(before, own.work_left);
    return highest;
}

}  // namespace tumble::physics
