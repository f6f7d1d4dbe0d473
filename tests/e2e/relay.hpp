#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace tumble::test {

/// A TCP proxy between two ports of the loopback address, which starts each connection with a header.
class Relay {
public:
    Relay(int server_port, std::string header) : server_(loopback(server_port)), header_(std::move(header)) {
        socklen_t size = sizeof own_;
        if (bind(listener_, generic(own_), size) != 0 || listen(listener_, 8) != 0 ||
            getsockname(listener_, generic(own_), &size) != 0) {
            throw std::runtime_error("the relay cannot listen");
        }
    }

    ~Relay() {
        cut();
        close(listener_);
    }

    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;

    [[nodiscard]] int port() const { return ntohs(own_.sin_port); }

    /// Passes on what is waiting.
    void pump() {
        if (const int client = accept(listener_, nullptr, nullptr); client >= 0) {
            const int server = socket(AF_INET, SOCK_STREAM, 0);
            pairs_.push_back({client, server});
            if (connect(server, generic(server_), sizeof server_) != 0) throw std::runtime_error("no server");
            send(server, header_.data(), header_.size(), MSG_NOSIGNAL);
        }
        for (const auto& [client, server] : pairs_) {
            copy(client, server);
            copy(server, client);
        }
    }

    /// Closes every connection, with whatever is in it.
    void cut() {
        for (const auto& [client, server] : pairs_) {
            close(client);
            close(server);
        }
        pairs_.clear();
    }

private:
    static sockaddr_in loopback(int port) {
        return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
    }

    static sockaddr* generic(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

    static void copy(int from, int to) {
        std::array<char, 16384> buffer;
        const ssize_t size = recv(from, buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (size > 0) send(to, buffer.data(), static_cast<std::size_t>(size), MSG_NOSIGNAL);
    }

    sockaddr_in own_ = loopback(0);
    sockaddr_in server_;
    std::string header_;
    int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    std::vector<std::array<int, 2>> pairs_;
};

}  // namespace tumble::test
