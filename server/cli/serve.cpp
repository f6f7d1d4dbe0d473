#include "serve.hpp"

#include <csignal>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "subcommand.hpp"
#include "tumble/host/simulation.hpp"
#include "tumble/net/server.hpp"
#include "tumble/ops/config.hpp"
#include "tumble/ops/log.hpp"
#include "tumble/protocol/io/descriptors.hpp"
#include "tumble/protocol/session/messages.hpp"

namespace tumble::server {
namespace {

/// A flag that sets a config key, so that both are checked by the same rules.
struct KeyFlag {
    const char* flag;
    const char* key;
    const char* value;
    const char* help;
};

constexpr std::array serve_flags{
    KeyFlag{"--scene", "scene", "FILE.json", "The world \"main\" (default: a built-in demo)"},
    KeyFlag{"--bind", "bind", "ADDR", "The IP address to listen on (default: 127.0.0.1)"},
    KeyFlag{"--port", "port", "N", "For UDP and TCP; 0 picks a free one (default: 7777)"},
    KeyFlag{"--http-port", "http_port", "N", "For HTTP; 0 picks a free one (default: 7780)"},
    KeyFlag{"--threads", "threads", "N", "Threads that step worlds (default: one for each core but one)"},
    KeyFlag{"--snapshot-rate", "snapshot_rate", "HZ", "Snapshots a second to each client (default: 30)"},
    KeyFlag{"--key-file", "key_file", "FILE", "One or two private keys; clients then need a token (see keygen, token)"},
    KeyFlag{"--public-address", "public_address", "HOST:PORT,...", "What tokens name (default: where it listens)"},
    KeyFlag{"--tls-certificate", "tls.certificate", "FILE.pem", "For TLS on streams, with its chain"},
    KeyFlag{"--tls-key", "tls.key", "FILE.pem", "The certificate's private key"},
    KeyFlag{"--proxies", "proxies", "ADDR/BITS,...", "Proxies trusted to end TLS and to forward the client's address"},
    KeyFlag{"--log-level", "log.level", "LEVEL", "debug, info, warning or error (default: info)"},
};

Result<Config> config_of(const CLI::App& parser) {
    const CLI::Option& file = *parser.get_option("--config");
    Result<Config> config = file ? load_config(file.as<std::string>()) : Config{};
    if (!config) return config;
    for (const KeyFlag& flag : serve_flags) {
        const CLI::Option& option = *parser.get_option(flag.flag);
        if (!option) continue;
        const Result<void> set = set_config_key(*config, flag.key, option.as<std::string>());
        if (!set) return fail(std::string(flag.flag) + ": " + set.error().message);
    }
    if (parser.count("--open") > 0) config->server.open = true;
    return config;
}

int serve(const CLI::App& parser) {
    const Result<Config> config = config_of(parser);
    auto prepared = config.and_then(prepare_server);
    if (!prepared) return complain(exit_bad_input, prepared.error().message);

    raise_descriptor_limit();
    // A closed pipe for the log must not end the server.
    std::signal(SIGPIPE, SIG_IGN);
    Server server(config->host, config->server, prepared->security,
                  make_log(config->log_level, config->host.limits.log_lines_per_second));
    const Result<Server::Ports> ports = server.listen();
    if (!ports) return complain(exit_failed, ports.error().message);
    const Result<void> added = server.add_world(std::string(default_world), std::move(prepared->main_world));
    if (!added) return complain(exit_failed, added.error().message);

    std::cout << R"({"type":"ready","port":)" << ports->game << R"(,"http_port":)" << ports->http;
    // Standard output is for whoever started the server, and the log is not.
    if (const std::string secret = server.admin_secret(); !secret.empty()) {
        std::cout << R"(,"admin_secret":")" << secret << '"';
    }
    std::cout << "}\n" << std::flush;
    server.run();
    return exit_done;
}

}  // namespace

Result<Prepared> prepare_server(const Config& config) {
    const RoomLimits limits = room_limits(config.host.limits);
    const Result<Security> security = load_security(config.server);
    if (!security) return tl::unexpected(security.error());
    auto room = config.scene.empty() ? Room::create(demo_scene(), limits) : Room::load(config.scene, limits);
    if (!room) return tl::unexpected(room.error());
    return Prepared{*security, std::move(*room)};
}

Subcommand add_serve(CLI::App& app) {
    CLI::App* parser = app.add_subcommand("serve", "Run the server");
    parser->add_option("--config")->description("Settings, which the other flags override")->type_name("FILE.toml");
    for (const KeyFlag& flag : serve_flags)
        parser->add_option(flag.flag)->description(flag.help)->type_name(flag.value);
    parser->add_flag("--open")->description("Allow any address with no key: anyone who can reach it may play");
    return {parser, [parser] { return serve(*parser); }};
}

}  // namespace tumble::server
