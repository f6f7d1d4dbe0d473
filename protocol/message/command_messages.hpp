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
    Vec3 force;    ///< In world space, N. Required.
    /// Where it acts, in world space. The point then moves with the body. The centre of mass if left out.
    std::optional<Vec3> point;
    std::uint32_t ticks = 1;  ///< How many whole ticks it acts.
    bool operator==(const Force&) const = default;
};

/// Turns a dynamic body for some ticks.
struct Torque {
    BodyRef body;             ///< The body to turn.
    Vec3 torque;              ///< In world space, N m. Required.
    std::uint32_t ticks = 1;  ///< How many whole ticks it acts.
    bool operator==(const Torque&) const = default;
};

/// Changes the momentum of a dynamic body or a character at once.
struct Impulse {
    BodyRef body;               ///< The body to push.
    Vec3 impulse;               ///< In world space, N s. Required.
    std::optional<Vec3> point;  ///< Where it acts, in world space. The centre of mass if left out.
    bool operator==(const Impulse&) const = default;
};

/// The optional keys that Set can take away from a body.
enum class RemovableKey : std::uint8_t { Character, Vehicle, CenterOfMass, Inertia, VisibleTo };

/// Changes any key of a body but its name. What is left out stays as it is.
struct Set {
    BodyRef body;                          ///< The body to change.
    std::optional<Vec3> position;          ///< The position of the body's origin, m.
    std::optional<Quat> rotation;          ///< A unit quaternion: x, y, z, w.
    std::optional<Vec3> velocity;          ///< The velocity of its centre of mass, m/s.
    std::optional<Vec3> angular_velocity;  ///< About the world's axes, rad/s.
    std::optional<bool> enabled;  ///< False takes the body out of the simulation and of queries, and true puts it back.
    /// In the body's own frame. A body that was given a `mass` keeps it, and any other keeps its density.
    std::optional<Shape> shape;
    /// Making a character dynamic lets it go limp, and making it kinematic again stands it up.
    std::optional<Motion> motion;
    std::optional<double> mass;     ///< In kg. Give at most one of mass and density.
    std::optional<double> density;  ///< In kg/m^3. It replaces a `mass` that was given before.
    /// The coefficient of friction. Two bodies in contact use the geometric mean of theirs.
    std::optional<double> friction;
    /// Bounciness: the speed of separation divided by the speed of approach. Two bodies in contact use the larger of
    /// theirs.
    std::optional<double> restitution;
    /// In 1/s. A damping of c multiplies the velocity by exp(-c t) in t seconds.
    std::optional<double> linear_damping;
    /// In 1/s. A damping of c multiplies the angular velocity by exp(-c t) in t seconds.
    std::optional<double> angular_damping;
    std::optional<double> gravity_scale;  ///< Multiplies the world's gravity.
    std::optional<bool> trigger;          ///< A trigger (sensor) reports what enters and leaves it, and pushes nothing.
    /// Its collision layers, a bit for each. Two bodies collide when each one's mask shares a bit with the other's
    /// layer.
    std::optional<std::uint32_t> layer;
    std::optional<std::uint32_t> mask;  ///< The collision layers that it collides with, a bit for each.
    /// Uses continuous collision detection at any speed, and against triggers too. Fast bodies have it without this.
    std::optional<bool> bullet;
    std::optional<Character> character;  ///< Makes it a character, or replaces all its settings.
    std::optional<bool> global;          ///< Puts the body in every client's view, however far away it is.
    std::optional<std::string> tag;      ///< What kind of thing it is to the game: at most 64 bytes.
    std::optional<std::string> data;     ///< Any other text that the game keeps with it: at most 1,024 bytes.
    std::optional<Axes> lock_position;   ///< The world's axes along which a dynamic body cannot move.
    std::optional<Axes> lock_rotation;   ///< The world's axes about which a dynamic body cannot turn.
    std::optional<Vec3> center_of_mass;  ///< In the body's frame, m.
    std::optional<Vec3> inertia;         ///< The moments of inertia about the body's axes, kg m^2.
    /// Rolling is opposed by a torque of up to this number times the normal force times the radius. Two bodies in
    /// contact use the larger of theirs.
    std::optional<double> rolling_resistance;
    /// Makes it a conveyor belt: the velocity of its surface in the body's frame, m/s.
    std::optional<Vec3> surface_velocity;
    /// Makes it a one-way platform, unless it is zero: a direction in the body's frame. The body is solid only to what
    /// comes from that side.
    std::optional<Vec3> one_way;
    std::optional<std::uint32_t> group;  ///< Bodies with the same group, other than 0, do not collide.
    std::optional<Vehicle> vehicle;      ///< Gives it wheels, or replaces all of them.
    std::vector<RemovableKey> remove;    ///< The keys to take away, as if the body had never been given them.
    /// The id of the player to hand it to, or 0 for the server. Only rules and scenes may give this key.
    std::optional<PlayerId> owner;
    /// What a client should draw for it, such as "level.glb#Crate" or a name of the game's own: at most 256 bytes.
    std::optional<std::string> visual;
    /// Hides it from all but these players and teams, its owner and admins. Only rules, scenes and admins may give it.
    std::optional<Visibility> visible_to;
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

/// Changes a joint's motor. What is left out stays as it is.
struct SetMotor {
    JointRef joint;        ///< A hinge, a slider, a ball joint or a generic joint.
    double speed = 0;      ///< The speed to drive the joint at, rad/s or m/s. It must be 0 for a ball joint.
    double max_force = 0;  ///< The most torque or force that the motor can apply, N m or N. At 0 the joint runs free.
    /// A servo's target: an angle in radians or a travel in metres. In JSON, Lua and TypeScript it may also be a ball
    /// joint's rotation.
    std::optional<double> target;
    std::optional<Quat> target_rotation;  ///< A ball joint's target, as in BallMotor.
    /// A servo's torque or force for each unit of distance from its target, N m/rad or N/m.
    std::optional<double> stiffness;
    /// The torque or force for each unit by which the joint's speed differs from `speed`, N m s/rad or N s/m.
    std::optional<double> damping;
    /// Which axis of a generic joint. It may be left out if just one has a motor, or if just one is free.
    std::optional<GenericAxis> axis;
    /// Ignores `speed`. JSON and Lua set this when that is left out, as does TypeScript with a servo key or an axis.
    bool keep_speed = false;
    bool keep_max_force = false;  ///< Ignores `max_force`, likewise.
    bool operator==(const SetMotor&) const = default;
};

/// Drives a character.
struct Move {
    BodyRef body;   ///< A character.
    Vec3 velocity;  ///< The walking velocity in m/s, held until the next Move. Its upward part is ignored. Required.
    /// The upward speed of a jump, m/s. The character jumps at the next step if it is on the ground, and otherwise not
    /// at all.
    double jump = 0;
    bool operator==(const Move&) const = default;
};

/// Adds a force field.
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

/// Takes a kinematic body to a pose at a steady velocity, and stops it there.
struct MoveTo {
    BodyRef body;                  ///< A kinematic body.
    std::optional<Vec3> position;  ///< The position of the body's origin, m. Where it is now if left out.
    std::optional<Quat> rotation;  ///< A unit quaternion: x, y, z, w. As it is now if left out.
    std::uint32_t ticks = 1;       ///< How many ticks the move takes.
    bool operator==(const MoveTo&) const = default;
};

/// Pushes dynamic bodies and characters away from a point, once.
struct Explode {
    Vec3 position;       ///< In world space. Required.
    double radius = 0;   ///< The distance at which the impulse has fallen to 0, m. Required.
    double impulse = 0;  ///< The impulse on a centre of mass at `position`, N s. A negative one pulls. Required.
    /// If true, a body is not pushed when a static body lies between `position` and its centre of mass.
    bool cover = false;
    std::uint32_t mask = 0xFFFF'FFFF;  ///< The collision layers that it pushes, a bit for each.
    bool operator==(const Explode&) const = default;
};

/// Sets a vehicle's controls, which hold until the next Drive.
struct Drive {
    BodyRef body;          ///< A vehicle.
    double throttle = 0;   ///< The fraction of full torque, from -1 to 1. Negative drives in reverse.
    double steer = 0;      ///< The fraction of each wheel's `max_steer`, from -1 to 1. Positive is left.
    double brake = 0;      ///< The fraction of each wheel's `max_brake`, from 0 to 1.
    double handbrake = 0;  ///< The fraction of each wheel's `max_handbrake`, from 0 to 1. It adds to `brake`.
    bool operator==(const Drive&) const = default;
};

/// Removes a field that has a name.
struct RemoveField {
    std::string field;  ///< The field's name. Required.
    bool operator==(const RemoveField&) const = default;
};

/// Makes the bodies and joints of one of the scene's prefabs, which the sender then owns.
struct SpawnPrefab {
    std::string prefab;  ///< The prefab's name. Required.
    /// The name of its first body. Each other body or joint that has a name in the prefab is called this name, "/" and
    /// its own, such as "car/trailer". If left out, none has a name.
    std::string name;
    Vec3 position;  ///< Where the prefab's origin goes, m.
    Quat rotation;  ///< A unit quaternion: x, y, z, w.
    Vec3 velocity;  ///< In world space, m/s. It is added to the velocity of each body that can move.
    bool operator==(const SpawnPrefab&) const = default;
};

/// The type that a value in a body's memory has in Lua.
enum class MemoryKind : std::uint8_t { Number, Integer, Boolean };

/// Changes one key of a body's memory, which is what its control script keeps from tick to tick. Only rules, scenes and
/// admins may give this command.
struct SetMemory {
    BodyRef body;  ///< The body to change.
    /// The key to change. A memory has at most 32 keys, whose names have at most 256 bytes in all. Required.
    std::string key;
    /// The new value, which is 0 or 1 for a boolean. If it is left out, the key is removed.
    std::optional<double> value;
    MemoryKind kind = MemoryKind::Number;  ///< The type that the value has in Lua.
    bool operator==(const SetMemory&) const = default;
};

/// The one way to change or query a world, for scene files, rules and clients alike.
using Command = std::variant<Spawn, Despawn, Force, Torque, Impulse, Set, RayCast, ShapeCast, Overlap, AddJoint,
                             RemoveJoint, SetMotor, Move, AddField, SetTag, SetData, SetValue, MoveTo, Explode, Drive,
                             RemoveField, JointState, Contacts, SpawnPrefab, SetMemory>;

/// What became of a command. A refused command changed nothing.
struct CommandResult {
    Tick tick = 0;                   ///< The tick of the state that the command ran on.
    std::string error;               ///< Why it was refused, naming the field at fault. Left out if it was carried out.
    BodyId body = BodyId::None;      ///< The body that a spawn made, or the first body of a prefab.
    JointId joint = JointId::None;   ///< The joint that an AddJoint made.
    std::optional<Hit> hit;          ///< A cast's nearest hit. Left out for a miss.
    std::vector<Hit> hits;           ///< The hits of a ray cast with `all`, nearest first.
    std::vector<BodyId> bodies;      ///< The bodies that an overlap found or a SpawnPrefab made, oldest first.
    std::optional<double> moment;    ///< For a cast that asked for a moment: the moment that the server used.
    std::optional<double> position;  ///< For JointState: the joint's angle, travel or length.
    std::optional<double> speed;     ///< For JointState: how fast `position` changes, in rad/s or m/s.
    std::optional<double> force;     ///< For JointState: the size of the force that the joint bore in the last step, N.
    /// For JointState: the size of the torque that the joint bore in the last step, N m.
    std::optional<double> torque;
    /// For Contacts: the points where the body touches others, ordered by the other body, oldest first.
    std::vector<ContactPoint> contacts;

    [[nodiscard]] bool ok() const { return error.empty(); }
    bool operator==(const CommandResult&) const = default;
};

}  // namespace tumble
