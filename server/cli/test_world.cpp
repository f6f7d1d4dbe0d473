#include "server/cli/test_world.hpp"

#include <iostream>

#include "protocol/message/text.hpp"
#include "server/rules/script_rules.hpp"
#include "server/sim/moment.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

/// A script gets no clock, so that a slow machine cannot fail a test. Its instructions are still counted.
std::unique_ptr<Rules> load_scene_rules(const Simulation& sim) {
    return sim.script() ? lua::load_rules(*sim.script(), {}, {}) : std::make_unique<Rules>();
}

}  // namespace

/// Passes every call on to the scene's rules, and keeps the Game that they were given, for the test to use too.
class TestWorld::WatchedRules final : public Rules {
public:
    explicit WatchedRules(std::unique_ptr<Rules> rules) : inner(std::move(rules)) {}

    void start(Game& game) override { inner->start(*(given = &game)); }
    void join(Game& game, const PlayerInfo& player) override { inner->join(game, player); }
    void leave(Game& game, const PlayerInfo& player) override { inner->leave(game, player); }
    void event(Game& game, const Event& event) override { inner->event(game, event); }
    void tick(Game& game) override { inner->tick(game); }

    void input(Game& game, const PlayerInfo& player, const PlayerInput& input) override {
        inner->input(game, player, input);
    }

    Result<void> allow(Game& game, const PlayerInfo& player, const Command& command) override {
        return inner->allow(game, player, command);
    }

    Result<void> message(Game& game, const PlayerInfo& player, const Custom& message) override {
        return inner->message(game, player, message);
    }

    std::unique_ptr<Rules> inner;
    Game* given = nullptr;
};

Result<std::unique_ptr<TestWorld>> TestWorld::create(Scene scene) {
    auto sim = Simulation::create(std::move(scene), {.history_seconds = default_history_seconds});
    if (!sim) return tl::unexpected(sim.error());
    std::unique_ptr<TestWorld> world(new TestWorld(std::move(*sim)));
    const auto factory = [self = world.get()](const std::string& /*name*/) {
        auto rules = std::make_unique<WatchedRules>(load_scene_rules(*self->sim_));
        self->rules_ = rules.get();
        return rules;
    };
    auto runner = RulesRunner::create(*world->sim_,
                                      {.world = std::string(default_world), .factory = factory, .limit_log = false});
    if (!runner) return tl::unexpected(runner.error());
    world->runner_ = std::move(*runner);
    const Result<ControlRunner> control = ControlRunner::create(*world->sim_);
    if (!control) return tl::unexpected(control.error());
    world->control_ = control->function();
    world->runner_->begin_tick();
    return world;
}

Game& TestWorld::game() const { return *rules_->given; }

const TestWorld::Player* TestWorld::find(PlayerId player) const {
    const auto found = players_.find(player);
    return found == players_.end() ? nullptr : &found->second;
}

PlayerId TestWorld::join(PlayerInfo info) {
    empty_outbox();
    info.id = PlayerId{players_.size() + 1};
    players_[info.id].info = info;
    runner_->join(info);
    return info.id;
}

void TestWorld::leave(PlayerId player) {
    empty_outbox();
    players_.at(player).present = false;
    players_.at(player).input = {};
    runner_->leave(player);
    sim_->remove_player(player);
}

void TestWorld::set_input(PlayerId player, const Input& input, BodyId body, double lag) {
    players_.at(player).lag = lag;
    players_.at(player).input.set({player, body, input});
}

Result<void> TestWorld::message(PlayerId player, const Custom& message) {
    if (const Check fault = check_message(rank_of(players_.at(player).info.role), policy_))
        return fail(fault->message());
    if (const Check fault = check_custom(message)) return fail(fault->message());
    return runner_->message(player, message);
}

Viewer TestWorld::viewer(PlayerId player) const {
    return {player, runner_->team_of(player), players_.at(player).info.role == Role::Admin};
}

CommandResult TestWorld::command(PlayerId player, const Command& command) {
    {
        const Viewer sender = viewer(player);
        const Simulation::SeenBy seen(*sim_, sender);
        if (const Check fault = check_command(command, player, rank_of(players_.at(player).info.role), policy_, *sim_))
            return {sim_->tick(), fault->message()};
    }
    if (const Result<void> allowed = runner_->allow(player, command); !allowed)
        return {sim_->tick(), allowed.error().message};
    return sim_->apply(command, viewer(player));
}

bool TestWorld::sees(PlayerId player, const BodyRef& body) const {
    const BodyInfo* info = sim_->find(body);
    return info != nullptr && viewer(player).sees(*info);
}

void TestWorld::apply_input() {
    std::vector<TickInput> inputs;
    for (auto& [id, player] : players_) {
        std::optional<PlayerInput> due = player.input.take();
        if (!due) continue;
        due->moment = std::max(static_cast<double>(sim_->tick()) - player.lag, 0.0);
        inputs.push_back({*due, rank_of(player.info.role)});
    }
    runner_->apply_input(inputs, policy_, control_);
    for (const auto& [error, text] : sim_->input().log()) note(error, "", escape(text));
    for (const TickInput& input : inputs) {
        if (players_.contains(input.given.player)) players_.at(input.given.player).refusal = input.refusal;
    }
    runner_->input(inputs);
}

void TestWorld::step() {
    apply_input();
    runner_->end_tick();
    empty_outbox();
    const std::vector<PlayerId> departing = std::exchange(departing_, {});
    const StepReport report = sim_->step(workers_);
    for (const CommandResult& refusal : report.refused)
        std::cerr << "tick " << refusal.tick << ": the scene's command was refused: " << refusal.error << '\n';
    runner_->note(report.events);
    runner_->begin_tick();
    for (const PlayerId player : departing) {
        if (players_.at(player).present) leave(player);
    }
}

Result<std::string> TestWorld::save() {
    try {
        return rules_->inner->save();
    } catch (const std::runtime_error& error) {
        return fail(error.what());
    }
}

Result<void> TestWorld::reload() {
    try {
        std::unique_ptr<Rules> fresh = load_scene_rules(*sim_);
        fresh->resume(game(), rules_->inner->save());
        rules_->inner = std::move(fresh);
        return {};
    } catch (const std::runtime_error& error) {
        return fail(error.what());
    }
}

void TestWorld::note(bool error, std::string_view error_start, const std::string& text) {
    const std::string line = "tick " + std::to_string(sim_->tick()) + ": " + text;
    if (!error) std::cerr << line << '\n';
    if (error && first_error_.empty()) first_error_ = std::string(error_start) + line;
}

void TestWorld::empty_outbox() {
    // The test's own calls may have added or kicked a bot.
    runner_->settle_bots();
    Outbox outbox = runner_->take_outbox();
    for (const auto& [error, text] : outbox.log) note(error, "the rules failed at ", text);
    for (auto& [id, player] : players_) {
        if (!player.present) continue;
        player.info = runner_->players().at(id);
        for (const auto& [to, message] : outbox.messages) {
            if (to == id || to == PlayerId::Server) player.inbox.push_back(message);
        }
    }
    for (ServerAction& request : outbox.actions) {
        const auto* move = std::get_if<MovePlayer>(&request);
        if (move != nullptr && move->world != game().name()) departing_.push_back(move->player);
        if (const auto* kick = std::get_if<KickPlayer>(&request)) departing_.push_back(kick->player);
        requests_.push_back(std::move(request));
    }
}

Result<void> TestWorld::collect() {
    empty_outbox();
    if (first_error_.empty()) return {};
    return fail(std::exchange(first_error_, {}));
}

}  // namespace tumble::server
