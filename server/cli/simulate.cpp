#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <system_error>

#include <CLI/CLI.hpp>

#include "subcommand.hpp"
#include "tumble/protocol/json/lines.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {
namespace {

struct SimulateOptions {
    std::string scene;
    // Signed, so that a negative argument is refused and does not wrap.
    std::int64_t ticks = 0;
    std::int64_t every = 1;
    int threads = 1;
    bool no_events = false;
};

/// Steps a room as fast as it can, and prints what happens.
class Simulation {
public:
    Simulation(Room& room, const SimulateOptions& options)
        : room_(room), options_(options), workers_(options.threads) {}

    /// False if standard output fails.
    bool run() {
        const auto last = static_cast<Tick>(options_.ticks);
        const auto every = static_cast<Tick>(options_.every);
        for (Tick tick = 0; tick <= last; ++tick) {
            if (tick == last || (every > 0 && tick % every == 0)) print_state();
            run_commands();
            if (tick < last) step();
            if (!flush()) return false;
        }
        const double step_ms = last > 0 ? stepping_.count() / static_cast<double>(last) : 0;
        json::write_summary(lines_, {.ticks = last, .hash = room_.hash(), .step_ms = step_ms});
        return flush() && std::fflush(stdout) == 0;
    }

private:
    void print_state() {
        json::begin_state(lines_, room_.tick(), room_.hash());
        for (const BodyId body : room_.bodies()) {
            const BodyInfo& info = room_.info(body);
            if (info.motion != Motion::Static) json::add_body(lines_, info.name, room_.state(body));
        }
        json::end_state(lines_);
    }

    void run_commands() {
        for (const ScheduledCommand& due : room_.take_due_commands()) {
            const CommandResult result = room_.apply(due.command, PlayerId::Server);
            if (!result.ok() || !due.id.json.empty()) json::write_result(lines_, result, due.id, name(result.body));
        }
    }

    void step() {
        const auto start = std::chrono::steady_clock::now();
        const StepReport report = room_.step(workers_);
        stepping_ += std::chrono::steady_clock::now() - start;
        if (options_.no_events) return;
        for (const Event& event : report.events) json::write_event(lines_, event, name(event.a), name(event.b));
    }

    [[nodiscard]] std::string_view name(BodyId body) const {
        return body == BodyId::None ? std::string_view() : room_.info(body).name;
    }

    bool flush() {
        const bool whole = std::fwrite(lines_.data(), 1, lines_.size(), stdout) == lines_.size();
        lines_.clear();
        return whole;
    }

    Room& room_;
    const SimulateOptions& options_;
    physics::Workers workers_;
    std::string lines_;
    std::chrono::duration<double, std::milli> stepping_{0};
};

int simulate(const SimulateOptions& options) {
    const auto room = Room::load(options.scene);
    if (!room) return complain(exit_bad_input, room.error().message);
    if (Simulation(**room, options).run()) return exit_done;
    return complain(exit_failed, "cannot write the output: " + std::generic_category().message(errno));
}

}  // namespace

Subcommand add_simulate(CLI::App& app) {
    auto options = std::make_shared<SimulateOptions>();
    const auto tick_count = CLI::Range(std::int64_t{0}, std::int64_t{1'000'000'000'000}).description("");
    CLI::App* parser = app.add_subcommand("simulate", "Step a scene with no network, and print JSON Lines");
    parser->add_option("scene", options->scene, "The scene file")->required()->type_name("FILE");
    parser->add_option("--ticks", options->ticks, "How many steps to take")->required()->check(tick_count);
    parser->add_option("--every", options->every, "Print every this many states; 0 prints the last alone")
        ->check(tick_count)
        ->capture_default_str();
    parser->add_option("--threads", options->threads, "Threads that share a step; the result is the same")
        ->check(CLI::Range(1, 256))
        ->capture_default_str();
    parser->add_flag("--no-events", options->no_events, "Leave events unprinted");
    return {parser, [options] { return simulate(*options); }};
}

}  // namespace tumble::server
