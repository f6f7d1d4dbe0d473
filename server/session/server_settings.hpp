#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tumble::server {

/// For the shell around a host.
struct ServerSettings {
    std::string bind = "127.0.0.1";
    std::uint16_t port = 7777;  ///< 0 picks a free one, here and below.
    std::uint16_t http_port = 7780;
    std::uint32_t threads = 0;  ///< That step worlds. 0: one for each core but one, and at least one.
    bool open = false;          ///< Anyone who can reach the port may play.
    std::filesystem::path key_file;
    std::vector<std::string> public_addresses;  ///< Those that tokens name. Empty: the ones that it listens on.
    std::filesystem::path tls_certificate;
    std::filesystem::path tls_key;
    std::vector<std::string> proxies;
    std::vector<std::string> origins;  ///< Of web pages elsewhere that may connect.
    std::vector<std::string> hosts;    ///< The names that browsers may know an open server by.
};

}  // namespace tumble::server
