#pragma once

#include <functional>

#include "sdk/core/predict/predicted_world.hpp"
#include "sdk/core/predict/predictor.hpp"

namespace tumble::bots {

/// The world as a bot's script sees it, which is as a player does: its own body and what that touches are predicted,
/// and the rest is as it would be drawn.
class BotWorld final : public WorldReader {
public:
    /// Both must outlive it, and it must not outlive the client's stay in one world.
    BotWorld(const Client& client, const predict::Predictor& predictor);
    BotWorld(const BotWorld&) = delete;
    BotWorld& operator=(const BotWorld&) = delete;

    /// The tick in which input that is set now will act.
    [[nodiscard]] Tick tick() const override;
    [[nodiscard]] const WorldSettings& settings() const override { return client_.replica().world().settings; }
    [[nodiscard]] const Values& values() const override { return client_.replica().values(); }
    [[nodiscard]] std::vector<BodyId> bodies() const override;
    [[nodiscard]] std::size_t body_count() const override { return client_.replica().size(); }
    [[nodiscard]] const BodyInfo* find(const BodyRef& body) const override;
    [[nodiscard]] std::optional<BodyState> state(const BodyRef& body) const override;
    [[nodiscard]] std::optional<VehicleState> vehicle(const BodyRef& body) const override;
    [[nodiscard]] std::optional<BodyDef> definition(const BodyRef& body) const override;

    /// Empty for any body but the driven one, since a client is told of no other's.
    [[nodiscard]] Memory memory(const BodyRef& body) const;
    /// Answers a cast or an overlap from the bodies in view, and refuses any other command.
    CommandResult query(const Command& command);

    /// Takes what the script prints.
    std::function<void(std::string_view)> log;

private:
    [[nodiscard]] const ReplicaBody* in_replica(const BodyRef& body) const;
    void pose_bodies();

    const Client& client_;
    const predict::Predictor& predictor_;
    predict::Sources sources_;
    predict::Surroundings surroundings_;
    std::optional<predict::PredictedWorld> posed_;  ///< Never stepped. It is brought up to date only for a query.
    Tick made_at_ = 0;
    Tick posed_at_ = 0;
};

}  // namespace tumble::bots
