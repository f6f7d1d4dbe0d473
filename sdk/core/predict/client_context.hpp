#pragma once

#include "protocol/message/control.hpp"
#include "sdk/core/predict/predicted_world.hpp"

namespace tumble::predict {

/// All the keys of a replica's body, as a script gets them.
BodyDef definition_of(const BodyInfo& info, const BodyState& state);

/// Shows a control function the predicted world as the server would show it its own: with the server's ids, ticks,
/// names and values, and with the bodies that are not simulated as the replica has them.
class ClientContext final : public ControlContext {
public:
    /// `local` is the same call's view of a copy of `world.sim`. `looked_at` may be null, and is told where queries go.
    ClientContext(ControlContext& local, const Sources& sources, const PredictedWorld& world, Surroundings* looked_at,
                  Tick tick)
        : local_(local), replica_(sources.replica()), world_(world), looked_at_(looked_at), tick_(tick) {}

    [[nodiscard]] Tick tick() const override { return tick_; }
    [[nodiscard]] const WorldSettings& settings() const override { return local_.settings(); }
    [[nodiscard]] const Values& values() const override { return replica_.values(); }
    [[nodiscard]] std::vector<BodyId> bodies() const override;
    [[nodiscard]] std::size_t body_count() const override { return replica_.size(); }
    [[nodiscard]] const BodyInfo* find(const BodyRef& body) const override;
    [[nodiscard]] std::optional<BodyState> state(const BodyRef& body) const override;
    [[nodiscard]] std::optional<VehicleState> vehicle(const BodyRef& body) const override;
    [[nodiscard]] std::optional<BodyDef> definition(const BodyRef& body) const override;

    CommandResult apply(const Command& command) override;
    Result<void> emit(std::string name, std::string data) override {
        return local_.emit(std::move(name), std::move(data));
    }
    void log(std::string_view /*line*/) override {}

private:
    [[nodiscard]] const ReplicaBody* in_replica(const BodyRef& body) const;
    [[nodiscard]] BodyId local_id(const BodyRef& body) const;
    [[nodiscard]] JointId local_id(const JointRef& joint) const;
    void note_query_region(const Command& command) const;

    ControlContext& local_;
    const LiveReplica& replica_;
    const PredictedWorld& world_;
    Surroundings* looked_at_;
    Tick tick_;
    mutable BodyInfo own_;  ///< What find() returns for the driven body.
};

}  // namespace tumble::predict
