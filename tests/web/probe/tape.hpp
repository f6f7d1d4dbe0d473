#pragma once

#include <memory>

#include "protocol/channel/basics.hpp"
#include "protocol/session/descriptions.hpp"
#include "server/sim/simulation.hpp"

// A native run of a scene, in a form that the WebAssembly build can repeat without files or rules.
namespace tumble::test {

struct TapeCommand {
    PlayerId player = PlayerId::Server;
    Command command;
};

struct TapeInput {
    PlayerId player = PlayerId::Server;
    InputFrame frame;
};

struct TapeTick {
    std::vector<TapeCommand> commands;  ///< Those of the scene and its rules, but not those that input makes.
    std::vector<TapeInput> inputs;
};

struct Tape {
    WorldSettings world;
    std::vector<BodyDef> bodies;
    std::vector<JointDef> joints;
    std::vector<AddField> fields;
    std::vector<Prefab> prefabs;
    std::vector<SpawnPrefab> instances;
    std::vector<ScriptFile> control;  ///< The control script, if any, and then the files that it requires.
    std::vector<TapeTick> ticks;
};

/// Applies one tick's input. It fails if any is refused, so that a script's error cannot pass for agreement.
Result<void> apply_inputs(server::Simulation& sim, std::span<const TapeInput> inputs, const Control& control);

class TapePlayer {
public:
    /// `bytes` are a FlatBuffer of a Tape, which is not verified.
    static Result<TapePlayer> open(Bytes bytes);

    [[nodiscard]] std::size_t ticks_left() const { return tape_.ticks.size() - sim_->tick(); }

    /// Plays the next tick, and returns the hash of the state.
    Result<std::uint64_t> step();

    /// Does what a rollback does: copies the simulation, and plays that many ticks on the copy.
    Result<void> run_ahead(std::size_t ticks);

private:
    Result<void> play_tick(server::Simulation& sim);

    Tape tape_;
    Control control_;
    std::unique_ptr<server::Simulation> sim_, ahead_;
    std::unique_ptr<physics::Workers> workers_ = std::make_unique<physics::Workers>();
};

}  // namespace tumble::test

namespace tumble::reflect {

template <>
inline constexpr auto description<test::TapeCommand> =
    record("", field("player", &test::TapeCommand::player), required("command", &test::TapeCommand::command));

template <>
inline constexpr auto description<test::TapeInput> =
    record("", field("player", &test::TapeInput::player), field("frame", &test::TapeInput::frame));

template <>
inline constexpr auto description<test::TapeTick> =
    record("", field("commands", &test::TapeTick::commands), field("inputs", &test::TapeTick::inputs));

template <>
inline constexpr auto description<test::Tape> =
    record("", field("world", &test::Tape::world), field("bodies", &test::Tape::bodies),
           field("joints", &test::Tape::joints), field("fields", &test::Tape::fields),
           field("prefabs", &test::Tape::prefabs), field("instances", &test::Tape::instances),
           field("control", &test::Tape::control), field("ticks", &test::Tape::ticks));

}  // namespace tumble::reflect
