#include <array>

#include <CLI/CLI.hpp>

#include "server/cli/subcommand.hpp"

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
    KeyFlag{"--scene", "scene", "FILE.json", "The world \"main\": a file, or a gallery scene's name (default: demo)"},
    KeyFlag{"--scenes", "scenes", "DIR", "A folder of scenes that the API, admins and rules may start"},
    KeyFlag{"--data-dir", "data_dir", "DIR",
            "Where worlds are checkpointed, recorded and restored from (default: nowhere)"},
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
    KeyFlag{"--log-format", "log.format", "FORMAT", "text or json (default: text)"},
    KeyFlag{"--drain-seconds", "drain_seconds", "S", "How long players may stay after SIGTERM (default: 0)"},
};

Result<Config> config_of(const CLI::App& parser) {
    const CLI::Option& file = *parser.get_option("--config");
    Result<Config> config = load_config(file ? file.as<std::string>() : "");
    if (!config) return config;
    for (const KeyFlag& flag : serve_flags) {
        const CLI::Option& option = *parser.get_option(flag.flag);
        if (!option) continue;
        const Result<void> set = set_config_key(*config, flag.key, option.as<std::string>());
        if (!set) return fail(std::string(flag.flag) + ": " + set.error().message);
    }
    if (parser.count("--open") > 0) config->server.open = true;
    if (parser.count("--watch") > 0) config->host.watch = true;
    return config;
}

}  // namespace

Subcommand add_serve(CLI::App& app) {
    CLI::App* parser = app.add_subcommand("serve", "Run the server");
    parser->add_option("--config")
        ->description("Settings, which TUMBLE_ variables and the other flags override")
        ->type_name("FILE.toml");
    for (const KeyFlag& flag : serve_flags)
        parser->add_option(flag.flag)->description(flag.help)->type_name(flag.value);
    parser->add_flag("--open")->description("Allow any address with no key: anyone who can reach it may play");
    parser->add_flag("--watch")->description("Reload a world when its scene, a level or a script is saved");
    return {parser, [parser] { return serve(config_of(*parser)); }};
}

}  // namespace tumble::server
