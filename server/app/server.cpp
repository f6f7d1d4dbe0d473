#include "server/app/server.hpp"

#include <csignal>
#include <iostream>

#include "sdk/io/descriptors.hpp"
#include "sdk/io/resolve.hpp"
#include "server/app/configured.hpp"
#include "server/assets/scene_file.hpp"
#include "server/net/shell.hpp"
#include "server/ops/agones.hpp"
#include "server/ops/lifecycle.hpp"
#include "server/ops/public_addresses.hpp"
#include "server/ops/routes.hpp"
#include "server/storage/data_folder.hpp"

namespace tumble::server {
namespace {

/// How long a starting server waits for the names of its public addresses before it goes on without them.
constexpr Duration first_lookup_timeout = std::chrono::seconds(5);

/// What a config names, read and checked.
struct Prepared {
    Security security;
    OperatorAccess access;
    std::unique_ptr<Simulation> main_world;
    Scene scene;  ///< For the worlds that the API makes. Empty if that is off.
};

Result<Prepared> prepare(const Config& config) {
    const Result<Security> security = load_security(config.server);
    if (!security) return tl::unexpected(security.error());
    const Result<OperatorAccess> access = OperatorAccess::load(config.access);
    if (!access) return tl::unexpected(access.error());
    if (std::error_code missing; !config.host.scenes.empty() && !is_directory(config.host.scenes, missing)) {
        return fail("scenes: " + escape(config.host.scenes.string()) + " is not a folder");
    }
    const SimulationLimits limits = simulation_limits(config.host.limits);
    physics::Workers alone;
    auto sim = config.recording       ? config.recording->seek(config.recording_start, alone)
               : config.scene.empty() ? Simulation::create(demo_scene(), limits)
                                      : load_simulation(locate_scene(config.scene), limits);
    if (!sim) return tl::unexpected(sim.error());
    if (const Result<void> sound = check_script(**sim, config.host.limits.script); !sound)
        return tl::unexpected(sound.error());
    Result<Scene> scene;
    if (access->has_token()) scene = config.scene.empty() ? demo_scene() : load_scene(locate_scene(config.scene));
    if (!scene) return tl::unexpected(scene.error());
    return Prepared{*security, *access, std::move(*sim), std::move(*scene)};
}

HostSettings with_keys(HostSettings settings, const Security& security) {
    settings.admission.keys = security.keys;
    return settings;
}

/// Connects a Host to real sockets, storage and the operator's routes.
class WholeServer final : public Server {
public:
    WholeServer(Config config, Prepared prepared, LogSink log)
        : config_(std::move(config)),
          security_(prepared.security),
          main_world_(std::move(prepared.main_world)),
          shell_(Shell::make({config_.server, security_, config_.host.limits.message_bytes,
                              config_.host.limits.clients_per_address, std::move(log)})),
          host_(with_keys(config_.host, security_), *shell_),
          lifecycle_(config_.lifecycle, host_, log_, [this] { saved_ = save_worlds(); }),
          routes_({host_, lifecycle_, log_, std::move(prepared.access), std::move(prepared.scene)}) {}

    Result<Listening> start() override {
        const Result<Shell::Ports> ports = shell_->listen();
        if (!ports) return tl::unexpected(ports.error());
        if (const Result<void> opened = open_worlds(); !opened) return tl::unexpected(opened.error());

        netcode::Address bound = netcode::Address::parse(config_.server.bind).value_or(netcode::Address{});
        bound.port = ports->game;
        log_(LogLevel::Info,
             "listening on " + bound.text() + " (UDP and TCP), with HTTP on port " + std::to_string(ports->http));
        game_port_ = ports->game;
        find_public_addresses(security_.public_addresses);
        public_addresses_.await_lookups(first_lookup_timeout);
        public_addresses_.update(shell_->now());
        give_warnings();
        config_.agones.port != 0 ? start_agones() : lifecycle_.set_started();
        return Listening{ports->game, ports->http, host_.admin_secret()};
    }

    Result<void> run() override {
        shell_->run(host_, {.routes = std::bind_front(&Routes::answer, &routes_),
                            .on_signal = [this](int signal) { take_signal(signal); },
                            .go_on = [this] { return supervise(); }});
        return saved_;
    }

    void stop(std::string why) override {
        shell_->post([this, why = std::move(why)] { lifecycle_.drain(why, shell_->now()); });
    }

private:
    Result<void> open_worlds() {
        const std::string main(default_world);
        if (config_.recording) return host_.play(main, std::move(main_world_), config_.recording);
        if (config_.host.storage.folder.empty()) return host_.worlds().add(main, std::move(main_world_));

        Result<DataFolder::Opened> opened =
            DataFolder::open(config_.host.storage, simulation_limits(config_.host.limits));
        if (!opened) return tl::unexpected(opened.error());
        data_ = std::move(opened->folder);
        const auto is_main = [&](const RestoredWorld& world) { return world.notes.name == main; };
        const bool restores_main = std::ranges::any_of(opened->restored.worlds, is_main);
        const SceneOrigin given = main_world_->scene()->origin;
        if (restores_main) main_world_.reset();
        Result<void> started = host_.restore(*data_, std::move(opened->restored));
        if (started && !restores_main) started = host_.worlds().add(main, std::move(main_world_));
        if (!started) return started;
        if (restores_main && !config_.scene.empty()) log_unused_scene(given, *host_.worlds().find(main));
        data_->start_writing();
        // The first checkpoint and the first players' ids are on the disk before anyone comes.
        data_->flush();
        return {};
    }

    /// The line is a warning unless the restored world was made from the same files as the given scene has now.
    void log_unused_scene(const SceneOrigin& given, const World& restored) const {
        const SceneOrigin& stored = restored.scene()->origin;
        const bool same =
            given.digest == stored.digest && given.file.lexically_normal() == stored.file.lexically_normal();
        const std::filesystem::path checkpoints = config_.host.storage.folder / "worlds" / restored.name();
        log_(same ? LogLevel::Info : LogLevel::Warning,
             "world " + quote(restored.name()) + " comes from its checkpoint, and not from the scene " +
                 config_.scene.string() + "; to start it afresh from that scene, stop the server and delete " +
                 checkpoints.string());
    }

    /// Called once: ticks have stopped, and nobody has been disconnected yet.
    Result<void> save_worlds() {
        if (!data_) return {};
        const auto failures_so_far = [&] {
            data_->flush();
            host_.poll_archive();
            return host_.counters().checkpoint_failures;
        };
        const std::uint64_t failures = failures_so_far();
        Result<void> saved = host_.save();
        if (failures_so_far() == failures) return saved;
        return fail("a last checkpoint could not be written, so that world keeps the one before");
    }

    void find_public_addresses(const std::vector<std::string>& places) {
        public_addresses_.set(places, game_port_);
        lifecycle_.set_reachable(security_.keys.empty() || !public_addresses_.known().empty());
    }

    void admit_at(const std::vector<netcode::Address>& addresses) {
        host_.set_public_addresses(addresses);
        if (addresses.empty()) return;
        lifecycle_.set_reachable(true);
        std::string names;
        for (const netcode::Address& address : addresses) names += (names.empty() ? "" : " or ") + address.text();
        if (!security_.keys.empty()) log_(LogLevel::Info, "clients need a token that names " + names);
    }

    void give_warnings() {
        for (const std::string& warning : config_.warnings) log_(LogLevel::Warning, warning);
        if (security_.keys.empty()) {
            log_(LogLevel::Warning, "the server is open: it has no key, so anyone who can reach it may play");
        } else if (!security_.streams.tls && config_.server.proxies.empty()) {
            log_(LogLevel::Warning, "only UDP clients can connect: streams need a TLS certificate or a declared proxy");
        }
    }

    void start_agones() {
        const auto call = [this](LocalCall request) { shell_->call(std::move(request)); };
        const auto moved = [this](std::vector<std::string> places) {
            const std::vector<std::string>& configured = config_.server.public_addresses;
            places.insert(places.end(), configured.begin(), configured.end());
            find_public_addresses(places);
        };
        agones_.emplace(config_.agones, Agones::Context{host_, lifecycle_, log_, call, moved});
    }

    void take_signal(int signal) {
        if (signal == SIGINT) return lifecycle_.stop("it was interrupted (SIGINT)", shell_->now());
        lifecycle_.drain(signal == SIGHUP ? "it was told to end (SIGHUP)" : "it was told to end (SIGTERM)",
                         shell_->now());
    }

    /// Returns whether there is more to do.
    bool supervise() {
        lifecycle_.update(shell_->now());
        public_addresses_.update(shell_->now());
        if (agones_) agones_->update(shell_->now());
        return !lifecycle_.over() || (agones_ && !agones_->over());
    }

    Config config_;
    Security security_;
    std::unique_ptr<Simulation> main_world_;
    std::unique_ptr<DataFolder> data_;
    std::unique_ptr<Shell> shell_;
    LogSink log_ = [this](LogLevel level, std::string_view line) { shell_->log(level, line); };
    Host host_;
    Lifecycle lifecycle_;
    Routes routes_;
    std::uint16_t game_port_ = 0;
    PublicAddresses public_addresses_{start_system_lookup, log_, std::bind_front(&WholeServer::admit_at, this)};
    std::optional<Agones> agones_;
    Result<void> saved_;
};

Result<std::unique_ptr<Server>> make_server(Config config) {
    Result<Prepared> prepared = prepare(config);
    if (!prepared) return tl::unexpected(prepared.error());
    Result<LogSink> log = make_log(config.log, config.host.limits.log_lines_per_second);
    if (!log) return tl::unexpected(log.error());
    raise_descriptor_limit();
    // Neither a closed pipe for the log nor a limit on the size of files may end the server.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return std::make_unique<WholeServer>(std::move(config), std::move(*prepared), std::move(*log));
}

Result<Config> config_of(const Options& options) {
    Result<Config> config = load_config(options.config, options.keys);
    if (!config) return config;
    config->host.rules = options.rules;
    config->host.control = options.control;
    return config;
}

}  // namespace

Result<void> check_config(const Config& config) {
    if (const Result<Prepared> prepared = prepare(config); !prepared) return tl::unexpected(prepared.error());
    // A server waits for a name that cannot be found, so this is where a misspelt one is caught.
    const Result<std::vector<netcode::Address>> addresses = resolve_all(config.server.public_addresses, 0);
    return addresses ? Result<void>() : fail("public_address: " + addresses.error().message);
}

Result<std::unique_ptr<Server>> Server::create(const Options& options) {
    return config_of(options).and_then(make_server);
}

int serve(const Options& options) { return serve(config_of(options)); }

int serve(const Result<Config>& config) {
    const Result<std::unique_ptr<Server>> server = config.and_then(make_server);
    if (!server) return complain(exit_bad_input, server.error().message);
    const Result<Server::Listening> listening = (*server)->start();
    if (!listening) return complain(exit_failed, listening.error().message);

    std::cout << R"({"type":"ready","port":)" << listening->port << R"(,"http_port":)" << listening->http_port;
    // The secret goes to standard output, which only whoever started the server reads, and never to the log.
    if (!listening->admin_secret.empty()) std::cout << R"(,"admin_secret":")" << listening->admin_secret << '"';
    std::cout << "}\n" << std::flush;
    const Result<void> ran = (*server)->run();
    return ran ? exit_done : complain(exit_failed, ran.error().message);
}

}  // namespace tumble::server
