#include <cmath>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <limits>
#include <sstream>

#include <CLI/CLI.hpp>

#include "client-sample/bots/bot_script.hpp"
#include "client-sample/bots/swarm.hpp"
#include "sdk/io/descriptors.hpp"
#include "sdk/io/program.hpp"
#include "sdk/io/resolve.hpp"
#include "sdk/io/secret_files.hpp"

namespace tumble::bots {
namespace {

/// File descriptors needed besides the bots' sockets.
constexpr std::uint64_t spare_descriptors = 16;

constexpr std::uint32_t default_max_bots = 4000;

volatile std::sig_atomic_t interrupted = 0;

/// A second signal ends the program at once.
void interrupt(int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
}

int complain(int status, std::string_view problem) { return complain_as("tumble-bots", status, problem); }

/// Unlike CLI::Range, it refuses NaN.
CLI::Validator from_to(double least, double most) {
    return {[=](const std::string& text) {
                const double value = std::strtod(text.c_str(), nullptr);
                std::ostringstream problem;
                if (std::isnan(value) || value < least || value > most) {
                    problem << std::setprecision(10) << "must be from " << least << " to " << most;
                }
                return problem.str();
            },
            ""};
}

/// `names` are in the order of the enumerators.
template <class Enum>
CLI::Option* add_choice(CLI::App& app, const char* flag, Enum& value, const std::vector<std::string>& names,
                        const char* help) {
    const auto choose = [&value, names](const std::string& name) {
        value = static_cast<Enum>(std::ranges::find(names, name) - names.begin());
    };
    return app.add_option_function<std::string>(flag, choose, help)
        ->check(CLI::IsMember(names))
        ->type_name("")
        ->default_str(names[static_cast<std::size_t>(value)]);
}

void add_milliseconds(CLI::App& app, const char* flag, Duration& value, const char* help) {
    app.add_option_function<double>(
           flag, [&value](double ms) { value = from_seconds(ms / 1000); }, help)
        ->check(from_to(0, 10'000))
        ->type_name("MS");
}

/// The name of a game of the gallery is a behaviour too. It sets `script_file` to the script of that game's bots, and
/// the caller then replaces `options.behaviour`.
void add_behaviour_flags(CLI::App& app, Options& options, std::filesystem::path& script_file) {
    std::vector<std::string> names{"watch", "push", "spawn", "churn", "football", "walk"};
    const auto games = gallery_bot_scripts();
    for (const auto& [game, file] : games) names.push_back(game);
    CLI::Option* behaviour =
        add_choice(app, "--behaviour", options.behaviour, names,
                   "Only watch; push the world's bodies; spawn, push and despawn their own; that, and reconnect often; "
                   "play the football scene; steer whatever body they are given; or play that game of the gallery");
    behaviour->each([&script_file, games](const std::string& name) {
        if (games.contains(name)) script_file = games.at(name);
    });
    app.add_option("--script", script_file, "Play by this script, which returns function(body, memory)")
        ->type_name("FILE.lua")
        ->excludes(behaviour);
}

KeyValue read_key_value(const std::string& text) {
    const std::size_t sign = text.find('=');
    if (sign == 0 || sign >= text.size() - 1) throw CLI::ValidationError("--until", "must be KEY=VALUE");
    return {text.substr(0, sign), text.substr(sign + 1)};
}

void add_flags(CLI::App& app, Options& options, std::filesystem::path& script_file) {
    const auto add_number = [&](const char* flag, auto& value, double least, double most, const char* help) {
        app.add_option(flag, value, help)->check(from_to(least, most))->type_name("N")->capture_default_str();
    };
    app.add_option("address", options.address, "The server")->required()->type_name("HOST:PORT");
    add_number("--bots", options.bots, 1, 1e6, "How many bots");
    add_number("--seconds", options.seconds, 0, 1e9, "How long to measure, after the ramp-up");
    add_number("--patience", options.patience, 0, 1e6,
               "The most seconds to wait for the bots to join, and again for their last answers");
    add_choice(app, "--transport", options.transport, {"udp", "tcp"}, "How the bots connect");
    add_behaviour_flags(app, options, script_file);
    CLI::Option* until = app.add_option_function<std::string>(
        "--until", [&options](const std::string& text) { options.until = read_key_value(text); },
        "End once the world has this value, and fail if it does not within --seconds");
    until->type_name("KEY=VALUE");
    app.add_flag("--predict", options.world.predict, "Predict the driven body, and report its corrections");
    add_number("--predict-radius", options.predict_radius, 0, 1e6, "Also predict every body within this many metres");
    add_number("--seed", options.seed, 0, std::numeric_limits<std::uint32_t>::max(),
               "Seeds what the bots choose to do");
    app.add_option("--world", options.world.name, "The world to join")->type_name("NAME")->capture_default_str();
    add_number("--worlds", options.worlds, 1, 1e6, "Spread over this many worlds, and make those that are missing");
    add_number("--view", options.view, 0, 1e9, "Each bot roams with a view of this radius in metres; 0 sees all");
    add_number("--budget", options.world.budget, 0, 1e9, "Bytes a second for each bot; 0 asks for no cap");
    add_number("--check", options.checked, 0, 1e6, "At most this many bots decode and check their snapshots");
    app.add_flag_callback("--plain", [&options] { options.world.packed = false; }, "Ask for plain snapshots");
    app.add_flag_callback(
           "--find-limit", [&options] { options.find_limit = true; },
           "Add bots until ticks run late, up to --bots (then 4000 by default), and report the capacity")
        ->excludes(until);
    app.add_flag("--reconnect", options.reconnect, "Come back as the same players when the server restarts");
    add_number("--rate", options.rate, 0.001, 100, "Commands a second from each bot");
    add_number("--ramp", options.ramp, 0.001, 1e6, "Bots started a second");
    app.add_flag_callback("--no-events", [&options] { options.world.events = false; }, "Ask for no events");
    add_milliseconds(app, "--latency", options.link.round_trip, "Simulated round trip");
    add_milliseconds(app, "--jitter", options.link.jitter, "Up to this much more delay, each way");
    add_number("--loss", options.link.loss, 0, 1, "The fraction of datagrams lost, each way");
}

/// Lets the bots mint their own tokens, as a back end would.
Result<void> take_key(Options& options, const std::string& key_file, const std::string& public_address) {
    if (key_file.empty()) return {};
    const auto keys = load_keys(key_file);
    if (!keys) return fail("--key-file: " + keys.error().message);
    options.key = keys->front();
    return resolve(public_address.empty() ? options.address : public_address, default_port)
        .map([&](const ResolvedHost& host) { options.token.servers = host.addresses; });
}

int run_program(int argc, char** argv) {
    CLI::App app("Loads a Tumble server with bots, and reports what they got. Exits with 1 if anything was lost.",
                 "tumble-bots");
    Options options;
    std::filesystem::path script_file;
    add_flags(app, options, script_file);
    const CLI::Option* page =
        app.add_option("--report")->description("Write the run as charts")->type_name("FILE.html");
    std::string key_file;
    std::string public_address;
    app.add_option("--key-file", key_file, "The server's key, to mint each bot a token")->type_name("FILE");
    app.add_option("--public-address", public_address, "What the tokens name (default: the address)")
        ->type_name("HOST:PORT");
    add_tls_flags(app, options.tls, options.ca_file);
    const CLI::Option* json = app.add_flag("--json")->description("Report as one JSON object");
    if (const auto status = parse_arguments(app, argc, argv)) return *status;
    if (options.find_limit && app.count("--bots") == 0) options.bots = default_max_bots;
    if (!script_file.empty() || app.count("--script") > 0) {
        Result<server::Script> script = read_bot_script(script_file);
        if (!script) return complain(exit_bad_input, "--script: " + script.error().message);
        options.script = std::move(*script);
        options.behaviour = Behaviour::Script;
        options.world.predict = true;
    }
    // Football and prediction use the positions in the replica, so every bot must decode snapshots.
    if (options.behaviour == Behaviour::Football || options.world.predict) options.checked = options.bots;
    if (options.world.budget != 0 && options.world.budget < min_budget) {
        return complain(exit_bad_input, "--budget: must be 0, or at least " + std::to_string(min_budget));
    }
    std::ofstream page_file;
    if (*page) page_file.open(page->as<std::string>());
    if (!page_file) return complain(exit_bad_input, "--report: cannot write " + quote(page->as<std::string>()));
    if (const Result<void> taken = take_key(options, key_file, public_address); !taken) {
        return complain(exit_bad_input, taken.error().message);
    }
    if (const std::uint64_t limit = raise_descriptor_limit(); limit < options.bots + spare_descriptors) {
        return complain(exit_bad_input, "--bots: each needs a socket, and this process may open only " +
                                            std::to_string(limit) + " files (see ulimit -Hn)");
    }

    std::signal(SIGINT, interrupt);
    std::signal(SIGTERM, interrupt);
    const Result<Report> report = run_swarm(options, interrupted);
    if (!report) return complain(exit_bad_input, report.error().message);
    for (const auto& [problem, count] : report->problems) {
        complain(exit_failed, std::to_string(count) + (count == 1 ? " bot: " : " bots: ") + problem);
    }
    for (const std::string& note : report->notes) complain(exit_done, note);
    std::cout << (*json ? report->json() : report->table());
    if (*page && !(page_file << report->html() << std::flush))
        return complain(exit_failed, "--report: the write failed");
    if (report->capacity == options.bots) complain(exit_done, "no tick ran late: the limit is above --bots");
    return report->clean() ? exit_done : exit_failed;
}

}  // namespace
}  // namespace tumble::bots

int main(int argc, char** argv) { return tumble::guarded_main("tumble-bots", tumble::bots::run_program, argc, argv); }
