#pragma once

#include "protocol/message/command.hpp"
#include "protocol/message/event.hpp"
#include "protocol/message/fault.hpp"
#include "protocol/message/world_settings.hpp"
#include "server/physics/event.hpp"
#include "server/physics/field.hpp"
#include "server/physics/query.hpp"
#include "server/physics/saved_joint.hpp"
#include "server/physics/world_settings.hpp"

// Conversions between the messages and the engine's types, which do not depend on each other. The engine checks ranges.
namespace tumble {

struct StoredJoint;

/// Keeps double precision, which the engine uses for positions and velocities.
inline physics::DVec3 to_dvec3(Vec3 v) { return {v.x, v.y, v.z}; }
inline physics::Vec3 to_physics(Vec3 v) { return physics::narrow(to_dvec3(v)); }
inline float to_physics(double value) { return static_cast<float>(value); }

inline physics::Quat to_physics(Quat q) { return {to_physics(q.x), to_physics(q.y), to_physics(q.z), to_physics(q.w)}; }
/// Within 1%, as the engine asks of a rotation.
inline bool is_unit(Quat q) { return std::abs(std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w) - 1) <= 0.01; }
inline Quat from_physics(physics::Quat q) { return {q.x, q.y, q.z, q.w}; }

template <class T>
auto to_physics(const std::optional<T>& value) -> std::optional<decltype(to_physics(*value))> {
    if (!value) return {};
    return to_physics(*value);
}

template <class T>
Vec3 to_vector(physics::Vector3<T> v) {
    return {v.x, v.y, v.z};
}

template <class Id>
std::uint32_t generation_of(Id id) {
    return static_cast<std::uint32_t>(static_cast<std::uint64_t>(id) >> 32);
}

inline physics::BodyId to_physics(BodyId id) { return {slot_of(id), generation_of(id)}; }
inline physics::JointId to_physics(JointId id) { return {slot_of(id), generation_of(id)}; }
inline BodyId from_physics(physics::BodyId id) { return BodyId{(std::uint64_t{id.generation} << 32) | id.slot}; }
inline JointId from_physics(physics::JointId id) { return JointId{(std::uint64_t{id.generation} << 32) | id.slot}; }

inline Hit from_physics(const physics::BodyHit& hit) {
    return {from_physics(hit.body), hit.t, to_vector(hit.point), to_vector(hit.normal)};
}

std::optional<physics::DVec3> to_dvec3(const std::optional<Vec3>& v);
physics::WorldSettings to_physics(const WorldSettings& settings);
/// Its scale must have been applied.
physics::ShapeDef to_physics(const Shape& shape);
physics::BodyDef to_physics(const BodyDef& def, physics::ShapeRef shape);
physics::BodyEdit to_physics(const Set& set);
/// Without the ground.
physics::BodyState to_physics(const BodyState& state);
physics::Vehicle to_physics(const Vehicle& vehicle);
physics::DriveControls to_physics(const Drive& drive);
physics::VehicleState to_physics(const VehicleState& state);
physics::BallMotor to_physics(const BallMotor& motor);
physics::MotorEdit to_physics(const SetMotor& motor);
std::optional<physics::GenericAxis> to_physics(std::optional<GenericAxis> axis);
/// `a` and `b` are the bodies that `def` refers to. `b` is None for the world.
physics::JointDef to_physics(const JointDef& def, BodyId a, BodyId b);
physics::SavedJoint to_physics(const StoredJoint& joint);
/// `body` is the body that a spring refers to, or None for another field.
physics::Field to_physics(const Field& field, BodyId body);

/// Empty if every trait has its default.
std::optional<BodyTraits> traits_of(const BodyDef& def);
/// A definition that recreates the body in the given state, without its tag and data.
BodyDef def_of(const BodyInfo& info, const BodyState& state);

Motion from_physics(physics::Motion motion);
BodyState from_physics(const physics::BodyState& state);
VehicleState from_physics(const physics::VehicleState& state);
Field from_physics(const physics::Field& field);
StoredJoint from_physics(const physics::SavedJoint& joint, const JointInfo& info);
Event from_physics(const physics::Event& event, Tick tick);

/// The engine's refusal, if any.
template <class T>
Check fault_of(const physics::Result<T>& result) {
    if (result) return {};
    return Fault{result.error().problem, result.error().field};
}

template <class T>
Check fault_of(const tl::expected<T, Fault>& result) {
    return result ? Check{} : result.error();
}

}  // namespace tumble
