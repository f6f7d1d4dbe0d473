// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include "protocol/message/command.hpp"
#include "protocol/message/event.hpp"
#include "protocol/message/reflect.hpp"
#include "protocol/message/scene_parts.hpp"
#include "protocol/message/world_settings.hpp"

// The field lists, in the order of the schemas.
namespace tumble::reflect {

// clang-format off

template <> inline constexpr auto description<Material> = record("material",
    field("friction", &Material::friction),
    field("restitution", &Material::restitution));

template <> inline constexpr auto description<Plane> = record("plane",
    field("normal", &Plane::normal),
    field("d", &Plane::d),
    field("scale", &Plane::scale));

template <> inline constexpr auto description<Sphere> = record("sphere",
    required("radius", &Sphere::radius),
    field("scale", &Sphere::scale));

template <> inline constexpr auto description<Box> = record("box",
    required("half_extents", &Box::half_extents),
    field("scale", &Box::scale));

template <> inline constexpr auto description<Capsule> = record("capsule",
    required("start", &Capsule::start),
    required("end", &Capsule::end),
    required("radius", &Capsule::radius),
    field("scale", &Capsule::scale));

template <> inline constexpr auto description<Aabb> = record("aabb",
    required("half_extents", &Aabb::half_extents),
    field("scale", &Aabb::scale));

template <> inline constexpr auto description<Cylinder> = record("cylinder",
    required("radius", &Cylinder::radius),
    required("half_height", &Cylinder::half_height),
    field("scale", &Cylinder::scale));

template <> inline constexpr auto description<Hull> = record("hull",
    field("points", &Hull::points),
    field("scale", &Hull::scale),
    field("file", &Hull::file));

template <> inline constexpr auto description<Compound> = record("compound",
    required("children", &Compound::children),
    field("scale", &Compound::scale));

template <> inline constexpr auto description<Mesh> = record("mesh",
    field("vertices", &Mesh::vertices),
    field("triangles", &Mesh::triangles),
    field("file", &Mesh::file),
    field("scale", &Mesh::scale),
    field("materials", &Mesh::materials),
    field("triangle_materials", &Mesh::triangle_materials));

template <> inline constexpr auto description<HeightField> = record("height_field",
    required("heights", &HeightField::heights),
    field("cell_size", &HeightField::cell_size),
    field("scale", &HeightField::scale));

template <> inline constexpr auto description<CompoundChild> = record("compound_child",
    required("shape", &CompoundChild::shape),
    field("position", &CompoundChild::position),
    field("rotation", &CompoundChild::rotation),
    field("friction", &CompoundChild::friction),
    field("restitution", &CompoundChild::restitution));

template <> inline constexpr auto description<Wheel> = record("wheel",
    required("position", &Wheel::position),
    required("radius", &Wheel::radius),
    field("travel", &Wheel::travel),
    field("stiffness", &Wheel::stiffness),
    field("damping", &Wheel::damping),
    field("friction", &Wheel::friction),
    field("max_torque", &Wheel::max_torque),
    field("max_brake", &Wheel::max_brake),
    field("max_steer", &Wheel::max_steer),
    field("max_handbrake", &Wheel::max_handbrake),
    field("width", &Wheel::width),
    field("inertia", &Wheel::inertia));

template <> inline constexpr auto description<Engine> = record("engine",
    required("max_torque", &Engine::max_torque),
    field("idle_rpm", &Engine::idle_rpm),
    field("max_rpm", &Engine::max_rpm),
    field("torque_curve", &Engine::torque_curve),
    field("braking", &Engine::braking),
    field("gears", &Engine::gears),
    field("reverse_gear", &Engine::reverse_gear),
    field("final_drive", &Engine::final_drive),
    field("shift_time", &Engine::shift_time));

template <> inline constexpr auto description<Differential> = record("differential",
    required("left", &Differential::left),
    required("right", &Differential::right),
    field("share", &Differential::share),
    field("lock", &Differential::lock));

template <> inline constexpr auto description<AntiRollBar> = record("anti_roll_bar",
    required("left", &AntiRollBar::left),
    required("right", &AntiRollBar::right),
    required("stiffness", &AntiRollBar::stiffness));

template <> inline constexpr auto description<Vehicle> = record("vehicle",
    field("forward", &Vehicle::forward),
    required("wheels", &Vehicle::wheels),
    field("engine", &Vehicle::engine),
    field("differentials", &Vehicle::differentials),
    field("anti_roll_bars", &Vehicle::anti_roll_bars));

template <> inline constexpr auto description<WheelState> = record("wheel_state",
    field("travel", &WheelState::travel),
    field("steer", &WheelState::steer),
    field("spin", &WheelState::spin),
    field("slip", &WheelState::slip),
    field("grounded", &WheelState::grounded));

template <> inline constexpr auto description<VehicleState> = record("vehicle_state",
    field("wheels", &VehicleState::wheels),
    field("gear", &VehicleState::gear),
    field("rpm", &VehicleState::rpm));

template <> inline constexpr auto description<Motion> =
    choices("dynamic", "static", "kinematic");

template <> inline constexpr auto description<Character> = record("character",
    field("step_height", &Character::step_height),
    field("max_slope", &Character::max_slope),
    field("push_force", &Character::push_force),
    field("mass", &Character::mass),
    field("acceleration", &Character::acceleration),
    field("braking", &Character::braking),
    field("air_control", &Character::air_control),
    field("grip", &Character::grip),
    field("pushable", &Character::pushable),
    field("contact_events", &Character::contact_events));

template <> inline constexpr auto description<Visibility> = record("visibility",
    field("players", &Visibility::players),
    field("teams", &Visibility::teams));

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
    field("enabled", &BodyDef::enabled),
    field("lock_position", &BodyDef::lock_position),
    field("lock_rotation", &BodyDef::lock_rotation),
    field("center_of_mass", &BodyDef::center_of_mass),
    field("inertia", &BodyDef::inertia),
    field("rolling_resistance", &BodyDef::rolling_resistance),
    field("surface_velocity", &BodyDef::surface_velocity),
    field("one_way", &BodyDef::one_way),
    field("group", &BodyDef::group),
    field("vehicle", &BodyDef::vehicle),
    field("visual", &BodyDef::visual),
    field("visible_to", &BodyDef::visible_to));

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
    field("enabled", &BodyTraits::enabled),
    field("lock_position", &BodyTraits::lock_position),
    field("lock_rotation", &BodyTraits::lock_rotation),
    field("center_of_mass", &BodyTraits::center_of_mass),
    field("inertia", &BodyTraits::inertia),
    field("rolling_resistance", &BodyTraits::rolling_resistance),
    field("surface_velocity", &BodyTraits::surface_velocity),
    field("one_way", &BodyTraits::one_way),
    field("group", &BodyTraits::group),
    field("vehicle", &BodyTraits::vehicle),
    field("mass", &BodyTraits::mass),
    field("density", &BodyTraits::density),
    field("visible_to", &BodyTraits::visible_to));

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
    field("traits", &BodyInfo::traits),
    field("visual", &BodyInfo::visual));

template <> inline constexpr auto description<BodyLabel> = record("body_label",
    field("id", &BodyLabel::id),
    field("tag", &BodyLabel::tag),
    field("data", &BodyLabel::data));

template <> inline constexpr auto description<Motor> = record("motor",
    field("speed", &Motor::speed),
    required("max_force", &Motor::max_force),
    field("target", &Motor::target),
    field("stiffness", &Motor::stiffness),
    field("damping", &Motor::damping));

template <> inline constexpr auto description<BallMotor> = record("ball_motor",
    field("target", &BallMotor::target),
    field("stiffness", &BallMotor::stiffness),
    field("damping", &BallMotor::damping),
    required("max_force", &BallMotor::max_force));

template <> inline constexpr auto description<FixedJoint> = record("fixed",
    required("anchor", &FixedJoint::anchor));

template <> inline constexpr auto description<BallJoint> = record("ball",
    required("anchor", &BallJoint::anchor),
    field("axis", &BallJoint::axis),
    field("cone", &BallJoint::cone),
    field("twist", &BallJoint::twist),
    field("motor", &BallJoint::motor));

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

template <> inline constexpr auto description<JointAxis> = record("joint_axis",
    field("limits", &JointAxis::limits),
    field("motor", &JointAxis::motor));

template <> inline constexpr auto description<JointAxes> = record("joint_axes",
    field("x", &JointAxes::x),
    field("y", &JointAxes::y),
    field("z", &JointAxes::z));

template <> inline constexpr auto description<GenericJoint> = record("generic",
    required("anchor", &GenericJoint::anchor),
    field("rotation", &GenericJoint::rotation),
    field("linear", &GenericJoint::linear),
    field("angular", &GenericJoint::angular));

template <> inline constexpr auto description<GenericAxis> =
    choices("linear_x", "linear_y", "linear_z", "angular_x", "angular_y", "angular_z");

template <> inline constexpr auto description<JointDef> = record("joint_def",
    field("name", &JointDef::name),
    required("a", &JointDef::a),
    field("b", &JointDef::b),
    required("type", &JointDef::type),
    field("break_force", &JointDef::break_force),
    field("break_torque", &JointDef::break_torque),
    field("collide", &JointDef::collide));

template <> inline constexpr auto description<JointKind> =
    choices("fixed", "ball", "hinge", "slider", "distance", "generic");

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
    required("strength", &Attractor::strength),
    field("name", &Attractor::name));

template <> inline constexpr auto description<Spring> = record("spring",
    required("body", &Spring::body),
    required("anchor", &Spring::anchor),
    required("stiffness", &Spring::stiffness),
    field("damping", &Spring::damping),
    field("name", &Spring::name));

template <> inline constexpr auto description<Drag> = record("drag",
    required("coefficient", &Drag::coefficient),
    field("name", &Drag::name));

template <> inline constexpr auto description<Water> = record("water",
    required("min", &Water::min),
    required("max", &Water::max),
    field("density", &Water::density),
    field("flow", &Water::flow),
    field("linear_drag", &Water::linear_drag),
    field("angular_drag", &Water::angular_drag),
    field("name", &Water::name));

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

template <> inline constexpr auto description<JointState> = record("joint_state",
    required("joint", &JointState::joint),
    field("axis", &JointState::axis));

template <> inline constexpr auto description<Contacts> = record("contacts",
    required("body", &Contacts::body));

template <> inline constexpr auto description<ContactPoint> = record("contact_point",
    field("body", &ContactPoint::body),
    field("point", &ContactPoint::point),
    field("normal", &ContactPoint::normal),
    field("impulse", &ContactPoint::impulse));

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

template <> inline constexpr auto description<RemovableKey> =
    choices("character", "vehicle", "center_of_mass", "inertia", "visible_to");

template <> inline constexpr auto description<Set> = record("set",
    required("body", &Set::body),
    field("position", &Set::position),
    field("rotation", &Set::rotation),
    field("velocity", &Set::velocity),
    field("angular_velocity", &Set::angular_velocity),
    field("enabled", &Set::enabled),
    field("shape", &Set::shape),
    field("motion", &Set::motion),
    field("mass", &Set::mass),
    field("density", &Set::density),
    field("friction", &Set::friction),
    field("restitution", &Set::restitution),
    field("linear_damping", &Set::linear_damping),
    field("angular_damping", &Set::angular_damping),
    field("gravity_scale", &Set::gravity_scale),
    field("trigger", &Set::trigger),
    field("layer", &Set::layer),
    field("mask", &Set::mask),
    field("bullet", &Set::bullet),
    field("character", &Set::character),
    field("global", &Set::global),
    field("tag", &Set::tag),
    field("data", &Set::data),
    field("lock_position", &Set::lock_position),
    field("lock_rotation", &Set::lock_rotation),
    field("center_of_mass", &Set::center_of_mass),
    field("inertia", &Set::inertia),
    field("rolling_resistance", &Set::rolling_resistance),
    field("surface_velocity", &Set::surface_velocity),
    field("one_way", &Set::one_way),
    field("group", &Set::group),
    field("vehicle", &Set::vehicle),
    field("remove", &Set::remove),
    field("owner", &Set::owner),
    field("visual", &Set::visual),
    field("visible_to", &Set::visible_to));

template <> inline constexpr auto description<AddJoint> = record("add_joint",
    required("joint", &AddJoint::joint));

template <> inline constexpr auto description<RemoveJoint> = record("remove_joint",
    required("joint", &RemoveJoint::joint));

template <> inline constexpr auto description<SetMotor> = record("set_motor",
    required("joint", &SetMotor::joint),
    field("speed", &SetMotor::speed),
    field("max_force", &SetMotor::max_force),
    field("target", &SetMotor::target),
    field("target_rotation", &SetMotor::target_rotation),
    field("stiffness", &SetMotor::stiffness),
    field("damping", &SetMotor::damping),
    field("axis", &SetMotor::axis),
    field("keep_speed", &SetMotor::keep_speed),
    field("keep_max_force", &SetMotor::keep_max_force));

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

template <> inline constexpr auto description<MoveTo> = record("move_to",
    required("body", &MoveTo::body),
    field("position", &MoveTo::position),
    field("rotation", &MoveTo::rotation),
    field("ticks", &MoveTo::ticks));

template <> inline constexpr auto description<Explode> = record("explode",
    required("position", &Explode::position),
    required("radius", &Explode::radius),
    required("impulse", &Explode::impulse),
    field("cover", &Explode::cover),
    field("mask", &Explode::mask));

template <> inline constexpr auto description<Drive> = record("drive",
    required("body", &Drive::body),
    field("throttle", &Drive::throttle),
    field("steer", &Drive::steer),
    field("brake", &Drive::brake),
    field("handbrake", &Drive::handbrake));

template <> inline constexpr auto description<RemoveField> = record("remove_field",
    required("field", &RemoveField::field));

template <> inline constexpr auto description<SpawnPrefab> = record("spawn_prefab",
    required("prefab", &SpawnPrefab::prefab),
    field("name", &SpawnPrefab::name),
    field("position", &SpawnPrefab::position),
    field("rotation", &SpawnPrefab::rotation),
    field("velocity", &SpawnPrefab::velocity));

template <> inline constexpr auto description<MemoryKind> =
    choices("number", "integer", "boolean");

template <> inline constexpr auto description<SetMemory> = record("set_memory",
    required("body", &SetMemory::body),
    required("key", &SetMemory::key),
    field("value", &SetMemory::value),
    field("kind", &SetMemory::kind));

template <> inline constexpr auto description<CommandResult> = record("command_result",
    field("tick", &CommandResult::tick),
    field("error", &CommandResult::error),
    field("body", &CommandResult::body),
    field("joint", &CommandResult::joint),
    field("hit", &CommandResult::hit),
    field("hits", &CommandResult::hits),
    field("bodies", &CommandResult::bodies),
    field("moment", &CommandResult::moment),
    field("position", &CommandResult::position),
    field("speed", &CommandResult::speed),
    field("force", &CommandResult::force),
    field("torque", &CommandResult::torque),
    field("contacts", &CommandResult::contacts));

template <> inline constexpr auto description<Import> = record("import",
    required("file", &Import::file),
    field("position", &Import::position),
    field("rotation", &Import::rotation),
    field("scale", &Import::scale),
    field("prefix", &Import::prefix),
    field("serve", &Import::serve));

template <> inline constexpr auto description<Marker> = record("marker",
    required("name", &Marker::name),
    field("position", &Marker::position),
    field("rotation", &Marker::rotation),
    field("tag", &Marker::tag),
    field("data", &Marker::data));

template <> inline constexpr auto description<Prefab> = record("prefab",
    required("name", &Prefab::name),
    field("bodies", &Prefab::bodies),
    field("joints", &Prefab::joints),
    field("file", &Prefab::file),
    field("server_only", &Prefab::server_only));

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

template <> inline constexpr auto description<ControlEvent> = record("control_event",
    field("tick", &ControlEvent::tick),
    field("body", &ControlEvent::body),
    field("name", &ControlEvent::name),
    field("data", &ControlEvent::data));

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
    field("max_view_radius", &WorldSettings::max_view_radius),
    field("fixed_views", &WorldSettings::fixed_views));

template <> inline constexpr auto description<KeyValue> = record("key_value",
    field("key", &KeyValue::key),
    field("value", &KeyValue::value));

template <> inline constexpr auto description<Custom> = record("custom",
    required("topic", &Custom::topic),
    field("data", &Custom::data));

// clang-format on

}  // namespace tumble::reflect
