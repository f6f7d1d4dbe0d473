#include <iostream>

#include <CLI/CLI.hpp>

#include "protocol/message/text.hpp"
#include "server/cli/progress.hpp"
#include "server/cli/subcommand.hpp"
#include "server/cli/transcript.hpp"
#include "server/physics/saved_world.hpp"
#include "server/physics/simd.hpp"
#include "server/storage/recording_playback.hpp"

namespace tumble::server {
namespace {

struct ReplayOptions {
    std::string file;
    std::string scene_folder;
    // Signed, so that a negative argument is refused and does not wrap.
    std::optional<std::int64_t> from, to;
    std::int64_t every = 1;
    int threads = 1;
    int simd_width = 0;
    bool json = false;
    bool no_events = false;
    bool serve = false;
    std::string bind = ServerSettings{}.bind;
    std::uint16_t port = ServerSettings{}.port;
    std::uint16_t http_port = ServerSettings{}.http_port;
    bool open = false;
};

std::string span_text(Tick first, Tick last) { return std::to_string(first) + " to " + std::to_string(last); }

std::string difference_text(const RecordingPlayback::Difference& difference) {
    std::string text = "tick " + std::to_string(difference.tick) + " is the first that differs: " + difference.what;
    if (difference.tick - difference.last_same > 1) {
        text += " (the last hash before it is of tick " + std::to_string(difference.last_same) + ')';
    }
    return text;
}

/// Steps through a recording as fast as it can, and reports whether it matched the recorded hashes.
class Replay {
public:
    Replay(RecordingPlayback& playback, const ReplayOptions& options)
        : playback_(playback), options_(options), name_(escape(options.file)), workers_(options.threads) {}

    int run(Tick from, Tick to) {
        if (const Result<void> played = play(from, to); !played) return complain(status_, played.error().message);
        const std::optional<RecordingPlayback::Difference>& difference = playback_.difference();
        if (difference && difference->damage) return complain(exit_bad_input, name_ + ' ' + difference->what);
        if (difference) return complain(exit_failed, difference_text(*difference));

        (options_.json ? std::cerr : std::cout) << summary(from, to) << '\n';
        const auto& [cause, message] = playback_.ending();
        if (cause == ReadStop::Cause::End || to < playback_.last_tick()) return exit_done;
        return complain(cause == ReadStop::Cause::CutShort ? exit_done : exit_bad_input,
                        name_ + ' ' + message + ", so tick " + std::to_string(to) + " is its last whole one");
    }

private:
    Result<void> play(Tick from, Tick to) {
        ProgressBar progress(from, to);
        Result<void> result = seek(from);
        while (result) {
            playback_.verify(*sim_);
            const Tick tick = sim_->tick(), every = static_cast<Tick>(options_.every);
            const bool last = tick >= to || playback_.difference();
            if (options_.json && (last || (every > 0 && (tick - from) % every == 0))) transcript_.add_state(*sim_);
            if (last) return finish();
            result = step().and_then([&] { return print(); });
            progress.show(tick);
        }
        return result;
    }

    Result<void> seek(Tick tick) {
        Result<std::unique_ptr<Simulation>> sim = playback_.seek(tick, workers_);
        if (!sim) return fail(name_ + ' ' + sim.error().message);
        sim_ = std::move(*sim);
        return {};
    }

    Result<void> step() {
        playback_.prepare_step(*sim_);
        const StepReport report = transcript_.step(*sim_, workers_);
        if (options_.json) transcript_.add_report(*sim_, report);
        return playback_.jumps_at(sim_->tick()) ? seek(sim_->tick()) : Result<void>{};
    }

    Result<void> finish() {
        if (options_.json) transcript_.add_summary(*sim_);
        return print(true);
    }

    Result<void> print(bool flush = false) {
        Result<void> printed = transcript_.print(flush);
        if (!printed) status_ = exit_failed;
        return printed;
    }

    [[nodiscard]] std::string summary(Tick from, Tick to) const {
        const std::string what = "ticks " + span_text(from, to) + " of world " + quote(playback_.world());
        if (!playback_.exact()) return "played " + what + " from its keyframes, unverified";
        return "verified " + what + ": " + std::to_string(playback_.hashes_compared()) + " hashes match (threads " +
               std::to_string(options_.threads) + ", SIMD width " + std::to_string(physics::simd_width()) + ')';
    }

    RecordingPlayback& playback_;
    const ReplayOptions& options_;
    std::string name_;
    physics::Workers workers_;
    std::unique_ptr<Simulation> sim_;
    Transcript transcript_{!options_.no_events};
    int status_ = exit_bad_input;  ///< The exit status if play() fails.
};

int serve_recording(const std::shared_ptr<RecordingPlayback>& playback, const ReplayOptions& options, Tick from) {
    Config config{.recording = playback, .recording_start = from};
    config.server.bind = options.bind;
    config.server.port = options.port;
    config.server.http_port = options.http_port;
    config.server.open = options.open;
    config.server.threads = static_cast<std::uint32_t>(options.threads);
    config.host.policy.create = Rank::Admin;
    if (const ReadStop& ending = playback->ending(); ending.cause != ReadStop::Cause::End) {
        config.warnings.push_back("the recording " + ending.message);
    }
    const int status = serve(config);
    const std::optional<RecordingPlayback::Difference>& difference = playback->difference();
    return difference ? complain(exit_failed, difference_text(*difference)) : status;
}

int replay(const ReplayOptions& options) {
    if (options.simd_width > 0) physics::limit_simd_width(static_cast<std::size_t>(options.simd_width));
    Result<std::unique_ptr<RecordingPlayback>> opened = RecordingPlayback::open(options.file, options.scene_folder);
    if (!opened) return complain(exit_bad_input, escape(options.file) + ' ' + opened.error().message);
    const std::shared_ptr<RecordingPlayback> playback = std::move(*opened);

    const Tick first = playback->first_tick(), last = playback->last_tick();
    const Tick from = options.from ? static_cast<Tick>(*options.from) : first;
    const Tick to = options.to ? static_cast<Tick>(*options.to) : last;
    if (from < first || from > last) return complain(exit_bad_input, "--from: must be from " + span_text(first, last));
    if (to < from || to > last) return complain(exit_bad_input, "--to: must be from " + span_text(from, last));
    if (!playback->exact()) {
        complain(exit_done, escape(options.file) + " is from engine version " + std::to_string(playback->engine()) +
                                ", and this is version " + std::to_string(physics::engine_version) +
                                ": it is exact only at its keyframes");
    }
    return options.serve ? serve_recording(playback, options, from) : Replay(*playback, options).run(from, to);
}

}  // namespace

Subcommand add_replay(CLI::App& app) {
    auto options = std::make_shared<ReplayOptions>();
    const auto tick = CLI::Range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()).description("");
    CLI::App* parser = app.add_subcommand("replay", "Simulate a recording again, and verify, print or serve it");
    parser->add_option("recording", options->file, "From DIR/recordings of a server's --data-dir")
        ->required()
        ->type_name("FILE");
    parser->add_option("--from", options->from, "Seek to this tick first")->check(tick)->type_name("TICK");
    CLI::Option* to = parser->add_option("--to", options->to, "Stop at this tick")->check(tick)->type_name("TICK");
    parser->add_option("--threads", options->threads, "Threads that share a step; the result is the same")
        ->check(CLI::Range(1, 256))
        ->capture_default_str();
    parser->add_option("--simd-width", options->simd_width, "The most floats to solve at once; the result is the same")
        ->check(CLI::IsMember({4, 8, 16}));

    CLI::Option* json = parser->add_flag("--json", options->json, "Print JSON Lines, as simulate does");
    parser->add_option("--every", options->every, "Print every this many states; 0 prints the last alone")
        ->check(tick)
        ->capture_default_str()
        ->needs(json);
    parser->add_flag("--no-events", options->no_events, "Leave events unprinted")->needs(json);

    CLI::Option* served =
        parser->add_flag("--serve", options->serve, "Serve it to the viewer, paused")->excludes(json)->excludes(to);
    parser->add_option("--files", options->scene_folder, "The scene's folder, to serve its levels and models from")
        ->check(CLI::ExistingDirectory.description(""))
        ->type_name("DIR")
        ->needs(served);
    parser->add_option("--bind", options->bind, "The IP address to listen on")->capture_default_str()->needs(served);
    parser->add_option("--port", options->port, "For UDP and TCP")->capture_default_str()->needs(served);
    parser->add_option("--http-port", options->http_port, "For the viewer")->capture_default_str()->needs(served);
    parser->add_flag("--open", options->open, "Allow any address: anyone who can reach it may watch")->needs(served);
    return {parser, [options] { return replay(*options); }};
}

}  // namespace tumble::server
