#include <algorithm>
#include <csignal>
#include <iostream>

#include <CLI/CLI.hpp>

#include "client-sample/console/frontend.hpp"
#include "sdk/cpp/network.hpp"
#include "sdk/io/program.hpp"
#include "sdk/io/secret_files.hpp"

namespace tumble::console {
namespace {

using namespace std::chrono_literals;

/// Input waits while this many requests are unanswered, so that a long script cannot overrun the server's queue.
constexpr std::size_t max_unanswered = 64;

volatile std::sig_atomic_t interrupted = 0;

struct Options {
    std::string address;
    std::string transport = "udp";
    std::string world{default_world};
    bool json = false;
    bool observe = false;
    bool pipeline = false;
    std::optional<double> seconds;
    std::string token;
    std::string token_file;
    std::string admin_secret;
    std::string identity;
    bool tls = false;
    std::string ca_file;
};

int complain(int status, std::string_view problem) { return complain_as("tumble-client", status, problem); }

bool is_blank_or_comment(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
    return line.empty() || line.starts_with('#') || line.starts_with("//");
}

/// One session with a server, from joining until the connection closes.
class Session {
public:
    Session(const Options& options, Client& client)
        : options_(options),
          client_(client),
          requests_(client),
          terminal_(!options.json),
          frontend_(options.json ? make_json_frontend(client, requests_, terminal_)
                                 : make_text_frontend(client, requests_, terminal_, options.observe)) {
        client.on.joined = [this](const WorldInfo& world) {
            if (!joined_at_) joined_at_ = std::chrono::steady_clock::now();
            requests_.note_joined();
            frontend_->show_joined(world);
        };
        client.on.snapshot = [this](Tick tick) {
            requests_.note_snapshot(tick);
            frontend_->show_snapshot(tick);
        };
        client.on.result = [this](RequestId request, const CommandResult& result) {
            requests_.note_result(request);
            if (joined_at_) return frontend_->show_result(request, result);
            failure_ = result.error;  // Only the first join can be answered this early.
        };
        client.join({.name = options.world, .observe = options.observe});
    }

    ~Session() { client_.on = {}; }

    Result<void> run(Network& network) {
        while (client_.state() != Client::State::Closed && !finished()) {
            network.run_for(5ms);
            requests_.update(std::bind_front(&Frontend::show_result, frontend_.get()));
            take_input();
        }
        // Ctrl-C may have stopped a server in the same terminal as well.
        if (interrupted == 0 && client_.state() == Client::State::Closed)
            return fail((options_.address.empty() ? "" : options_.address + ": ") + describe(client_.goodbye()));
        client_.close();
        while (client_.state() != Client::State::Closed) network.run_for(5ms);
        if (!std::cout) return fail("cannot write the output");
        return failure_.empty() ? Result<void>() : fail(failure_);
    }

private:
    void take_input() {
        for (std::size_t lines = 0; lines < max_unanswered; ++lines) {
            // A world that was deleted leaves an empty replica, and the user free to join another.
            const bool joining = !client_.joined() && (!joined_at_ || !client_.replica().world().name.empty());
            if (joining || client_.unanswered() >= max_unanswered) return;
            if (terminal_.piped() && (options_.pipeline ? requests_.waiting() : !requests_.settled())) return;
            const auto line = terminal_.read_line();
            if (!line) return;
            if (!*line || !is_blank_or_comment(**line)) frontend_->take_line(*line);
        }
    }

    [[nodiscard]] bool finished() const {
        if (interrupted != 0 || !failure_.empty() || !std::cout) return true;
        if (!joined_at_) return false;
        if (options_.seconds && !terminal_.quit_asked()) {
            return to_seconds(std::chrono::steady_clock::now() - *joined_at_) >= *options_.seconds;
        }
        return terminal_.ended() && client_.unanswered() == 0 && (terminal_.quit_asked() || requests_.settled());
    }

    const Options& options_;
    Client& client_;
    RequestTracker requests_;
    Terminal terminal_;
    std::unique_ptr<Frontend> frontend_;
    std::optional<Time> joined_at_;  ///< The time of the first join.
    std::string failure_;
};

Result<ClientOptions> client_options(const Options& options) {
    ClientOptions client{.transport = options.transport == "tcp" ? Transport::Tcp : Transport::Udp,
                         .name = "console",
                         .events_when_drawn = false,
                         .admin_secret = options.admin_secret,
                         .identity = options.identity,
                         .tls = options.tls,
                         .ca_file = options.ca_file};
    if (options.token.empty() && options.token_file.empty()) return client;
    const auto token = options.token_file.empty() ? parse_token(options.token) : load_token(options.token_file);
    if (!token) return fail("token: " + token.error().message);
    client.token = to_base64(*token);
    return client;
}

int run_console(Options options) {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
    std::signal(SIGPIPE, SIG_IGN);

    const Result<ClientOptions> settings = client_options(options);
    if (!settings) return complain(exit_bad_input, settings.error().message);
    if (options.address.empty() && settings->token.empty())
        options.address = "localhost:" + std::to_string(default_port);
    Network network;
    const auto client = network.connect(options.address, *settings);
    if (!client) return complain(exit_bad_input, client.error().message);
    const Result<void> outcome = Session(options, **client).run(network);
    return outcome ? exit_done : complain(exit_failed, outcome.error().message);
}

int parse_and_run(int argc, char** argv) {
    Options options;
    CLI::App app("A console for a Tumble server. Type \"help\" in it for its commands.", "tumble-client");
    app.add_option("address", options.address, "The server (default: the token's, or localhost:7777)")
        ->type_name("HOST:PORT");
    app.add_option("--transport", options.transport, "How to connect")
        ->check(CLI::IsMember({"udp", "tcp"}))
        ->capture_default_str();
    app.add_option("--world", options.world, "The world to join")->capture_default_str();
    app.add_flag("--json", options.json, "Read one JSON command a line, and print JSON Lines");
    app.add_flag("--observe", options.observe, "For admins: join without taking a player's place");
    app.add_flag("--pipeline", options.pipeline, "Send piped lines without waiting for the result of each");
    app.add_option("--token", options.token, "A connect token")->type_name("BASE64")->envname("TUMBLE_TOKEN");
    app.add_option("--token-file", options.token_file, "A file that holds one")->type_name("FILE");
    app.add_option("--admin-secret", options.admin_secret, "From an open server's ready line")
        ->envname("TUMBLE_ADMIN_SECRET");
    app.add_option("--identity", options.identity, "A secret by which an open server knows you after its restart");
    add_tls_flags(app, options.tls, options.ca_file);
    app.add_option("--seconds", options.seconds, "Stay this long, instead of until the input ends")
        ->check(CLI::Range(0.0, 1e9).description(""));
    if (const auto status = parse_arguments(app, argc, argv)) return *status;
    return run_console(options);
}

}  // namespace
}  // namespace tumble::console

int main(int argc, char** argv) {
    return tumble::guarded_main("tumble-client", tumble::console::parse_and_run, argc, argv);
}
