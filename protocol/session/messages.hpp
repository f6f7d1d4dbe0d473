// Generated from protocol/schema by ./dev generate. Do not edit.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/message/command.hpp"
#include "protocol/message/session.hpp"
#include "protocol/session/shape_id.hpp"
#include "protocol/session/version.hpp"

// The messages that only the two ends of a connection see. They are not public.
namespace tumble {

/// Answered by ClientList.
struct ListClients {};

/// Closes a client, which cannot resume. Answered by CommandResult.
struct Kick {
    PlayerId player = PlayerId::Server;
    std::string reason;  ///< The `detail` of its Goodbye: at most 256 bytes.
};

/// Asks the server to run an action. Answered by CommandResult.
struct RunCommand {
    Command action;  ///< Required.
};

/// One end of a joint, relative to its body's centre of mass and axes. An end on the world is in world space.
struct JointEnd {
    Vec3 anchor;
    Quat frame;  ///< The X axis of this frame is the joint's axis.
    bool operator==(const JointEnd&) const = default;
};

/// A joint's degree of freedom, an angle or a length, with its limits, its motor and its spring.
struct Freedom {
    std::optional<float> low;   ///< The lower limit, in radians or metres. Left out if there is none.
    std::optional<float> high;  ///< The upper limit. Left out if there is none.
    float speed = 0;            ///< This and the next three are as in Motor. A distance joint's spring uses them too.
    float max_force = 0;
    float stiffness = 0;
    float damping = 0;
    /// A servo's target, or a spring's rest length. A ball joint's two hold the Y and Z of the rotation vector that
    /// turned the world's axes into its frames when it was made.
    float rest = 0;
    float value = 0;      ///< The present angle or length. It keeps count of a hinge's whole turns.
    bool servo = false;   ///< The motor has a target, which is `rest`.
    bool locked = false;  ///< A locked axis of a generic joint.
    bool operator==(const Freedom&) const = default;
};

/// All that it takes to make a joint again.
struct StoredJoint {
    JointInfo info;  ///< Required.
    JointEnd a;
    JointEnd b;
    std::optional<float> break_force;
    Freedom first;   ///< A ball joint's swing, or another joint's only degree of freedom.
    Freedom second;  ///< A ball joint's twist.
    std::optional<float> break_torque;
    bool collide = false;
    std::vector<Freedom> axes;            ///< A generic joint's six, in the order of GenericAxis.
    std::optional<BallMotor> ball_motor;  ///< Its target is in the axes of the joint's frames.
    bool operator==(const StoredJoint&) const = default;
};

struct TimedCommand {
    Tick tick = 0;   ///< The state that it runs on. In a StoredScene it is counted from the scene's `start`.
    Command action;  ///< Required.
};

/// A Lua file.
struct ScriptFile {
    std::string name;  ///< Its path relative to the scene's folder, with "/" between folders.
    std::string source;
};

/// How a world turns input into movement.
struct InputSettings {
    double max_speed = 0;             ///< The policy's cap on a character's `move` and on `jump`, m/s.
    double max_force = 0;             ///< The policy's cap on any other body's `move`.
    std::vector<ScriptFile> control;  ///< The control script, and then the files that it requires.
    bool native_control = false;      ///< The control function is written in C++, so the client must bring its own.
};

/// Since version 2. Sent unasked with JoinWorld's `predict`.
struct PredictionUpdate {
    std::optional<InputSettings> input_settings;  ///< In the first update, and again after a reload.
    bool fields_changed = false;                  ///< If true, `fields` replaces all of the world's force fields.
    std::vector<AddField> fields;
    /// Joints near the driven body that are new to the client or have changed. Each `info` has only an id, a kind and
    /// the bodies.
    std::vector<StoredJoint> joints;
    /// Coming moves of kinematic bodies and changes of motors: the scene's commands, and the next moves of a platform
    /// that the rules keep repeating.
    std::vector<TimedCommand> planned;
};

/// Four analogue axes, each from -1 to 1.
using InputAxes = std::array<float, 4>;

/// The held input that drove another player's body in the last step.
struct DriverInput {
    BodyId body = BodyId::None;
    Point move{};
    Point aim{};  ///< Only in a world with a control function, like `held` and `axes`.
    std::uint32_t held = 0;
    InputAxes axes{};
};

/// All that the engine keeps of a body from one step to the next. Only the same version of the engine can read it.
struct ExactBody {
    BodyId body = BodyId::None;
    std::vector<std::uint8_t> state;
};

/// All that the engine keeps of a joint from one step to the next. Only the same version of the engine can read it.
struct ExactJoint {
    JointId joint = JointId::None;
    std::vector<std::uint8_t> state;
};

/// What the owner of a driven body is told of it. All but its memory needs JoinWorld's `predict`.
struct DriverReport {
    std::string memory_keys;               ///< The keys of the body's memory, each followed by a line feed.
    std::vector<double> memory_values;     ///< One for each key.
    std::vector<MemoryKind> memory_kinds;  ///< One for each key.
    /// In the last step, input set the character's walking velocity or the vehicle's controls. They are reset when the
    /// input stops.
    bool steered = false;
    /// How many events and control events the client has been sent since Joined, modulo 2^32.
    std::uint32_t events_sent = 0;
    /// The driven body, and then as many as fit of those that it stands on, is joined to or is about to touch.
    std::vector<ExactBody> bodies;
    std::vector<ExactJoint> joints;
    std::vector<DriverInput> drivers;  ///< The nearest of the other players' driven bodies.
};

/// A client's first message. Answered by Welcome or Goodbye.
struct Hello {
    std::uint32_t version = 0;  ///< The newest protocol version that the client speaks: 2.
    std::string name;           ///< The player's name on an open server, unless its token has one.
    /// On a stream: a whole connect token, or a ResumeToken's. An open server needs none.
    std::vector<std::uint8_t> token;
    /// On an open server: the secret that it printed when it started, which makes the client an admin.
    std::string admin_secret;
    bool resumable = false;      ///< Asks for resume tokens, and for the player to be kept when its link is lost.
    std::uint64_t received = 0;  ///< With a resume token: how many bytes of the server's stream the client has.
    /// On an open server: a secret of at most 64 bytes, by which a restarted server knows the player again.
    std::string identity;
    /// Since version 2, with a resume token on a stream: starts a new session as the same player, instead of resuming
    /// the old one. It is for a client that has lost its replica, such as a reloaded web page. The answer is Welcome.
    bool new_session = false;
};

struct Welcome {
    std::uint32_t version = 0;           ///< The protocol version in use from here on.
    PlayerId player = PlayerId::Server;  ///< The `owner` of the bodies that this client spawns.
    double timeout = 0;                  ///< Seconds of silence after which the server closes the connection.
    Role role = Role::Player;
    double grace = 0;  ///< Seconds of silence within which the client may resume. 0: it may not.
};

/// Sent unasked to a resumable client, which keeps each and uses them in order.
struct ResumeToken {
    std::vector<std::uint8_t> token;  ///< A whole connect token.
};

/// On a stream: how many bytes of the other side's stream have arrived. The server answers one with its own.
struct Received {
    std::uint64_t bytes = 0;
};

/// Answered by Pong.
struct Ping {
    std::uint64_t stamp = 0;  ///< Any value.
};

struct Pong {
    std::uint64_t stamp = 0;
    bool echo = false;  ///< The server asks for an empty Pong at once, to measure the client's rewind window for casts.
};

/// Makes a world. Answered by CommandResult.
struct CreateWorld {
    std::string name;  ///< 1 to 64 of the ASCII letters, the digits and "-_.".
    WorldSettings settings;
    /// One of WorldList's `scenes`, which brings its own settings. If left out, the world is empty.
    std::string scene;
    /// Since version 2, and for admins: JSON for the rules' `start`, in place of the scene's `params`.
    std::string params;
    /// Since version 2, and for admins: seeds the rules' random numbers, in place of the scene's `seed`.
    std::optional<std::uint64_t> seed;
};

/// Answered by WorldList.
struct ListWorlds {};

/// Answers JoinWorld. The client starts an empty replica.
struct Joined {
    WorldInfo world;
    std::uint32_t in_view = 0;  ///< How many bodies are in view. The next Changes spawn them.
    bool packed = false;        ///< As JoinWorld asked.
    bool velocities = false;    ///< As JoinWorld asked.
    /// With `packed`, three numbers: gravity in the decoder's units. See docs/packed.md.
    std::vector<std::int32_t> fall;
    std::vector<KeyValue> values;  ///< The world's whole key-value state.
    std::vector<Water> water;      ///< Since version 2: the world's water.
    std::uint32_t engine = 1;      ///< Since version 2: the version of the engine that runs the world.
};

/// Answered by CommandResult.
struct LeaveWorld {};

/// The root of a FlatBuffer of its own, with no identifier.
struct ShapeFile {
    Shape shape;  ///< Required.
};

/// The next bytes of a ShapeFile.
struct ShapePiece {
    ShapeId id = 0;
    /// The whole file's size in its first piece, which replaces whatever had this id before. 0 in later pieces.
    std::uint32_t size = 0;
    std::vector<std::uint8_t> bytes;
};

/// A body in view whose description has changed.
struct BodyEdit {
    BodyInfo info;                   ///< Replaces the body's description. Required.
    ShapeId shape_id = 0;            ///< The body's shape, changed or not.
    std::vector<PlainState> states;  ///< With `predict` and packed states, the plain state of a body that is static.
};

/// What happened up to state `tick`. A tick may have several. docs/protocol.md gives the order to take the fields in.
struct Changes {
    Tick tick = 0;
    std::vector<BodyInfo> spawned;  ///< Bodies that are new, or have come into view.
    /// One for each of `spawned`, unless states are packed. With `predict` there is then one for each that is static.
    std::vector<PlainState> states;
    std::vector<Event> events;
    std::vector<BodyId> despawned;
    std::vector<BodyId> released;  ///< Bodies whose owner has left, and which the world keeps. Their `owner` is now 0.
    std::vector<JointInfo> joints_added;  ///< To be taken before `events`. A joint that has a new owner comes again.
    std::vector<JointId> joints_removed;  ///< Removed, broken, or gone with a body. To be taken after `events`.
    std::vector<BodyId> left;             ///< Bodies that still exist but have left the view.
    std::vector<ShapePiece> shapes;
    std::vector<ShapeId> shape_ids;    ///< The shape of each of `spawned`.
    std::vector<std::uint8_t> packed;  ///< The packed states of `spawned`.
    /// How many contacts were left out, begin and end, to keep to the budget since the last Changes.
    std::uint32_t skipped_contacts = 0;
    /// The labels of bodies in view whose tag or data has changed. To be taken after `spawned`.
    std::vector<BodyLabel> labels;
    std::vector<KeyValue> values;  ///< The keys of the world's state that have changed.
    /// Since version 2: the bodies in view that a Set has changed. To be taken after `spawned`.
    std::vector<BodyEdit> edited;
    /// Since version 2: the wheels and the ground of `spawned`. See docs/packed.md.
    std::vector<std::uint8_t> details;
    bool water_changed = false;  ///< Since version 2: if true, `water` replaces all of the world's water.
    std::vector<Water> water;
    std::vector<ControlEvent> control_events;  ///< Since version 2: what driven bodies did. To be taken with `events`.

    [[nodiscard]] bool alters_roster() const { return !spawned.empty() || !despawned.empty() || !left.empty(); }
    [[nodiscard]] bool empty() const;
    /// Empties every list, and keeps the lists' memory.
    void clear();
};

/// What a player does from one tick on.
struct InputFrame {
    Tick tick = 0;              ///< The tick of the state that the frame acts on.
    Point move{};               ///< Held. A character's velocity in m/s, or the force on a dynamic body in N.
    Point aim{};                ///< Held. The game decides what the aim and the buttons mean.
    std::uint32_t held = 0;     ///< Held. One bit for each button that is down.
    std::uint32_t pressed = 0;  ///< One-shot buttons.
    float jump = 0;             ///< One-shot. m/s upward, for a character on the ground.
    float lag = 0;              ///< `tick` less the fractional tick that the client was drawing.
    /// Since version 2. Held. Analogue axes, such as triggers or a second stick. The game decides what they mean.
    InputAxes axes{};
};

/// Sent with the request 0, and on UDP as a latest-only message. Answered by each Snapshot's `input`.
struct Inputs {
    RequestId join = 0;              ///< The `request` of the JoinWorld that these inputs belong to.
    BodyId body = BodyId::None;      ///< The body to drive. 0 is the player's own character.
    std::vector<InputFrame> frames;  ///< 1 to 32, by rising tick. Frames that the server already has are ignored.
};

/// Answered by Statistics.
struct GetStatistics {};

/// One part of the states at a tick. Each part can be applied alone. A body that is in no part is unchanged, unless the
/// snapshot has no checksum.
struct Snapshot {
    Tick tick = 0;
    RequestId join = 0;  ///< The `request` of the JoinWorld that this snapshot belongs to.
    /// How many parts this tick has. 0 when a paused world repeats its tick: such a part is not counted.
    std::uint32_t parts = 1;
    std::vector<PlainState> states;
    std::uint32_t roster = 0;  ///< How many Changes since Joined had any `spawned`, `despawned` or `left`.
    /// The sum modulo 2^32 of the checksums of all bodies in view. In the first part, if nothing was held back.
    std::optional<std::uint32_t> checksum;
    std::vector<std::uint8_t> packed;  ///< Chunks of packed states, instead of `states`. See docs/packed.md.
    std::uint32_t packed_sum = 0;      ///< The sum modulo 2^32 of the checksums of the states in `packed`.
    std::optional<InputReport> input;  ///< In the first part, while the client sends Inputs.
    /// One for each state of this part, plain or packed, in order. Zeros at the end are left out. Unless it is 0, the
    /// body was teleported in the step from `tick` less this number, and 255 also stands for any earlier step.
    std::vector<std::uint8_t> teleports;
    /// With `input.states`: the tick of the driven body's first state after its last teleport, if that is under 2 s
    /// ago.
    Tick input_teleported = 0;
    /// Since version 2: the wheels and the ground of this part's bodies, plain or packed. See docs/packed.md.
    std::vector<std::uint8_t> details;
    /// Since version 2, and with `input`: left out unless the client predicts or its body has a memory.
    std::optional<DriverReport> driver;
};

using Payload = std::variant<Hello, Welcome, Goodbye, Ping, Pong, CreateWorld, ListWorlds, WorldList, JoinWorld, Joined,
                             LeaveWorld, RunCommand, CommandResult, Changes, Snapshot, GetStatistics, Statistics,
                             ResumeToken, Received, View, ListClients, ClientList, Kick, ControlWorld, WorldStatus,
                             Custom, Inputs, DebugLines, PredictionUpdate>;

struct Message {
    /// Chosen by the client, and repeated in the answer. Any request can be refused by a CommandResult with an error.
    RequestId request = 0;
    Payload payload;
};

}  // namespace tumble
