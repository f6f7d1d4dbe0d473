// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/message/body.hpp"
#include "protocol/message/field.hpp"
#include "protocol/message/joint.hpp"
#include "protocol/message/query.hpp"

namespace tumble {

/// Makes a body that the sender owns. The result carries its id.
struct Spawn {
    BodyDef body;  ///< The body to make. Required.
    bool operator==(const Spawn&) const = default;
};

/// Removes a body and its joints.
struct Despawn {
    BodyRef body;  ///< The body to remove.
    bool operator==(const Despawn&) const = default;
};

/// Pushes a dynamic body for some ticks.
struct Force {
    BodyRef body;  ///< The body to push.
    Vec3 force;    ///< Newtons. Required.
    /// Where it acts, in world space. The point then moves with the body. The centre of mass if left out.
    std::optional<Vec3> point;
    std::uint32_t ticks = 1;  ///< How many whole ticks it acts.
    bool operator==(const Force&) const = default;
};

/// Turns a dynamic body for some ticks.
struct Torque {
    BodyRef body;             ///< The body to turn.
    Vec3 torque;              ///< Newton metres. Required.
    std::uint32_t ticks = 1;  ///< How many whole ticks it acts.
    bool operator==(const Torque&) const = default;
};

/// Changes a dynamic body's momentum at once.
struct Impulse {
    BodyRef body;               ///< The body to push.
    Vec3 impulse;               ///< Newton seconds. Required.
    std::optional<Vec3> point;  ///< Where it acts, in world space. The centre of mass if left out.
    bool operator==(const Impulse&) const = default;
};

/// Places a body, or sets its motion. What is left out stays as it is.
struct Set {
    BodyRef body;                          ///< The body to change.
    std::optional<Vec3> position;          ///< The position of the body's origin, m.
    std::optional<Quat> rotation;          ///< A unit quaternion: x, y, z, w.
    std::optional<Vec3> velocity;          ///< The velocity of its centre of mass, m/s.
    std::optional<Vec3> angular_velocity;  ///< In rad/s.
    std::optional<bool> enabled;  ///< False takes the body out of the simulation and of queries, and true puts it back.
    bool operator==(const Set&) const = default;
};

/// Makes a joint that the sender owns. The result carries its id.
struct AddJoint {
    JointDef joint;  ///< The joint to make. Required.
    bool operator==(const AddJoint&) const = default;
};

/// Removes a joint.
struct RemoveJoint {
    JointRef joint;  ///< The joint to remove.
    bool operator==(const RemoveJoint&) const = default;
};

/// Drives a hinge or a slider.
struct SetMotor {
    JointRef joint;        ///< A hinge or a slider.
    double speed = 0;      ///< rad/s or m/s
    double max_force = 0;  ///< N m or N. 0 lets it run free.
    bool operator==(const SetMotor&) const = default;
};

/// Drives a character.
struct Move {
    BodyRef body;     ///< A character.
    Vec3 velocity;    ///< The walking velocity in m/s, held until the next Move. Its upward part is ignored. Required.
    double jump = 0;  ///< An upward speed in m/s, applied once if the character is on the ground.
    bool operator==(const Move&) const = default;
};

/// Adds a force that depends on the state.
struct AddField {
    Field field;  ///< The field to add. Required.
    bool operator==(const AddField&) const = default;
};

/// Replaces a body's tag.
struct SetTag {
    BodyRef body;     ///< The body to change.
    std::string tag;  ///< At most 64 bytes.
    bool operator==(const SetTag&) const = default;
};

/// Replaces a body's data.
struct SetData {
    BodyRef body;      ///< The body to change.
    std::string data;  ///< At most 1,024 bytes.
    bool operator==(const SetData&) const = default;
};

/// Changes the world's key-value state, which holds at most 256 keys.
struct SetValue {
    std::string key;    ///< At most 64 bytes. Required.
    std::string value;  ///< At most 1,024 bytes. If it is empty or left out, the key is removed.
    bool operator==(const SetValue&) const = default;
};

/// The one way to change or query a world, for scene files, rules and clients alike.
using Command = std::variant<Spawn, Despawn, Force, Torque, Impulse, Set, RayCast, ShapeCast, Overlap, AddJoint,
                             RemoveJoint, SetMotor, Move, AddField, SetTag, SetData, SetValue>;

/// What became of a command. A refused command changed nothing.
struct CommandResult {
    Tick tick = 0;                  ///< The tick of the state that the command ran on.
    std::string error;              ///< Why it was refused, naming the field at fault. Left out if it was carried out.
    BodyId body = BodyId::None;     ///< The body that a spawn made.
    JointId joint = JointId::None;  ///< The joint that an AddJoint made.
    std::optional<Hit> hit;         ///< A cast's nearest hit. Left out for a miss.
    std::vector<Hit> hits;          ///< The hits of a ray cast with `all`, nearest first.
    std::vector<BodyId> bodies;     ///< The bodies that an overlap found, oldest first.
    std::optional<double> moment;   ///< For a cast that asked for a moment: the moment that the server used.

    [[nodiscard]] bool ok() const { return error.empty(); }
    bool operator==(const CommandResult&) const = default;
};

}  // namespace tumble
