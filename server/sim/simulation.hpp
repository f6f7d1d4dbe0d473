#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "protocol/message/event.hpp"
#include "server/physics/history.hpp"
#include "server/physics/saving/corrections.hpp"
#include "server/physics/work_meter.hpp"
#include "server/physics/world.hpp"
#include "server/sim/input_handler.hpp"
#include "server/sim/platform_move.hpp"
#include "server/sim/roster.hpp"
#include "server/sim/saving.hpp"
#include "server/sim/scene.hpp"
#include "server/sim/shape_cache.hpp"
#include "server/sim/visibility.hpp"

namespace tumble::server {

/// A command that only reads the world.
template <class T>
concept ReadOnlyCommand = Query<T> || std::is_same_v<T, JointState> || std::is_same_v<T, Contacts>;

/// How many fields players may add to one body, and how many to the whole world.
inline constexpr std::size_t max_player_fields = 16;

struct SimulationLimits {
    std::size_t max_bodies = 1'000'000;    ///< The limit on joints is the same.
    PlayerId creator = PlayerId::Server;   ///< The one player that may add fields which act on every body.
    std::size_t max_contacts = 4'000'000;  ///< With more, players may not spawn.
    bool resettable = false;               ///< Keeps a copy of the scene, for reset().
    double history_seconds = 0;            ///< How far back a cast's `moment` can reach.
};

/// The most work that a payer's bodies may cause in a step. A body's payer is its owner, and the player Server pays for
/// the bodies that players have left behind. Nobody pays for the server's own.
using WorkLimits = std::function<physics::Work(PlayerId payer)>;

/// What one step did, the commands before it included. Valid until the next step.
/// To mirror a simulation, start from its bodies(), and then apply the members of each report in this order.
struct StepReport {
    std::span<const BodyInfo> spawned;  ///< Includes any that are already gone again, but not the scene's first bodies.
    std::span<const BodyId> released;   ///< Their owner left, and now the server owns them.
    std::span<const Event> events;
    std::span<const BodyId> despawned;
    std::span<const BodyId> changed;  ///< Living bodies that were spawned, moved, were edited, woke or fell asleep.
    std::span<const CommandResult> refused;   ///< The scene's scheduled commands that failed.
    std::span<const JointInfo> joints_added;  ///< Apply these together with `spawned`.
    std::span<const JointId> joints_removed;  ///< Removed, broken or gone with a body. Apply with `despawned`.
    std::span<const BodyId> labelled;         ///< Living bodies whose tag or data has changed.
    std::span<const KeyValue> values;         ///< The keys that have changed, each once.
    std::span<const BodyId> teleported;       ///< Moved over 1 m by a `set`, once for each. Some may have gone since.
    /// Living bodies whose BodyInfo a `set` has changed in more than its tag and data, each once. A body in `spawned`
    /// may be among them. The joints whose `a` it is go to a new owner with it.
    std::span<const BodyId> edited;
    bool fields_changed = false;  ///< A field was added or removed by a command or a reset.
    std::span<const ControlEvent> control_events;
    std::span<const PlatformMove> platform_moves;  ///< Apart from those of the scene's own commands.

    /// Whether there is nothing to tell a client.
    [[nodiscard]] bool empty() const {
        return spawned.empty() && released.empty() && events.empty() && despawned.empty() && changed.empty() &&
               joints_added.empty() && joints_removed.empty() && labelled.empty() && values.empty() && edited.empty() &&
               !fields_changed && control_events.empty();
    }
};

/// One world as a game sees it: the engine, with names, owners, commands and input. The server and a predicting client
/// step the same class. It does no I/O, and one thread uses it at a time. A copy goes on bit for bit as the original
/// will.
class Simulation {
public:
    static Result<std::unique_ptr<Simulation>> create(Scene scene, const SimulationLimits& limits = {});

    struct Restored {
        std::unique_ptr<Simulation> sim;
        bool exact = false;  ///< The simulation goes on bit for bit as the saved one would have.
    };

    /// `bodies` and `joints` describe those of `world`, in the same order, and supply the shapes. The settings come
    /// from the scene in `notes`. `limits` never keep out anything that was saved.
    static Result<Restored> restore(physics::SavedWorld world, std::vector<BodyInfo> bodies,
                                    std::vector<JointInfo> joints, SimulationNotes notes, SimulationLimits limits);
    /// Refilling a copy that this simulation filled before costs much less than filling a new one.
    void copy_to(SimulationCopy& copy) const;
    /// Does a little of the next copy_to() ahead of time, so that growth is not paid for all at once. The copy is not
    /// valid again until that copy_to().
    void prepare(SimulationCopy& copy) const;

    /// Starts to record every change that is made between steps, the scene's commands included.
    void record_requests() { recorded_.emplace(); }
    /// The changes since the last call, in order. Redoing them and stepping gives the same state.
    std::vector<RecordedRequest> take_recorded() { return std::exchange(recorded_.value(), {}); }
    Result<void> redo(const RecordedRequest& request);

    /// Runs a command on the current state, if `issuer` may.
    CommandResult apply(const Command& command, PlayerId issuer);

    /// While it lives, the bodies that are hidden from a viewer, and their joints, are missing from all that the
    /// simulation finds by id, by name or by a query.
    class SeenBy {
    public:
        SeenBy(Simulation& sim, const Viewer& viewer) : sim_(sim), before_(std::exchange(sim.viewer_, &viewer)) {}
        ~SeenBy() { sim_.viewer_ = before_; }
        SeenBy(const SeenBy&) = delete;
        SeenBy& operator=(const SeenBy&) = delete;

    private:
        Simulation& sim_;
        const Viewer* before_;
    };

    /// Runs a command of the viewer's, as seen by that viewer.
    CommandResult apply(const Command& command, const Viewer& viewer);

    /// Spawns a body whose shape the caller has already prepared, which spares a large mesh from being built again.
    CommandResult spawn_prepared(const BodyDef& def, PlayerId owner, physics::ShapeRef shape);

    /// Turns this tick's input into commands. Call it once before every step, even with no input: a character that
    /// input set walking stops when that input ends or is refused. `control` replaces the built-in reading of input.
    void apply_input(std::span<TickInput> inputs, const Policy& policy, const InputVeto& veto = {},
                     const Control& control = {}) {
        input_.apply(*this, inputs, {policy, veto, control});
    }

    /// What the last apply_input() did.
    [[nodiscard]] const InputHandler& input() const { return input_; }
    /// Reports the event with the next step.
    void emit(BodyId body, std::string name, std::string data);

    /// Empty for a body that has none, or that does not live.
    [[nodiscard]] const Memory& memory(BodyId body) const;
    /// Replaces a body's memory by `set_memory` commands, unless that would break a limit.
    Result<void> store_memory(BodyId body, const Memory& memory);

    /// Runs a command that is a query. Any number of threads may do so while none changes the simulation.
    [[nodiscard]] CommandResult query(const Command& command) const;

    /// Despawns or releases what the player owns.
    void remove_player(PlayerId player);

    /// Despawns every body, removes every value and builds the scene again, whose commands then count their ticks from
    /// now. The tick goes on and no id is used twice. Needs a simulation that is `resettable`.
    void reset();

    /// Hands over the scene's commands that are due, for a caller that wants to apply them itself.
    std::span<const ScheduledCommand> take_due_commands();

    /// Runs the scene's commands that are due, and steps the engine, which calls `after_stage` as each stage ends.
    /// With `limits` the step is metered, and any cut-off is recorded.
    StepReport step(physics::Workers& workers, const std::function<void(std::string_view)>& after_stage = {},
                    const WorkLimits& limits = {});

    /// Tells what the last step cost each payer, if it was metered.
    [[nodiscard]] const physics::WorkMeter& meter() const { return meter_; }
    /// The payer's costliest bodies in the last step: as few as leave no more than `spared` for its others.
    [[nodiscard]] std::vector<BodyId> costliest_bodies(PlayerId payer, physics::Work spared) const;

    [[nodiscard]] Tick tick() const { return world_.tick(); }
    [[nodiscard]] const WorldSettings& settings() const { return settings_; }
    [[nodiscard]] const SimulationLimits& limits() const { return limits_; }
    [[nodiscard]] std::uint64_t hash() const { return world_.hash(); }

    /// What it was made from. Its bodies, joints and fields are kept only if the simulation is resettable.
    [[nodiscard]] const std::shared_ptr<const Scene>& scene() const { return scene_; }
    /// For the rules' random numbers. It starts as the scene's.
    [[nodiscard]] std::optional<std::uint64_t> seed() const { return seed_; }
    void set_seed(std::uint64_t seed) { seed_ = seed; }
    /// Null if the scene has none of that name.
    [[nodiscard]] const Prefab* find_prefab(std::string_view name) const;
    /// The script that the scene named. The simulation only stores it.
    [[nodiscard]] const std::optional<Script>& script() const { return script_; }
    void set_script(Script script) { script_ = std::move(script); }
    /// Likewise the control script.
    [[nodiscard]] const std::optional<Script>& control_script() const { return control_; }
    void set_control_script(Script script) { control_ = std::move(script); }
    [[nodiscard]] const Values& values() const { return values_; }

    /// Every living body, oldest first.
    [[nodiscard]] std::vector<BodyId> bodies() const;
    [[nodiscard]] std::size_t body_count() const { return roster_.size(); }
    [[nodiscard]] std::size_t contact_count() const { return world_.contact_count(); }
    /// Needs a body that lives, or lived at some time since the step before the last.
    [[nodiscard]] const BodyInfo& info(BodyId body) const;
    /// Needs a living body.
    [[nodiscard]] BodyState state(BodyId body) const;
    /// The state that a `set` must restore to roll a living body back. A character's velocity leaves out its walking.
    [[nodiscard]] BodyState rollback_state(BodyId body) const;
    /// Needs a living body. Empty unless it is a character.
    [[nodiscard]] std::optional<physics::Gait> gait(BodyId body) const;
    // These need a living body, and are empty unless it is a vehicle.
    [[nodiscard]] std::optional<VehicleState> vehicle(BodyId body) const;
    [[nodiscard]] std::optional<physics::DriveControls> controls(BodyId body) const;
    /// All the keys of a living body as it is now. A limp character still has its `character`.
    [[nodiscard]] BodyDef definition(BodyId body) const;
    /// Every field except the drags without a name.
    [[nodiscard]] std::vector<Field> fields() const;

    /// Null if there is none.
    [[nodiscard]] const BodyInfo* find(const BodyRef& body) const;
    [[nodiscard]] const JointInfo* find_joint(const JointRef& joint) const;
    /// Like find(), but also finds a body that was removed since the step before the last.
    [[nodiscard]] const BodyInfo* recall(BodyId body) const;
    [[nodiscard]] std::size_t count_bodies_of(PlayerId player) const { return roster_.count_owned_by(player); }
    /// In order of id.
    [[nodiscard]] std::vector<BodyId> owned_by(PlayerId player) const { return roster_.owned_by(player); }
    [[nodiscard]] std::size_t joints_of(PlayerId player) const { return joints_.count_owned_by(player); }

    /// A shape's size, and how crowded it would be at some position.
    struct Placement {
        double radius = 0;  ///< The bounding radius, about the shape's origin.
        double volume = 0;
        std::size_t crowd = 0;  ///< The dynamic bodies that it would overlap.
    };

    /// Empty if the shape is not valid.
    [[nodiscard]] std::optional<Placement> measure_placement(const Shape& shape, Vec3 position, Quat rotation,
                                                             BodyId ignore = BodyId::None) const;

    [[nodiscard]] std::vector<JointId> joints() const { return joints_.all(); }
    /// Needs a joint that lives, or lived at some time since the step before the last.
    [[nodiscard]] const JointInfo& info(JointId joint) const;

    // For prediction, in prediction.cpp. Each needs living bodies and joints. Nothing here is recorded.

    [[nodiscard]] const physics::World& engine() const { return world_; }
    [[nodiscard]] std::vector<JointId> joints_on(BodyId body) const;
    /// Like fields(), and with one more drag for those that have no name.
    [[nodiscard]] std::vector<Field> all_fields() const;
    /// Fields that are refused are left out.
    void replace_fields(std::span<const Field> fields);
    /// The scene's commands that will run on the states from `first` until before `end`, each with that tick.
    [[nodiscard]] std::vector<std::pair<Tick, const Command*>> commands_between(Tick first, Tick end) const;
    /// Empty unless the command changes the motion of a kinematic body that is not a character.
    [[nodiscard]] std::optional<PlatformMove> platform_move_of(const Command& command) const;
    /// Changes with each reset().
    [[nodiscard]] Tick scene_start() const { return schedule_start_; }

    /// See physics::Corrections.
    template <class Id, class... State>
    physics::Corrections::Outcome correct(Id id, const State&... state) {
        return physics::Corrections::correct(world_, id, state...);
    }

    Result<JointId> add_saved_joint(const physics::SavedJoint& joint);
    /// Says whether input set the body's walk or its controls in the last step.
    void set_steered(BodyId body, bool steered) { input_.set_steered(body, steered); }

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
        std::vector<BodyId> edited;
        bool fields_changed = false;
        std::vector<ControlEvent> control_events;
        std::vector<PlatformMove> platform_moves;
    };

    /// What a command needs of a body. The server has the right to every body.
    enum class Access : std::uint8_t {
        Use,           ///< It is the player's or the server's.
        ApplyForce,    ///< As Use, and it is dynamic.
        ApplyImpulse,  ///< As Use, and it is dynamic or a character.
        Edit,          ///< It is the player's.
    };

    Simulation(physics::World world, const WorldSettings& settings, const SimulationLimits& limits);

    // One handler a command, in commands.cpp, edits.cpp, fields.cpp, joints.cpp, labels.cpp, memories.cpp,
    // prefabs.cpp and queries.cpp. Each checks everything before it changes anything.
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
    Check run(const MoveTo& move, PlayerId issuer, CommandResult& result);
    Check run(const Explode& explode, PlayerId issuer, CommandResult& result);
    Check run(const Drive& drive, PlayerId issuer, CommandResult& result);
    Check run(const RemoveField& remove, PlayerId issuer, CommandResult& result);
    Check run(const SpawnPrefab& spawn, PlayerId issuer, CommandResult& result);
    Check run(const SetMemory& set, PlayerId issuer, CommandResult& result);
    Check ask(const RayCast& ray, CommandResult& result) const;
    Check ask(const ShapeCast& cast, CommandResult& result) const;
    Check ask(const Overlap& overlap, CommandResult& result) const;
    Check ask(const JointState& query, CommandResult& result) const;
    Check ask(const Contacts& query, CommandResult& result) const;

    template <Query T>
    Check read_filter(const T& query, physics::QueryFilter& out) const;

    // In visibility.cpp.
    [[nodiscard]] bool hides(BodyId body) const;
    [[nodiscard]] tl::expected<const BodyInfo*, Fault> look_up(const BodyRef& body) const;
    [[nodiscard]] tl::expected<const JointInfo*, Fault> look_up_joint(const JointRef& joint) const;

    // In prefabs.cpp.
    /// Checks the scene's prefabs, and keeps their shapes prepared.
    Check prepare_prefabs(const Scene& scene);
    [[nodiscard]] tl::expected<Prefab, Fault> place_prefab(const Scene& scene, const SpawnPrefab& spawn) const;
    Check add_instance(const Scene& scene, const SpawnPrefab& spawn);

    /// Finds the body, if it exists and `issuer` has that access to it.
    [[nodiscard]] tl::expected<BodyId, Fault> find_permitted(const BodyRef& body, PlayerId issuer, Access access) const;
    tl::expected<BodyId, Fault> add_body(const BodyDef& def, PlayerId owner);
    /// Fills in `info` from a definition that the engine has accepted. `shape` is the cache's.
    void describe(BodyInfo& info, BodyDef def, const Shape& shape) const;
    /// Whether the default density does not explain the body's mass. Its traits then need not say that it was given.
    [[nodiscard]] bool implies_given_mass(const BodyInfo& info) const;
    Check redefine(BodyId body, const Set& set);
    void hand_over(BodyId body, PlayerId owner);
    void remove_body(BodyId body);
    Check add_field(const Field& field, PlayerId issuer);
    [[nodiscard]] tl::expected<JointId, Fault> find_permitted(const JointRef& joint, PlayerId issuer) const;
    tl::expected<JointId, Fault> add_joint(const JointDef& def, PlayerId owner);
    /// Fills an empty simulation. Joints and fields need their bodies first.
    Check populate(const Scene& scene);

    // In metering.cpp.
    void set_payer(BodyId body, PlayerId owner, bool left_behind = false);
    void step_engine(physics::Workers& workers, const std::function<void(std::string_view)>& after_stage,
                     const WorkLimits& limits);

    void put_value(const std::string& key, const std::string& value);

    // These update the records after the engine has removed a body or a joint.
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
    physics::WorkMeter meter_;
    std::vector<bool> left_behind_;          ///< By slot.
    std::vector<RecordedRequest> cut_offs_;  ///< For the next step to repeat.
    ShapeCache shapes_;
    InputHandler input_;
    Values values_;
    std::map<BodyId, Memory> memories_;  ///< Only those that are not empty.
    std::optional<Script> script_;
    std::optional<Script> control_;
    std::optional<std::uint64_t> seed_;
    const Viewer* viewer_ = nullptr;  ///< Set by SeenBy.
    /// The commands are sorted by tick, and within a tick in the file's order. The bodies are kept only if the
    /// simulation is resettable.
    std::shared_ptr<const Scene> scene_;
    std::size_t next_scheduled_ = 0;
    Tick schedule_start_ = 0;
    std::optional<std::vector<RecordedRequest>> recorded_;
    Journal pending_;   ///< Since the last step.
    Journal reported_;  ///< Up to the last step. The StepReport points into this and the two lists below.
    std::vector<Event> events_;
    std::vector<BodyId> changed_;
};

}  // namespace tumble::server
