#include "client-sample/bots/bot.hpp"

#include <iostream>
#include <utility>

#include "protocol/message/text.hpp"

namespace tumble::bots {

using Clock = std::chrono::steady_clock;

/// How often a bot updates its predictor.
constexpr Duration frame_time = std::chrono::microseconds(16'667);

void operator+=(ClientCounters& total, const ClientCounters& more) {
    total.bytes_received += more.bytes_received;
    total.bytes_sent += more.bytes_sent;
    total.snapshots += more.snapshots;
    total.states += more.states;
    total.skipped_contacts += more.skipped_contacts;
    total.events += more.events;
    total.checksums += more.checksums;
    total.resumes += more.resumes;
    total.mismatches += more.mismatches;
}

Bot::Bot(const Options& options, Network& network, Counters& counters, std::uint32_t number, bool decodes)
    : options_(options), network_(network), counters_(counters), number_(number), decodes_(decodes) {
    std::seed_seq seed{number, options.seed};
    random_.seed(seed);
    if (options.view > 0) roamer_.emplace(options.view, random_);
    if (decodes) ++counters.checked;
}

Result<void> Bot::start() {
    ClientOptions settings{.transport = options_.transport,
                           .name = "bot " + std::to_string(number_),
                           .events_when_drawn = false,
                           .decode_snapshots = decodes_};
    if (!options_.world.predict) settings.history = 0;
    if (options_.reconnect) settings.identity = std::to_string(identity_);
    settings.tls = options_.tls;
    settings.ca_file = options_.ca_file;
    if (options_.key) {
        TokenRequest request = options_.token;
        request.grant.name = settings.name;
        if (options_.reconnect) request.client_id = identity_;
        const Result<netcode::ConnectToken> token = mint_token(request, *options_.key);
        if (!token) return tl::unexpected(token.error());
        settings.token = to_base64(*token);
    }
    auto client = network_.connect(options_.address, settings, options_.link);
    if (!client) return tl::unexpected(client.error());
    client_ = std::move(*client);
    if (options_.world.predict) predictor_.emplace(*client_, predict::Options{.radius = options_.predict_radius});
    if (options_.behaviour == Behaviour::Script) {
        const auto print = [name = settings.name](std::string_view line) {
            std::cerr << name << ": " << escape(line) << '\n';
        };
        scripted_.emplace(*client_, *predictor_, options_.script, random_(), print);
    }
    client_->on = {
        .joined = [this](const WorldInfo& /*world*/) { on_joined(); },
        .result = [this](RequestId request, const CommandResult& result) { on_result(request, result); },
        .spawned = [this](const ReplicaBody& body) { pushable_.add(body.info, client_->player()); },
        .despawned = [this](const ReplicaBody& body) { pushable_.remove(body.info); },
        .left_view = [this](const ReplicaBody& body) { pushable_.remove(body.info); },
        .value = [this](const KeyValue& /*value*/) { look_for_end(); },
        .statistics = [this](const Statistics& statistics) { on_statistics(statistics); },
        .status = [this](const WorldStatus& status) { on_status(status); },
        .closed = [this](const Goodbye& goodbye) { on_closed(goodbye); },
        .edited = [this](const ReplicaBody& body) { pushable_.update(body.info, client_->player()); },
    };
    enter_world();
    stage_ = Stage::Joining;
    will_reconnect_ = options_.behaviour == Behaviour::Churn;
    return {};
}

void Bot::enter_world() {
    JoinWorld join = options_.world;
    join.name = options_.world_name(number_ % options_.worlds);
    if (roamer_) join.view = roamer_->view();
    other_requests_.clear();
    pushable_ = {};
    choose_player();
    // An empty world is deleted, so every bot asks to create its world. A refusal because it exists does no harm.
    if (join.name != options_.world.name)
        other_requests_.insert(client_->create_world(join.name, options_.made_worlds));
    join_ = client_->join(std::move(join));
}

void Bot::choose_player() {
    if (options_.behaviour == Behaviour::Football) footballer_.emplace(random_());
    if (options_.behaviour == Behaviour::Walk) walker_.emplace(random_());
}

void Bot::act(Time now) {
    if (stage_ == Stage::Done && will_reconnect_ && now >= next_start_) {
        if (const Result<void> started = start(); !started)
            on_closed({CloseReason::ConnectionLost, started.error().message});
    } else if (stage_ == Stage::Playing && now >= leaves_) {
        drain();
    } else if (stage_ == Stage::Playing) {
        play(now);
        if (predictor_ && now >= next_frame_) run_frame(now);
    }
}

void Bot::play(Time now) {
    if (roamer_ && now >= next_step_) {
        next_step_ = now + std::chrono::seconds(1);
        View view = roamer_->step(client_->replica(), pushable_, random_);
        const std::optional<InputReport>& report = client_->input_report();
        if (report && client_->replica().find(report->body) != nullptr && (walker_ || predictor_))
            view.body = report->body;
        other_requests_.insert(client_->set_view(view));
    } else if (footballer_) {
        footballer_->play(*client_, now);
    } else if (walker_) {
        send(walker_->play(*client_, now), now);
    } else if (!scripted_ && now >= next_command_) {
        next_command_ = now + pause();
        send(next_command(options_.behaviour, client_->replica(), pushable_, decodes_, random_), now);
    }
}

void Bot::send(std::optional<Command> command, Time now) {
    if (!command) return;
    pending_commands_.emplace(client_->send(std::move(*command)), now);
    ++counters_.commands;
}

void Bot::look_for_end() {
    if (!options_.until) return;
    const Values& values = client_->replica().values();
    const auto found = values.find(options_.until->key);
    saw_end_ = saw_end_ || (found != values.end() && found->second == options_.until->value);
}

void Bot::run_frame(Time now) {
    next_frame_ += frame_time * (1 + (now - next_frame_) / frame_time);
    if (const Result<void> played = scripted_ ? scripted_->play() : Result<void>{}; !played)
        return give_up(played.error().message);
    predictor_->update();
    if (const std::optional<double> moved = predictor_->correction(predictor_->body()))
        counters_.corrections.add(*moved);
    const std::optional<InputReport>& report = client_->input_report();
    if (report && std::exchange(input_received_, report->received) != report->received && report->depth < 0)
        ++counters_.late_inputs;
    if (!predictor_->problem().empty() && !std::exchange(noted_problem_, true))
        counters_.notes.insert(predictor_->problem());
}

void Bot::finish() {
    will_reconnect_ = false;
    if (stage_ == Stage::Joining || stage_ == Stage::Playing) drain();
}

void Bot::drain() {
    stage_ = Stage::Draining;
    if (pending_commands_.empty()) client_->get_statistics();
}

Duration Bot::pause() { return from_seconds(between(random_, 0, 2) / options_.rate); }

void Bot::on_joined() {
    if (!std::exchange(has_joined_, true)) ++counters_.connected;
    look_for_end();
    const PlayerId before = std::exchange(player_, client_->player());
    if (std::exchange(cut_off_, false)) {
        ++counters_.reconnects;
        if (before == player_) ++counters_.recognised;
    }
    if (stage_ == Stage::Draining) drain();
    if (stage_ != Stage::Joining) return;
    stage_ = Stage::Playing;
    next_command_ = Clock::now() + pause();
    next_step_ = Clock::now() + from_seconds(between(random_, 0, 1));
    // The bots' frames are spread out, so that together they never hold up the network for long.
    next_frame_ = Clock::now() + frame_time * (number_ % 16) / 16;
    if (will_reconnect_) leaves_ = Clock::now() + from_seconds(between(random_, 1, 5));
}

void Bot::on_result(RequestId request, const CommandResult& result) {
    if (const auto sent = pending_commands_.extract(request)) {
        counters_.command_times.add(Clock::now() - sent.mapped());
        ++counters_.results;
        if (!result.ok()) ++counters_.refused;
        if (stage_ == Stage::Draining) drain();
    } else if (other_requests_.erase(request) == 0) {
        const bool of_join = request == join_ || stage_ == Stage::Joining;
        give_up(of_join ? "could not join: " + result.error : "got a result that it was not owed");
    }
}

void Bot::on_status(const WorldStatus& status) {
    if (!status.deleted || stage_ >= Stage::Draining) return;
    if (status.moved_to.empty()) return give_up("its world was deleted");
    // The client joins the new world by itself.
    stage_ = Stage::Joining;
    pushable_ = {};
    choose_player();
}

void Bot::give_up(const std::string& problem) {
    ++counters_.problems[problem];
    will_reconnect_ = false;
    stage_ = Stage::Closing;
    client_->close();
}

void Bot::on_statistics(const Statistics& statistics) {
    if (!counters_.statistics || statistics.uptime > counters_.statistics->uptime) counters_.statistics = statistics;
    if (stage_ != Stage::Draining || client_->unanswered() > 0) return;
    const std::uint64_t received = client_->counters().events;
    counters_.events_lost += std::max(received, statistics.events_sent) - std::min(received, statistics.events_sent);
    stage_ = Stage::Closing;
    client_->close();
}

void Bot::on_closed(const Goodbye& goodbye) {
    if (options_.reconnect && has_joined_ && stage_ < Stage::Draining) {
        cut_off_ = will_reconnect_ = true;
        next_start_ = Clock::now() + std::chrono::milliseconds(100);
        pending_commands_.clear();
        counters_.statistics.reset();
    } else if (stage_ != Stage::Closing) {
        ++counters_.problems[describe(goodbye)];
        if (has_joined_) ++counters_.dropped;
        will_reconnect_ = false;
    }
    stage_ = Stage::Done;
    scripted_.reset();
    predictor_.reset();
    // The network holds the client too, so it outlives this handler.
    if (client_) counters_.past += std::exchange(client_, nullptr)->counters();
}

}  // namespace tumble::bots
