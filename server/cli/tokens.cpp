#include "protocol/admission/tokens.hpp"

#include <algorithm>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "protocol/message/text.hpp"
#include "protocol/session/roles.hpp"
#include "sdk/io/resolve.hpp"
#include "sdk/io/secret_files.hpp"
#include "server/cli/subcommand.hpp"

namespace tumble::server {
namespace {

struct TokenFlags {
    std::string key_file;
    std::vector<std::string> servers{"127.0.0.1:7777"};
    std::string role = "player";
    std::vector<std::string> claims;
    TokenRequest token;
};

int print_secret(const std::string& text) {
    std::cout << text << '\n' << std::flush;
    return std::cout ? exit_done : complain(exit_failed, "cannot write the output");
}

int print_token(TokenFlags flags) {
    const auto keys = load_keys(flags.key_file);
    if (!keys) return complain(exit_bad_input, "--key-file: " + keys.error().message);
    const auto servers = resolve_all(flags.servers, default_port);
    if (!servers) return complain(exit_bad_input, "--server: " + servers.error().message);
    flags.token.servers = *servers;
    flags.token.grant.role = static_cast<Role>(std::ranges::find(role_names, flags.role) - role_names.begin());
    for (const std::string& claim : flags.claims) {
        const std::size_t equals = claim.find('=');
        if (equals == claim.npos) return complain(exit_bad_input, "--claim: must be KEY=VALUE, not " + quote(claim));
        flags.token.grant.claims[claim.substr(0, equals)] = claim.substr(equals + 1);
    }
    const auto token = mint_token(flags.token, keys->front());
    return token ? print_secret(to_base64(*token)) : complain(exit_bad_input, token.error().message);
}

}  // namespace

Subcommand add_keygen(CLI::App& app) {
    return {app.add_subcommand("keygen", "Print a new private key, for --key-file"),
            [] { return print_secret(to_base64(netcode::random<netcode::Key>())); }};
}

Subcommand add_token(CLI::App& app) {
    auto flags = std::make_shared<TokenFlags>();
    TokenRequest& token = flags->token;
    CLI::App* parser = app.add_subcommand("token", "Print a connect token, which is good for one connection");
    parser->add_option("--key-file", flags->key_file, "Its first key is used")->required()->type_name("FILE");
    parser->add_option("--server", flags->servers, "A server's public address; several are tried in turn")
        ->type_name("HOST:PORT")
        ->capture_default_str();
    parser->add_option("--role", flags->role, "What its holder may do")
        ->check(CLI::IsMember(std::vector<std::string>(role_names.begin(), role_names.end())))
        ->type_name("")
        ->capture_default_str();
    parser->add_option("--name", token.grant.name, "The player's name");
    parser->add_option("--world", token.grant.worlds, "A world that it may join or create (default: any)")
        ->type_name("NAME");
    parser->add_option("--claim", flags->claims, "Something for the rules to know, such as team=red")
        ->type_name("KEY=VALUE");
    parser->add_option("--client-id", token.client_id, "A server takes one connection for each (default: random)")
        ->type_name("N");
    const auto add_seconds = [&](const char* flag, std::chrono::seconds& value, const char* help) {
        const auto set = [&value](std::int64_t seconds) { value = std::chrono::seconds(seconds); };
        parser->add_option_function<std::int64_t>(flag, set, help)
            ->type_name("SECONDS")
            ->default_str(std::to_string(value.count()));
    };
    add_seconds("--lifetime", token.lifetime, "How soon it must be used");
    add_seconds("--timeout", token.timeout, "How much silence ends a UDP connection");
    return {parser, [flags] { return print_token(*flags); }};
}

}  // namespace tumble::server
