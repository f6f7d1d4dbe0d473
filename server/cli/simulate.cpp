#include <chrono>
#include <ctime>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "protocol/json/lines.hpp"
#include "protocol/json/write.hpp"
#include "protocol/message/text.hpp"
#include "server/assets/scene_file.hpp"
#include "server/cli/subcommand.hpp"
#include "server/cli/transcript.hpp"
#include "server/rules/control_runner.hpp"
#include "server/rules/rules_runner.hpp"
#include "server/sim/moment.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

struct SimulateOptions {
    std::string scene;
    // Signed, so that a negative argument is refused and does not wrap.
    std::int64_t ticks = 0;
    std::int64_t every = 1;
    int threads = 1;
    bool no_events = false;
    bool strict = false;
    std::optional<std::string> params;
    std::optional<std::int64_t> seed;
};

/// Queries in a row change nothing, so up to this many are timed together and shared among the threads.
constexpr std::size_t query_batch = 4096;

/// Steps a simulation as fast as it can, and prints what happens.
class OfflineRun {
public:
    OfflineRun(Simulation& sim, RulesRunner* rules, Control control, const SimulateOptions& options)
        : sim_(sim), rules_(rules), control_(std::move(control)), options_(options), workers_(options.threads) {}

    /// Fails if standard output cannot be written, or with --strict once the rules have had an error.
    Result<void> run() {
        const auto last = static_cast<Tick>(options_.ticks);
        const auto every = static_cast<Tick>(options_.every);
        for (Tick tick = 0; tick <= last; ++tick) {
            if (tick == last || (every > 0 && tick % every == 0)) transcript_.add_state(sim_);
            if (tick < last && rules_ != nullptr) run_rules();
            run_commands();
            if (tick < last) step();
            if (Result<void> printed = transcript_.print(); !printed) return printed;
            if (options_.strict && rules_failed_) {
                return transcript_.print(true).and_then([&]() -> Result<void> {
                    return fail("--strict: the rules failed at tick " + std::to_string(tick));
                });
            }
        }
        transcript_.add_summary(sim_, querying_);
        return transcript_.print(true);
    }

private:
    void run_rules() {
        rules_->begin_tick();
        std::vector<TickInput> inputs;
        rules_->apply_input(inputs, policy_, control_);
        rules_->input(inputs);
        rules_->end_tick();
        const Outbox outbox = rules_->take_outbox();
        for (const Outbox::LogEntry& line : outbox.log)
            std::cerr << "tick " << sim_.tick() << ": " << line.text << '\n';
        for (const Outbox::Message& sent : outbox.messages)
            json::write_message(transcript_.lines, sim_.tick(), sent.message);
        for (const ServerAction& action : outbox.actions) {
            if (const auto* finish = std::get_if<Finish>(&action)) add_finish(*finish);
        }
        rules_failed_ = outbox.errors > 0;
        for (const auto& [error, text] : sim_.input().log()) {
            std::cerr << "tick " << sim_.tick() << ": " << escape(text) << '\n';
            rules_failed_ = rules_failed_ || error;
        }
    }

    void add_finish(const Finish& finish) {
        transcript_.lines += R"({"type":"finish")";
        json::write_key(transcript_.lines, "tick", sim_.tick());
        transcript_.lines += R"(,"result":)" + finish.result + "}\n";
    }

    void run_commands() {
        for (auto due = sim_.take_due_commands(); !due.empty(); due = due.subspan(results_.size())) {
            const auto batch = due.first(std::min(due.size(), query_batch));
            const auto edit = std::ranges::find(batch, Answer::None,
                                                [](const ScheduledCommand& next) { return answer_to(next.command); });
            if (edit == batch.begin()) {
                results_.assign(1, sim_.apply(edit->command, PlayerId::Server));
            } else {
                run_queries({batch.begin(), edit});
            }
            for (std::size_t i = 0; i < results_.size(); ++i) {
                if (results_[i].ok() && due[i].id.json.empty()) continue;
                json::write_result(transcript_.lines, results_[i], due[i].id, answer_to(due[i].command), names_);
            }
        }
    }

    void run_queries(std::span<const ScheduledCommand> queries) {
        constexpr std::size_t grain = 64;
        results_.resize(queries.size());
        const auto start = std::chrono::steady_clock::now();
        workers_.for_ranges(queries.size(), grain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) results_[i] = sim_.query(queries[i].command);
        });
        querying_ += std::chrono::steady_clock::now() - start;
    }

    void step() {
        const StepReport report = transcript_.step(sim_, workers_);
        if (rules_ != nullptr) rules_->note(report.events);
        transcript_.add_report(sim_, report);
    }

    Simulation& sim_;
    RulesRunner* rules_;  ///< Null without rules.
    Control control_;     ///< For the rules' bots.
    const Policy policy_{};
    const SimulateOptions& options_;
    physics::Workers workers_;
    Transcript transcript_{!options_.no_events};
    std::vector<CommandResult> results_;
    json::Names names_ = names_in(sim_);
    Milliseconds querying_{0};
    bool rules_failed_ = false;  ///< In the last tick.
};

/// Whether any query could rewind to a past tick (lag compensation). If not, no history needs to be kept.
bool may_rewind(const Scene& scene) {
    return scene.script || std::ranges::any_of(scene.commands, [](const ScheduledCommand& scheduled) {
               const std::optional<double>* moment = moment_of(scheduled.command);
               return moment != nullptr && moment->has_value();
           });
}

int simulate(const SimulateOptions& options) {
    Result<Scene> scene = load_scene(locate_scene(options.scene), SimulationLimits{});
    if (!scene) return complain(exit_bad_input, scene.error().message);
    if (options.params) {
        if (const Check fault = inside("--params", check_params(*options.params)))
            return complain(exit_bad_input, fault->message());
        scene->params = *options.params;
    }
    if (options.seed) scene->seed = static_cast<std::uint64_t>(*options.seed);
    const SimulationLimits limits{.history_seconds = may_rewind(*scene) ? default_history_seconds : 0};
    const auto sim = Simulation::create(std::move(*scene), limits);
    if (!sim) return complain(exit_bad_input, escape(options.scene) + ": " + sim.error().message);
    // The other threads sleep while rules run, so the process's CPU time measures the rules alone.
    const auto clock = [] { return std::chrono::nanoseconds(std::clock() * (1'000'000'000 / CLOCKS_PER_SEC)); };
    const auto rules_runner =
        RulesRunner::create(**sim, {.world = std::string(default_world), .clock = clock, .limit_log = false});
    const Result<ControlRunner> control = ControlRunner::create(**sim);
    if (!rules_runner || !control) {
        return complain(options.strict ? exit_failed : exit_bad_input,
                        escape(options.scene) + ": " + (rules_runner ? control.error() : rules_runner.error()).message);
    }
    const Result<void> ran = OfflineRun(**sim, rules_runner->get(), control->function(), options).run();
    return ran ? exit_done : complain(exit_failed, ran.error().message);
}

}  // namespace

Subcommand add_simulate(CLI::App& app) {
    auto options = std::make_shared<SimulateOptions>();
    const auto tick_count = CLI::Range(std::int64_t{0}, std::int64_t{1'000'000'000'000}).description("");
    CLI::App* parser = app.add_subcommand("simulate", "Step a scene with no network, and print JSON Lines");
    parser->add_option("scene", options->scene, "The scene file, or a gallery scene's name")
        ->required()
        ->type_name("FILE");
    parser->add_option("--ticks", options->ticks, "How many steps to take")->required()->check(tick_count);
    parser->add_option("--every", options->every, "Print every this many states; 0 prints the last alone")
        ->check(tick_count)
        ->capture_default_str();
    parser->add_option("--threads", options->threads, "Threads that share a step; the result is the same")
        ->check(CLI::Range(1, 256))
        ->capture_default_str();
    parser->add_flag("--no-events", options->no_events, "Leave events unprinted");
    parser->add_flag("--strict", options->strict, "Stop with status 1 at the first error in the rules");
    parser->add_option("--params", options->params, "An object for rules.start, in place of the scene's")
        ->type_name("JSON");
    parser->add_option("--seed", options->seed, "For the rules' random numbers, in place of the scene's")
        ->check(CLI::Range(std::int64_t{0}, static_cast<std::int64_t>(max_seed)).description(""));
    return {parser, [options] { return simulate(*options); }};
}

}  // namespace tumble::server
