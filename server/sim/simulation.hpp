#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "protocol/message/event.hpp"
#include "server/physics/history.hpp"
#include "server/physics/world.hpp"
#include "server/sim/roster.hpp"
#include "server/sim/saving.hpp"
#include "server/sim/scene.hpp"
#include "server/sim/shape_cache.hpp"

namespace tumble::server {

/// How many fields players may add to one body, and how many to the whole world.
inline constexpr std::size_t max_player_fields = 16;

struct SimulationLimits {
    std::size_t max_bodies = 1'000'000;    ///< And as many joints.
    PlayerId creator = PlayerId::Server;   ///< The one player that may add fields which act on every body.
    std::size_t max_contacts = 4'000'000;  ///< With more, players may not spawn.
    bool resettable = false;               ///< It keeps a copy of its scene.
    double history_seconds = 0;            ///< How far back a cast's `moment` can reach.
};

/// What one step did, the commands before it included. Valid until the next step.
/// To follow a simulation, start from its `bodies`, and then take the parts in this order.
struct StepReport {
    std::span<const BodyInfo> spawned;  ///< Those already despawned again too, but not the scene's own.
    std::span<const BodyId> released;   ///< Their owner left, and now the server owns them.
    std::span<const Event> events;
    std::span<const BodyId> despawned;
    std::span<const BodyId> changed;  ///< Living bodies that were spawned, moved, were edited, woke or fell asleep.
    std::span<const CommandResult> refused;   ///< Of the scene's commands that the step ran.
    std::span<const JointInfo> joints_added;  ///< Like `spawned`, and to be taken with it.
    std::span<const JointId> joints_removed;  ///< Removed, broken or gone with a body. To be taken with `despawned`.
    std::span<const BodyId> labelled;         ///< Living bodies whose tag or data has changed.
    std::span<const KeyValue> values;         ///< The keys that have changed, each once.
    std::span<const BodyId> teleported;       ///< Moved over 1 m by a `set`, once for each. Some may have gone since.
};

/// One running world, with its names, owners and scheduled commands. It is used by one thread at a time.
class Simulation {
public:
    static Result<std::unique_ptr<Simulation>> create(Scene scene, const SimulationLimits& limits = {});

    struct Restored {
        std::unique_ptr<Simulation> sim;
        bool exact = false;  ///< It goes on bit for bit as the saved one would have.
    };

    /// `bodies` and `joints` are those of `world`, in its order, and supply its shapes. Its settings are the scene's.
    /// No limit keeps out what the simulation had.
    static Result<Restored> restore(physics::SavedWorld world, std::vector<BodyInfo> bodies,
                                    std::vector<JointInfo> joints, SimulationNotes notes, SimulationLimits limits);
    /// A copy that was filled before, which must have been by this room, costs much less than a new one.
    void copy_to(SimulationCopy& copy) const;
    /// Does a little of the next copy_to() ahead of time, so that a simulation's growth is not paid for all at once. It
    /// spoils the copy until then.
    void prepare(SimulationCopy& copy) const;

    /// From now on it notes every change that is made to it, the scene's commands included.
    void record_requests() { recorded_.emplace(); }
    /// Those since the last call, in order. Doing them again and stepping makes the same state.
    std::vector<RecordedRequest> take_recorded() { return std::exchange(recorded_.value(), {}); }
    Result<void> redo(const RecordedRequest& request);

    /// Runs a command on the current state, if `issuer` may.
    CommandResult apply(const Command& command, PlayerId issuer);

    /// Runs a command that is a query. Any number of threads may do so while none changes the simulation.
    [[nodiscard]] CommandResult query(const Command& command) const;

    /// Despawns or releases what the player owns.
    void remove_player(PlayerId player);

    /// Despawns every body, removes every value and builds the scene again, whose commands then count their ticks from
    /// now. The tick goes on and no id is used twice. Needs a simulation that is `resettable`.
    void reset();

    /// Hands over the scene's commands that are due, for a caller that wants to apply them itself.
    std::span<const ScheduledCommand> take_due_commands();

    /// Runs the scene's commands that are due, then makes the next state. `after_stage` is the engine's.
    StepReport step(physics::Workers& workers, const std::function<void(std::string_view)>& after_stage = {});

    [[nodiscard]] Tick tick() const { return world_.tick(); }
    [[nodiscard]] const WorldSettings& settings() const { return settings_; }
    [[nodiscard]] const SimulationLimits& limits() const { return limits_; }
    [[nodiscard]] std::uint64_t hash() const { return world_.hash(); }

    /// The rules that its scene named. The simulation only keeps them.
    [[nodiscard]] const std::optional<Script>& script() const { return script_; }
    void set_script(Script script) { script_ = std::move(script); }
    [[nodiscard]] const Values& values() const { return values_; }

    /// Every living body, oldest first.
    [[nodiscard]] std::vector<BodyId> bodies() const;
    [[nodiscard]] std::size_t body_count() const { return roster_.size(); }
    [[nodiscard]] std::size_t contact_count() const { return world_.contact_count(); }
    /// Needs a body that lives, or lived at some time since the step before the last.
    [[nodiscard]] const BodyInfo& info(BodyId body) const;
    /// Needs a living body.
    [[nodiscard]] BodyState state(BodyId body) const;
    /// Needs a living body. Empty unless it is a character.
    [[nodiscard]] std::optional<physics::Gait> gait(BodyId body) const;

    /// Null if there is none.
    [[nodiscard]] const BodyInfo* find(const BodyRef& body) const;
    [[nodiscard]] const JointInfo* find_joint(const JointRef& joint) const;
    /// Also finds a body that has gone as lately as info() allows.
    [[nodiscard]] const BodyInfo* recall(BodyId body) const;
    [[nodiscard]] std::size_t bodies_of(PlayerId player) const { return roster_.count_owned_by(player); }
    /// In order of id.
    [[nodiscard]] std::vector<BodyId> owned_by(PlayerId player) const { return roster_.owned_by(player); }
    [[nodiscard]] std::size_t joints_of(PlayerId player) const { return joints_.count_owned_by(player); }

    /// What a shape would amount to at some place.
    struct Site {
        double radius = 0;  ///< Of a sphere about its origin that holds it.
        double volume = 0;
        std::size_t crowd = 0;  ///< The dynamic bodies that it would overlap.
    };

    /// Empty if the shape is not valid.
    [[nodiscard]] std::optional<Site> survey(const Shape& shape, Vec3 position, Quat rotation,
                                             BodyId ignore = BodyId::None) const;

    [[nodiscard]] std::vector<JointId> joints() const { return joints_.all(); }
    /// Needs a joint that lives, or lived as lately as a body must have.
    [[nodiscard]] const JointInfo& info(JointId joint) const;

private:
    /// What commands did between two steps.
    struct Journal {
        std::vector<BodyInfo> spawned;
        std::vector<BodyId> released;
        std::vector<BodyId> despawned;
        std::unordered_map<BodyId, BodyInfo> departed;
        std::vector<CommandResult> refused;
        std::vector<JointInfo> joints_added;
        std::vector<JointId> joints_removed;
        std::unordered_map<JointId, JointInfo> departed_joints;
        std::vector<BodyId> labelled;
        std::vector<KeyValue> values;
        std::vector<BodyId> teleported;
    };

    /// A player may edit its own bodies, and use the server's too. To push is to use a dynamic one.
    enum class Access : std::uint8_t { Use, Push, Edit };

    Simulation(physics::World world, const WorldSettings& settings, const SimulationLimits& limits);

    // One handler a command, in commands.cpp, joints.cpp, texts.cpp and queries.cpp. Each checks everything before it
    // changes anything.
    Check run(const Spawn& spawn, PlayerId issuer, CommandResult& result);
    Check run(const Despawn& despawn, PlayerId issuer, CommandResult& result);
    Check run(const Force& force, PlayerId issuer, CommandResult& result);
    Check run(const Torque& torque, PlayerId issuer, CommandResult& result);
    Check run(const Impulse& impulse, PlayerId issuer, CommandResult& result);
    Check run(const Set& set, PlayerId issuer, CommandResult& result);
    Check run(const Move& move, PlayerId issuer, CommandResult& result);
    Check run(const AddField& add, PlayerId issuer, CommandResult& result);
    Check run(const AddJoint& add, PlayerId issuer, CommandResult& result);
    Check run(const RemoveJoint& remove, PlayerId issuer, CommandResult& result);
    Check run(const SetMotor& motor, PlayerId issuer, CommandResult& result);
    Check run(const SetTag& set, PlayerId issuer, CommandResult& result);
    Check run(const SetData& set, PlayerId issuer, CommandResult& result);
    Check run(const SetValue& set, PlayerId issuer, CommandResult& result);
    Check ask(const RayCast& ray, CommandResult& result) const;
    Check ask(const ShapeCast& cast, CommandResult& result) const;
    Check ask(const Overlap& overlap, CommandResult& result) const;

    /// Finds the body, if it exists and `issuer` has that access to it.
    [[nodiscard]] tl::expected<BodyId, Fault> reach(const BodyRef& body, PlayerId issuer, Access access) const;
    tl::expected<BodyId, Fault> add_body(const BodyDef& def, PlayerId owner);
    void remove_body(BodyId body);
    Check add_field(const Field& field, PlayerId issuer);
    [[nodiscard]] tl::expected<JointId, Fault> reach(const JointRef& joint, PlayerId issuer) const;
    tl::expected<JointId, Fault> add_joint(const JointDef& def, PlayerId owner);
    /// Fills an empty simulation. Joints and fields need their bodies first.
    Check populate(const Scene& scene);

    void put_value(const std::string& key, const std::string& value);

    // These follow the engine's own removal.
    void forget(BodyId body);
    void forget(JointId joint);

    physics::World world_;
    std::optional<physics::History> history_;  ///< From the first step on.
    WorldSettings settings_;
    SimulationLimits limits_;
    Roster<BodyInfo> roster_;
    Roster<JointInfo> joints_;
    std::set<std::pair<BodyId, JointId>> attached_;
    std::unordered_map<BodyId, std::size_t> player_fields_;  ///< None stands for the whole world.
    ShapeCache shapes_;
    Values values_;
    std::optional<Script> script_;
    /// Its commands are by tick, and within a tick in the file's order. It has bodies only if the simulation is
    /// resettable.
    std::shared_ptr<const Scene> scene_;
    std::size_t next_scheduled_ = 0;
    Tick schedule_start_ = 0;
    std::optional<std::vector<RecordedRequest>> recorded_;
    Journal pending_;   ///< Since the last step.
    Journal reported_;  ///< Up to the last step. It and the two below back the StepReport.
    std::vector<Event> events_;
    std::vector<BodyId> changed_;
};

}  // namespace tumble::server
