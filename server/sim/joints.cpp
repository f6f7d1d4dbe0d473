#include "protocol/message/text.hpp"
#include "server/sim/convert.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {
namespace {

/// A joint in world space.
struct Layout {
    Vec3 anchor_a, anchor_b;
    std::optional<Vec3> axis;
};

Layout layout_of(const FixedJoint& joint) { return {joint.anchor, joint.anchor}; }
Layout layout_of(const DistanceJoint& joint) { return {joint.anchor_a, joint.anchor_b}; }
Layout layout_of(const GenericJoint& joint) {
    return {joint.anchor, joint.anchor, to_vector(rotate(to_physics(joint.rotation), physics::Vec3{1, 0, 0}))};
}
Layout layout_of(const auto& joint) { return {joint.anchor, joint.anchor, joint.axis}; }

/// Turns an anchor and an axis from world space into the body's frame.
void localize(const physics::BodyState& body, Vec3& anchor, Vec3& axis) {
    anchor = to_vector(unrotate(body.rotation, to_dvec3(anchor) - body.position));
    if (axis != Vec3{}) axis = to_vector(unrotate(body.rotation, normalized(to_dvec3(axis))));
}

}  // namespace

Check Simulation::run(const AddJoint& add, PlayerId issuer, CommandResult& result) {
    auto joint = add_joint(add.joint, issuer);
    if (!joint) return std::move(joint.error()).inside("joint");
    pending_.joints_added.push_back(info(*joint));
    result.joint = *joint;
    return {};
}

Check Simulation::run(const RemoveJoint& remove, PlayerId issuer, CommandResult& /*result*/) {
    const auto joint = find_permitted(remove.joint, issuer);
    if (!joint) return joint.error();
    world_.remove_joint(to_physics(*joint));
    forget(*joint);
    return {};
}

Check Simulation::run(const SetMotor& motor, PlayerId issuer, CommandResult& /*result*/) {
    const auto joint = find_permitted(motor.joint, issuer);
    if (!joint) return joint.error();
    Check check = fault_of(world_.edit_motor(to_physics(*joint), to_physics(motor)));
    // This command's keys are not nested under "motor", so the error's path must not be either.
    if (constexpr std::string_view outer = "motor."; check && check->path.starts_with(outer))
        check->path.erase(0, outer.size());
    return check;
}

tl::expected<JointId, Fault> Simulation::find_permitted(const JointRef& joint, PlayerId issuer) const {
    const auto known = look_up_joint(joint);
    if (!known) return tl::unexpected(known.error());
    const JointInfo& found = **known;
    if (issuer == PlayerId::Server || issuer == found.owner) return found.id;
    const char* owner = found.owner == PlayerId::Server ? "the server" : "another player";
    return tl::unexpected(Fault{quote(found.name) + " is owned by " + owner, "joint"});
}

tl::expected<JointId, Fault> Simulation::add_joint(const JointDef& def, PlayerId owner) {
    if (joints_.size() >= limits_.max_bodies) {
        return tl::unexpected(Fault{"the world is at its limit of " + std::to_string(limits_.max_bodies) + " joints"});
    }
    if (Check fault = inside("name", joints_.check_name(def.name))) return tl::unexpected(std::move(*fault));
    const auto a = find_permitted(def.a, owner, Access::Edit);
    if (!a) return tl::unexpected(Fault{a.error().problem, "a"});
    const auto b = def.b ? find_permitted(*def.b, owner, Access::Use) : BodyId::None;
    if (!b) return tl::unexpected(Fault{b.error().problem, "b"});
    const auto joint = world_.add_joint(to_physics(def, *a, *b));
    if (!joint) return tl::unexpected(*fault_of(joint));

    const Layout layout = std::visit([](const auto& type) { return layout_of(type); }, def.type);
    const Vec3 axis = layout.axis.value_or(Vec3{});
    JointInfo made{from_physics(*joint),
                   def.name,
                   static_cast<JointKind>(def.type.index()),
                   owner,
                   *a,
                   *b,
                   layout.anchor_a,
                   layout.anchor_b,
                   axis,
                   axis};
    localize(world_.state(to_physics(*a)), made.anchor_a, made.axis_a);
    localize(def.b ? world_.state(to_physics(*b)) : physics::BodyState{}, made.anchor_b, made.axis_b);
    attached_.insert({{*a, made.id}, {*b, made.id}});
    return joints_.add(std::move(made)).id;
}

void Simulation::forget(JointId joint) {
    JointInfo gone = joints_.remove(joint);
    attached_.erase({gone.a, joint});
    attached_.erase({gone.b, joint});
    pending_.joints_removed.push_back(joint);
    pending_.departed_joints.emplace(joint, std::move(gone));
}

const JointInfo& Simulation::info(JointId joint) const {
    if (const JointInfo* living = joints_.find(joint)) return *living;
    return (pending_.departed_joints.contains(joint) ? pending_ : reported_).departed_joints.at(joint);
}

}  // namespace tumble::server
