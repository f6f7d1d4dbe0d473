#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tumble::server {

/// Settings for the sockets and threads around a Host.
struct ServerSettings {
    std::string bind = "127.0.0.1";
    std::uint16_t port = 7777;  ///< For either port, 0 picks a free one.
    std::uint16_t http_port = 7780;
    std::uint32_t threads = 0;  ///< Worker threads. 0: one for each core but one, and at least one.
    bool open = false;          ///< Anyone who can reach the port may play.
    std::filesystem::path key_file;
    std::vector<std::string> public_addresses;  ///< As tokens name the server. Empty: the addresses that it listens on.
    std::filesystem::path tls_certificate;
    std::filesystem::path tls_key;
    std::vector<std::string> proxies;
    std::vector<std::string> origins;  ///< The origins of other web pages that may connect.
    std::vector<std::string> hosts;    ///< The names that browsers may know an open server by.
};

}  // namespace tumble::server
