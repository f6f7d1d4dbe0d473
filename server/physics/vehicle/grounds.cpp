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

/// On smooth ground, normals differ by less than this, and the facets' planes by less than this many radii.
constexpr float smooth_bend = 0.1F, smooth_step = 0.06F;
/// For a wheel that rolls slower than this, only flat ground counts as smooth, so it rests on the exact shape, rad/s.
constexpr float min_smoothing_spin = 3;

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
    PieceCaster(const WheelPose& pose, float lowest) : highest{.travel = lowest}, pose_(pose) {}

    void visit(const Facet& facet) override { found |= cast_wheel(pose_, facet, highest); }
    void visit(const Convex& round) override { found |= cast_wheel(pose_, round, highest); }

    WheelHit highest;
    bool found = false;

private:
    const WheelPose& pose_;
};

/// A ground's pieces are kept where they were as the solve began. This moves a wheel back along with the ground, so
/// that it can be cast against them.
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
    world_ = &world, chassis_ = vehicle.body, interval_ = interval, own_region_ = {};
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
        const Bounds region = region_for(pose, velocity);
        wheels_.push_back({pose, velocity, moved(region, body.center)});
        own_region_ = merged(own_region_, region);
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
    world_->tree(tree).query(moved(own_region_, world_->bodies[chassis_].center), [&](Index other) {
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
    thread_local NearTriangles triangles;
    const Index terrain = find_terrain(slots, triangles);
    for (WheelPatches& wheel : wheels_) {
        wheel.first = static_cast<Index>(patches_.size());
        wheel.work_left = wheel_budget;
        for (const Index slot : slots) {
            if (patches_.size() - wheel.first == max_patches || wheel.work_left == 0) break;
            if (overlaps(world_->bodies[slot].box, wheel.region))
                add_patch(wheel, slot, slot == terrain ? &triangles : nullptr);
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
    return {slot, shape, rotation, velocity, spin, activity.awake(), body.one_way != Vec3{}, shape.center()};
}

/// Finds the triangles of the first fixed mesh or height field. Returns its slot, unless there are too many.
Index Grounds::find_terrain(std::span<const Index> slots, NearTriangles& triangles) const {
    const auto terrain = std::ranges::find_if(
        slots, [&](Index slot) { return world_->shape(slot).surface && !world_->activity[slot].awake(); });
    if (terrain == slots.end()) return no_index;
    const DVec3 center = world_->bodies[chassis_].center;
    return triangles.find(world_->placed(*terrain, center), own_region_) ? *terrain : no_index;
}

void Grounds::add_patch(WheelPatches& wheel, Index slot, const NearTriangles* triangles) {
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
    if (triangles != nullptr) {
        triangles->visit(ground.shape, region, wheel.pose.up, keeper);
    } else {
        visit_ground(ground.shape, region, wheel.pose.up, budget, keeper);
    }
    spend_since(before, wheel.work_left);
    if (keeper.count > 0) {
        patches_.push_back({index, region, first_facet, static_cast<Index>(facets_.size()), first_round,
                            static_cast<Index>(rounds_.size()), !budget.spent()});
        patches_.back().smooth = is_smooth(patches_.back(), wheel.pose, length(wheel.velocity - carried));
        patches_.back().under_hub = first_facet;
    } else if (is_new) {
        grounds_.pop_back();
    }
}

bool Grounds::is_smooth(const Patch& patch, const WheelPose& pose, float speed) const {
    if (!patch.complete || patch.last_round > patch.first_round) return false;
    const Vec3 bottom = pose.center - pose.up * pose.radius;
    Bounds normals;
    float lowest = far_away, highest = -far_away;
    for (Index i = patch.first_facet; i < patch.last_facet; ++i) {
        const float height = facets_[i].offset - dot(facets_[i].normal, bottom);
        normals = merged(normals, facets_[i].normal);
        lowest = std::min(lowest, height), highest = std::max(highest, height);
    }
    const float share = speed > min_smoothing_spin * pose.radius ? 1 : 1e-3F;
    return length(normals.high - normals.low) <= share * smooth_bend &&
           highest - lowest <= share * smooth_step * pose.radius;
}

/// Empty if no facet is under the hub, as at the ground's border.
std::optional<WheelHit> Grounds::cast_on_smooth(Patch& patch, const WheelPose& pose, float travel) const {
    const Vec3 hub = pose.center + pose.up * travel, direction = facets_[patch.first_facet].normal;
    for (Index tried = patch.first_facet; !facets_[patch.under_hub].is_under(hub, direction); ++tried) {
        count_work(10);
        if (tried == patch.last_facet) return std::nullopt;
        patch.under_hub = tried;
    }
    const Facet& facet = facets_[patch.under_hub];
    const float upright = dot(facet.normal, pose.up), height = facet.offset - dot(facet.normal, pose.center);
    if (upright < min_ground_cosine || height > pose.ceiling * upright) return std::nullopt;
    return WheelHit{(height + pose.extent(facet.normal)) / upright, facet.normal, true};
}

std::optional<WheelHit> Grounds::cast_exactly(const Patch& patch, const WheelPose& pose, float lowest,
                                              const WorkBudget& budget) const {
    PieceCaster caster(pose, lowest);
    if (const Bounds needed = pose.bounds(); patch.complete && encloses(patch.region, needed)) {
        for (Index i = patch.first_facet; i < patch.last_facet; ++i) caster.visit(facets_[i]);
        for (Index i = patch.first_round; i < patch.last_round && !budget.spent(); ++i) caster.visit(rounds_[i]);
    } else {
        visit_ground(grounds_[patch.ground].shape, swept(needed, pose.up * std::min(lowest, 0.0F)), pose.up, budget,
                     caster);
    }
    return caster.found ? std::optional(caster.highest) : std::nullopt;
}

GroundHit Grounds::cast(std::size_t wheel, const WheelPose& pose, const WheelCast& wanted) {
    WheelPatches& own = wheels_[wheel];
    GroundHit highest{{.travel = wanted.lowest}};
    for (Patch& patch : std::span(patches_).subspan(own.first, own.last - own.first)) {
        const Ground& ground = grounds_[patch.ground];
        const WheelPose seen = ground.moves ? before_motion_of(ground, pose) : pose;
        std::optional<WheelHit> hit = patch.smooth ? cast_on_smooth(patch, seen, wanted.travel) : std::nullopt;
        if (!hit) {
            const Work before = thread_work;
            hit = cast_exactly(patch, seen, highest.travel, WorkBudget(own.work_left));
            spend_since(before, own.work_left);
        }
        if (!hit || hit->travel <= highest.travel) continue;
        const Vec3 normal = ground.moves ? ground.turn * hit->normal : hit->normal;
        if (ground.one_way) {
            // A wheel that hangs free passes up through it, and lands only once it stops rising.
            constexpr float min_rising_speed = 0.1F;  // m/s
            const Vec3 carried = ground.velocity + cross(ground.spin, pose.center - ground.center);
            const bool rises = wanted.travel == 0 && dot(wanted.velocity - carried, normal) > min_rising_speed;
            if (rises || !is_solid_toward(world_->bodies[ground.slot], hit->normal)) continue;
        }
        highest = {{hit->travel, normal, hit->on_face}, patch.ground};
    }
    return highest;
}

}  // namespace tumble::physics
