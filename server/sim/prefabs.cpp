#include "server/sim/prefabs.hpp"

#include <cmath>

#include "protocol/message/text.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/crowding.hpp"
#include "server/sim/simulation.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

/// From a prefab's frame to the world's.
class PrefabPose {
public:
    explicit PrefabPose(const SpawnPrefab& spawn)
        : origin_(to_dvec3(spawn.position)), turn_(normalized(to_physics(spawn.rotation))) {}

    [[nodiscard]] Vec3 direction(Vec3 v) const { return to_vector(rotate(turn_, to_dvec3(v))); }
    [[nodiscard]] Vec3 point(Vec3 v) const { return to_vector(origin_ + rotate(turn_, to_dvec3(v))); }
    [[nodiscard]] Quat rotation(Quat q) const { return from_physics(turn_ * to_physics(q)); }

    void place(FixedJoint& joint) const { joint.anchor = point(joint.anchor); }

    void place(BallJoint& joint) const {
        joint.anchor = point(joint.anchor);
        if (joint.axis) joint.axis = direction(*joint.axis);
    }

    void place(DistanceJoint& joint) const {
        joint.anchor_a = point(joint.anchor_a);
        joint.anchor_b = point(joint.anchor_b);
    }

    void place(GenericJoint& joint) const {
        joint.anchor = point(joint.anchor);
        joint.rotation = rotation(joint.rotation);
    }

    /// A hinge or a slider.
    void place(auto& joint) const {
        joint.anchor = point(joint.anchor);
        joint.axis = direction(joint.axis);
    }

private:
    physics::DVec3 origin_;
    physics::Quat turn_;
};

std::string part_name(const SpawnPrefab& spawn, const std::string& part) {
    return spawn.name.empty() || part.empty() ? "" : spawn.name + '/' + part;
}

/// The index of the prefab's body that a joint names, or the number of its bodies.
std::size_t index_in(const Prefab& prefab, const BodyRef& body) {
    const auto* name = std::get_if<std::string>(&body);
    if (name == nullptr || name->empty()) return prefab.bodies.size();
    return static_cast<std::size_t>(std::ranges::find(prefab.bodies, *name, &BodyDef::name) - prefab.bodies.begin());
}

/// `made` has the ids of the prefab's bodies.
JointDef attached(JointDef joint, const Prefab& prefab, std::span<const BodyId> made) {
    joint.a = made[index_in(prefab, joint.a)];
    if (joint.b) joint.b = made[index_in(prefab, *joint.b)];
    return joint;
}

Check check_prefab(const Prefab& prefab, const WorldSettings& settings) {
    if (Check fault = inside("name", check_word(prefab.name, max_name_bytes))) return fault;
    if (prefab.bodies.empty() || std::max(prefab.bodies.size(), prefab.joints.size()) > max_prefab_bodies) {
        return Fault{"must have 1 to " + std::to_string(max_prefab_bodies) + " bodies, and no more joints than that"};
    }
    const auto trial = Simulation::create({.world = settings, .bodies = prefab.bodies, .joints = prefab.joints});
    if (!trial) return Fault{trial.error().message};
    const auto is_part = [&](const BodyRef& body) { return index_in(prefab, body) < prefab.bodies.size(); };
    for (const JointDef& joint : prefab.joints) {
        if (!is_part(joint.a) || !is_part(joint.b.value_or(joint.a))) return Fault{"must use bodies' names", "joints"};
    }
    return {};
}

const Prefab* prefab_in(const Scene& scene, std::string_view name) {
    const auto found = std::ranges::find(scene.prefabs, name, &Prefab::name);
    return found == scene.prefabs.end() ? nullptr : &*found;
}

Fault unknown_prefab(const Scene& scene, std::string_view name) {
    if (scene.prefabs.empty()) return {"the scene has no prefabs", "prefab"};
    std::vector<std::string_view> known;
    known.reserve(scene.prefabs.size());
    for (const Prefab& prefab : scene.prefabs) known.push_back(prefab.name);
    return {describe_unknown("prefab", name, known), "prefab"};
}

}  // namespace

std::vector<BodyDef> placed_bodies(const Prefab& prefab, const SpawnPrefab& spawn) {
    const PrefabPose pose(spawn);
    std::vector<BodyDef> bodies = prefab.bodies;
    for (BodyDef& body : bodies) {
        body.name = &body == bodies.data() ? spawn.name : part_name(spawn, body.name);
        body.position = pose.point(body.position);
        body.rotation = pose.rotation(body.rotation);
        body.velocity = pose.direction(body.velocity);
        body.angular_velocity = pose.direction(body.angular_velocity);
        if (is_dynamic(body) || body.character || body.motion == Motion::Kinematic)
            body.velocity = to_vector(to_dvec3(body.velocity) + to_dvec3(spawn.velocity));
    }
    return bodies;
}

const Prefab* Simulation::find_prefab(std::string_view name) const { return prefab_in(*scene_, name); }

Check Simulation::prepare_prefabs(const Scene& scene) {
    for (std::size_t i = 0; i < scene.prefabs.size(); ++i) {
        const Prefab& prefab = scene.prefabs[i];
        Check fault = check_prefab(prefab, scene.world);
        if (prefab_in(scene, prefab.name) != &prefab)
            fault = Fault{"there is already a prefab named " + quote(prefab.name), "name"};
        if (fault) return inside("prefabs", inside(i, std::move(fault)));
        for (const BodyDef& body : prefab.bodies) static_cast<void>(shapes_.acquire(body.shape));
    }
    return {};
}

/// The joints still name their bodies as the prefab does.
tl::expected<Prefab, Fault> Simulation::place_prefab(const Scene& scene, const SpawnPrefab& spawn) const {
    const Prefab* prefab = prefab_in(scene, spawn.prefab);
    if (prefab == nullptr) return tl::unexpected(unknown_prefab(scene, spawn.prefab));
    if (!is_unit(spawn.rotation)) return tl::unexpected(Fault{"must be a unit quaternion", "rotation"});
    if (std::max(roster_.size() + prefab->bodies.size(), joints_.size() + prefab->joints.size()) > limits_.max_bodies) {
        return tl::unexpected(
            Fault{"the world would pass its limit of " + std::to_string(limits_.max_bodies) + " bodies or joints"});
    }

    Prefab placed{prefab->name, placed_bodies(*prefab, spawn), prefab->joints};
    const PrefabPose pose(spawn);
    Check fault;
    for (const BodyDef& body : placed.bodies) {
        if (!fault) fault = roster_.check_name(body.name);
    }
    for (JointDef& joint : placed.joints) {
        joint.name = part_name(spawn, joint.name);
        std::visit([&](auto& type) { pose.place(type); }, joint.type);
        if (!fault) fault = joints_.check_name(joint.name);
    }
    if (fault) return tl::unexpected(std::move(*fault).inside("name"));
    return placed;
}

Check Simulation::add_instance(const Scene& scene, const SpawnPrefab& spawn) {
    const auto placed = place_prefab(scene, spawn);
    if (!placed) return placed.error();
    std::vector<BodyId> made;
    for (const BodyDef& def : placed->bodies) {
        const auto body = add_body(def, PlayerId::Server);
        if (!body) return body.error();
        made.push_back(*body);
    }
    const Prefab& prefab = *prefab_in(scene, spawn.prefab);
    for (const JointDef& joint : placed->joints) {
        if (Check fault = fault_of(add_joint(attached(joint, prefab, made), PlayerId::Server))) return fault;
    }
    return {};
}

Check Simulation::run(const SpawnPrefab& spawn, PlayerId issuer, CommandResult& result) {
    const auto placed = place_prefab(*scene_, spawn);
    if (!placed) return placed.error();
    std::vector<BodyId> made;
    // The engine may still refuse a part, such as one that lies beyond its range. The rest then go again.
    const auto take_back = [&](std::string error) {
        for (const BodyId body : made) apply(Despawn{body}, issuer);
        return Fault{std::move(error)};
    };
    for (const BodyDef& def : placed->bodies) {
        CommandResult part = apply(Spawn{def}, issuer);
        if (!part.ok()) return take_back(std::move(part.error));
        made.push_back(part.body);
    }
    for (const JointDef& joint : placed->joints) {
        CommandResult part = apply(AddJoint{attached(joint, *find_prefab(spawn.prefab), made)}, issuer);
        if (!part.ok()) return take_back(std::move(part.error));
    }
    result.body = made.front();
    result.bodies = std::move(made);
    return {};
}

}  // namespace tumble::server
