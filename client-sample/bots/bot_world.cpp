#include "client-sample/bots/bot_world.hpp"

#include <array>

#include "sdk/core/bare_client.hpp"
#include "sdk/core/predict/client_context.hpp"
#include "server/sim/simulation_reader.hpp"

namespace tumble::bots {
namespace {

/// A simulation keeps a journal of its commands until its next step, so one that never steps is made anew this often.
constexpr double renewal_seconds = 5;

/// More metres than any view has.
constexpr double whole_view = 1e9;

/// Lets a ClientContext put queries to a simulation.
class QueryContext final : public server::SimulationReader<ControlContext> {
public:
    explicit QueryContext(const server::Simulation& sim) : sim_(sim) {}

    CommandResult apply(const Command& command) override { return sim_.query(command); }
    Result<void> emit(std::string /*name*/, std::string /*data*/) override { return fail("a query has no events"); }
    void log(std::string_view /*line*/) override {}

private:
    [[nodiscard]] const server::Simulation& simulation() const override { return sim_; }

    const server::Simulation& sim_;
};

}  // namespace

BotWorld::BotWorld(const Client& client, const predict::Predictor& predictor)
    : client_(client),
      predictor_(predictor),
      sources_{BareClient::of(client).updater(), BareClient::of(client).input_sender()} {}

Tick BotWorld::tick() const { return static_cast<Tick>(std::max({client_.input_tick(), client_.server_tick(), 0.0})); }

const ReplicaBody* BotWorld::in_replica(const BodyRef& body) const {
    return std::visit([&](const auto& key) { return client_.replica().find(key); }, body);
}

std::vector<BodyId> BotWorld::bodies() const {
    std::vector<BodyId> ids;
    for (const ReplicaBody* body : client_.replica().bodies()) ids.push_back(body->info.id);
    return ids;
}

const BodyInfo* BotWorld::find(const BodyRef& body) const {
    const ReplicaBody* known = in_replica(body);
    return known != nullptr ? &known->info : nullptr;
}

std::optional<BodyState> BotWorld::state(const BodyRef& body) const {
    const ReplicaBody* known = in_replica(body);
    return known != nullptr ? std::optional(predictor_.state(*known)) : std::nullopt;
}

std::optional<VehicleState> BotWorld::vehicle(const BodyRef& body) const {
    const ReplicaBody* known = in_replica(body);
    return known != nullptr ? predictor_.vehicle(*known) : std::nullopt;
}

std::optional<BodyDef> BotWorld::definition(const BodyRef& body) const {
    const ReplicaBody* known = in_replica(body);
    return known != nullptr ? std::optional(predict::definition_of(known->info, predictor_.state(*known)))
                            : std::nullopt;
}

Memory BotWorld::memory(const BodyRef& body) const {
    const BodyInfo* info = find(body);
    const std::optional<InputReport>& report = client_.input_report();
    return info != nullptr && report && report->body == info->id ? predictor_.memory() : Memory{};
}

void BotWorld::pose_bodies() {
    const Tick now = posed_at_ = tick();
    if (!posed_ || now > made_at_ + sources_.ticks_in(renewal_seconds)) {
        posed_.emplace(sources_, std::move(*server::Simulation::create({.world = settings()}).value()), BodyId::None);
        made_at_ = now;
    }
    // Any body that can be simulated will do as the middle of a region that holds them all.
    predict::Surroundings::Focus middle{.margin = whole_view};
    for (const auto& [id, body] : sources_.replica().all_bodies()) {
        if (body.has_shape && body.enabled()) middle.body = id;
    }
    const std::vector<const ReplicaBody*> in_view =
        surroundings_.choose(sources_, now, std::array{middle}, 0, body_count()).bodies;
    posed_->gather({.bodies = in_view}, surroundings_, now);
    for (const ReplicaBody* body : in_view) {
        const BodyId local = posed_->local_id(body->info.id);
        if (local == BodyId::None) continue;
        const BodyState shown = predictor_.state(*body), posed = posed_->sim.state(local);
        if (shown.position != posed.position || shown.rotation != posed.rotation)
            posed_->sim.apply(Set{.body = local, .position = shown.position, .rotation = shown.rotation},
                              PlayerId::Server);
    }
}

CommandResult BotWorld::query(const Command& command) {
    const bool is_spatial = std::visit([]<class Action>(const Action& /*action*/) { return Query<Action>; }, command);
    if (!is_spatial) return {tick(), "is not for a bot, which acts only through its input"};
    if (!posed_ || posed_at_ != tick()) pose_bodies();
    QueryContext local(posed_->sim);
    return predict::ClientContext(local, sources_, *posed_, nullptr, tick()).apply(command);
}

}  // namespace tumble::bots
