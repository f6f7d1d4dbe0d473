// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include "protocol/message/command.hpp"
#include "protocol/message/event.hpp"
#include "protocol/message/reflect.hpp"
#include "protocol/message/world_settings.hpp"

// The field lists, in the order of the schemas.
namespace tumble::reflect {

// clang-format off

template <> inline constexpr auto description<Plane> = record("plane",
    field("normal", &Plane::normal),
    field("d", &Plane::d));

template <> inline constexpr auto description<Sphere> = record("sphere",
    required("radius", &Sphere::radius));

template <> inline constexpr auto description<Box> = record("box",
    required("half_extents", &Box::half_extents));

template <> inline constexpr auto description<Capsule> = record("capsule",
    required("start", &Capsule::start),
    required("end", &Capsule::end),
    required("radius", &Capsule::radius));

template <> inline constexpr auto description<Aabb> = record("aabb",
    required("half_extents", &Aabb::half_extents));

template <> inline constexpr auto description<Cylinder> = record("cylinder",
    required("radius", &Cylinder::radius),
    required("half_height", &Cylinder::half_height));

template <> inline constexpr auto description<Hull> = record("hull",
    required("points", &Hull::points));

template <> inline constexpr auto description<Compound> = record("compound",
    required("children", &Compound::children));

template <> inline constexpr auto description<Mesh> = record("mesh",
    field("vertices", &Mesh::vertices),
    field("triangles", &Mesh::triangles),
    field("file", &Mesh::file));

template <> inline constexpr auto description<HeightField> = record("height_field",
    required("heights", &HeightField::heights),
    field("cell_size", &HeightField::cell_size));

template <> inline constexpr auto description<CompoundChild> = record("compound_child",
    required("shape", &CompoundChild::shape),
    field("position", &CompoundChild::position),
    field("rotation", &CompoundChild::rotation));

template <> inline constexpr auto description<Motion> =
    choices("dynamic", "static", "kinematic");

template <> inline constexpr auto description<Character> = record("character",
    field("step_height", &Character::step_height),
    field("max_slope", &Character::max_slope),
    field("push_force", &Character::push_force),
    field("mass", &Character::mass));

template <> inline constexpr auto description<BodyDef> = record("body_def",
    field("name", &BodyDef::name),
    required("shape", &BodyDef::shape),
    field("motion", &BodyDef::motion),
    field("position", &BodyDef::position),
    field("rotation", &BodyDef::rotation),
    field("velocity", &BodyDef::velocity),
    field("angular_velocity", &BodyDef::angular_velocity),
    field("mass", &BodyDef::mass),
    field("density", &BodyDef::density),
    field("friction", &BodyDef::friction),
    field("restitution", &BodyDef::restitution),
    field("linear_damping", &BodyDef::linear_damping),
    field("angular_damping", &BodyDef::angular_damping),
    field("gravity_scale", &BodyDef::gravity_scale),
    field("trigger", &BodyDef::trigger),
    field("layer", &BodyDef::layer),
    field("mask", &BodyDef::mask),
    field("bullet", &BodyDef::bullet),
    field("character", &BodyDef::character),
    field("global", &BodyDef::global),
    field("tag", &BodyDef::tag),
    field("data", &BodyDef::data),
    field("enabled", &BodyDef::enabled));

template <> inline constexpr auto description<BodyTraits> = record("body_traits",
    field("friction", &BodyTraits::friction),
    field("restitution", &BodyTraits::restitution),
    field("linear_damping", &BodyTraits::linear_damping),
    field("angular_damping", &BodyTraits::angular_damping),
    field("gravity_scale", &BodyTraits::gravity_scale),
    field("layer", &BodyTraits::layer),
    field("mask", &BodyTraits::mask),
    field("bullet", &BodyTraits::bullet),
    field("character", &BodyTraits::character),
    field("enabled", &BodyTraits::enabled));

template <> inline constexpr auto description<BodyInfo> = record("body_info",
    field("id", &BodyInfo::id),
    field("name", &BodyInfo::name),
    field("shape", &BodyInfo::shape),
    field("motion", &BodyInfo::motion),
    field("owner", &BodyInfo::owner),
    field("mass", &BodyInfo::mass),
    field("trigger", &BodyInfo::trigger),
    field("character", &BodyInfo::character),
    field("global", &BodyInfo::global),
    field("tag", &BodyInfo::tag),
    field("data", &BodyInfo::data),
    field("traits", &BodyInfo::traits));

template <> inline constexpr auto description<BodyLabel> = record("body_label",
    field("id", &BodyLabel::id),
    field("tag", &BodyLabel::tag),
    field("data", &BodyLabel::data));

template <> inline constexpr auto description<Motor> = record("motor",
    required("speed", &Motor::speed),
    required("max_force", &Motor::max_force));

template <> inline constexpr auto description<FixedJoint> = record("fixed",
    required("anchor", &FixedJoint::anchor));

template <> inline constexpr auto description<BallJoint> = record("ball",
    required("anchor", &BallJoint::anchor),
    field("axis", &BallJoint::axis),
    field("cone", &BallJoint::cone),
    field("twist", &BallJoint::twist));

template <> inline constexpr auto description<HingeJoint> = record("hinge",
    required("anchor", &HingeJoint::anchor),
    required("axis", &HingeJoint::axis),
    field("limits", &HingeJoint::limits),
    field("motor", &HingeJoint::motor));

template <> inline constexpr auto description<SliderJoint> = record("slider",
    required("anchor", &SliderJoint::anchor),
    required("axis", &SliderJoint::axis),
    field("limits", &SliderJoint::limits),
    field("motor", &SliderJoint::motor));

template <> inline constexpr auto description<JointSpring> = record("joint_spring",
    required("stiffness", &JointSpring::stiffness),
    field("damping", &JointSpring::damping),
    field("rest_length", &JointSpring::rest_length));

template <> inline constexpr auto description<DistanceJoint> = record("distance",
    required("anchor_a", &DistanceJoint::anchor_a),
    required("anchor_b", &DistanceJoint::anchor_b),
    field("limits", &DistanceJoint::limits),
    field("spring", &DistanceJoint::spring));

template <> inline constexpr auto description<JointDef> = record("joint_def",
    field("name", &JointDef::name),
    required("a", &JointDef::a),
    field("b", &JointDef::b),
    required("type", &JointDef::type),
    field("break_force", &JointDef::break_force));

template <> inline constexpr auto description<JointKind> =
    choices("fixed", "ball", "hinge", "slider", "distance");

template <> inline constexpr auto description<JointInfo> = record("joint_info",
    field("id", &JointInfo::id),
    field("name", &JointInfo::name),
    field("kind", &JointInfo::kind),
    field("owner", &JointInfo::owner),
    field("a", &JointInfo::a),
    field("b", &JointInfo::b),
    field("anchor_a", &JointInfo::anchor_a),
    field("anchor_b", &JointInfo::anchor_b),
    field("axis_a", &JointInfo::axis_a),
    field("axis_b", &JointInfo::axis_b));

template <> inline constexpr auto description<Attractor> = record("attractor",
    required("position", &Attractor::position),
    required("strength", &Attractor::strength));

template <> inline constexpr auto description<Spring> = record("spring",
    required("body", &Spring::body),
    required("anchor", &Spring::anchor),
    required("stiffness", &Spring::stiffness),
    field("damping", &Spring::damping));

template <> inline constexpr auto description<Drag> = record("drag",
    required("coefficient", &Drag::coefficient));

template <> inline constexpr auto description<RayCast> = record("ray_cast",
    required("from", &RayCast::from),
    required("to", &RayCast::to),
    field("all", &RayCast::all),
    field("mask", &RayCast::mask),
    field("triggers", &RayCast::triggers),
    field("ignore", &RayCast::ignore),
    field("moment", &RayCast::moment));

template <> inline constexpr auto description<ShapeCast> = record("shape_cast",
    required("shape", &ShapeCast::shape),
    required("from", &ShapeCast::from),
    required("to", &ShapeCast::to),
    field("rotation", &ShapeCast::rotation),
    field("mask", &ShapeCast::mask),
    field("triggers", &ShapeCast::triggers),
    field("ignore", &ShapeCast::ignore),
    field("moment", &ShapeCast::moment));

template <> inline constexpr auto description<Overlap> = record("overlap",
    required("shape", &Overlap::shape),
    field("position", &Overlap::position),
    field("rotation", &Overlap::rotation),
    field("mask", &Overlap::mask),
    field("triggers", &Overlap::triggers),
    field("ignore", &Overlap::ignore));

template <> inline constexpr auto description<Hit> = record("hit",
    field("body", &Hit::body),
    field("t", &Hit::t),
    field("point", &Hit::point),
    field("normal", &Hit::normal));

template <> inline constexpr auto description<Spawn> = record("spawn",
    required("body", &Spawn::body));

template <> inline constexpr auto description<Despawn> = record("despawn",
    required("body", &Despawn::body));

template <> inline constexpr auto description<Force> = record("force",
    required("body", &Force::body),
    required("force", &Force::force),
    field("point", &Force::point),
    field("ticks", &Force::ticks));

template <> inline constexpr auto description<Torque> = record("torque",
    required("body", &Torque::body),
    required("torque", &Torque::torque),
    field("ticks", &Torque::ticks));

template <> inline constexpr auto description<Impulse> = record("impulse",
    required("body", &Impulse::body),
    required("impulse", &Impulse::impulse),
    field("point", &Impulse::point));

template <> inline constexpr auto description<Set> = record("set",
    required("body", &Set::body),
    field("position", &Set::position),
    field("rotation", &Set::rotation),
    field("velocity", &Set::velocity),
    field("angular_velocity", &Set::angular_velocity),
    field("enabled", &Set::enabled));

template <> inline constexpr auto description<AddJoint> = record("add_joint",
    required("joint", &AddJoint::joint));

template <> inline constexpr auto description<RemoveJoint> = record("remove_joint",
    required("joint", &RemoveJoint::joint));

template <> inline constexpr auto description<SetMotor> = record("set_motor",
    required("joint", &SetMotor::joint),
    required("speed", &SetMotor::speed),
    required("max_force", &SetMotor::max_force));

template <> inline constexpr auto description<Move> = record("move",
    required("body", &Move::body),
    required("velocity", &Move::velocity),
    field("jump", &Move::jump));

template <> inline constexpr auto description<AddField> = record("add_field",
    required("field", &AddField::field));

template <> inline constexpr auto description<SetTag> = record("set_tag",
    required("body", &SetTag::body),
    field("tag", &SetTag::tag));

template <> inline constexpr auto description<SetData> = record("set_data",
    required("body", &SetData::body),
    field("data", &SetData::data));

template <> inline constexpr auto description<SetValue> = record("set_value",
    required("key", &SetValue::key),
    field("value", &SetValue::value));

template <> inline constexpr auto description<CommandResult> = record("command_result",
    field("tick", &CommandResult::tick),
    field("error", &CommandResult::error),
    field("body", &CommandResult::body),
    field("joint", &CommandResult::joint),
    field("hit", &CommandResult::hit),
    field("hits", &CommandResult::hits),
    field("bodies", &CommandResult::bodies),
    field("moment", &CommandResult::moment));

template <> inline constexpr auto description<EventKind> =
    choices("contact_begin", "contact_end", "trigger_enter", "trigger_exit", "joint_break", "out_of_bounds");

template <> inline constexpr auto description<Event> = record("event",
    field("tick", &Event::tick),
    field("kind", &Event::kind),
    field("a", &Event::a),
    field("b", &Event::b),
    field("point", &Event::point),
    field("normal", &Event::normal),
    field("speed", &Event::speed),
    field("impulse", &Event::impulse),
    field("joint", &Event::joint));

template <> inline constexpr auto description<Integrator> =
    choices("euler", "semi_implicit_euler", "verlet", "rk4");

template <> inline constexpr auto description<BroadPhase> =
    choices("bvh", "quadtree");

template <> inline constexpr auto description<Bounds> = record("bounds",
    required("min", &Bounds::min),
    required("max", &Bounds::max));

template <> inline constexpr auto description<WorldSettings> = record("world_settings",
    field("tick_rate", &WorldSettings::tick_rate),
    field("gravity", &WorldSettings::gravity),
    field("sleep", &WorldSettings::sleep),
    field("bounce_threshold", &WorldSettings::bounce_threshold),
    field("max_speed", &WorldSettings::max_speed),
    field("keep_bodies", &WorldSettings::keep_bodies),
    field("dimensions", &WorldSettings::dimensions),
    field("integrator", &WorldSettings::integrator),
    field("broad_phase", &WorldSettings::broad_phase),
    field("bounds", &WorldSettings::bounds),
    field("position_precision", &WorldSettings::position_precision),
    field("rotation_bits", &WorldSettings::rotation_bits),
    field("max_view_radius", &WorldSettings::max_view_radius));

template <> inline constexpr auto description<KeyValue> = record("key_value",
    field("key", &KeyValue::key),
    field("value", &KeyValue::value));

template <> inline constexpr auto description<Custom> = record("custom",
    required("topic", &Custom::topic),
    field("data", &Custom::data));

// clang-format on

}  // namespace tumble::reflect
