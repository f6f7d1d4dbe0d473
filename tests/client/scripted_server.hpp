#pragma once

#include <map>
#include <vector>

#include "protocol/channel/bytes.hpp"
#include "protocol/channel/resumable_stream.hpp"
#include "protocol/session/codec.hpp"
#include "sdk/core/bare_client.hpp"

namespace tumble::test {

using namespace std::chrono_literals;

/// A real client on a TCP stream, in virtual time. The test writes every message of the server.
class ScriptedServer final : Sockets {
public:
    static constexpr netcode::Address address{netcode::Address::Family::V4, {127, 0, 0, 1}, default_port};

    explicit ScriptedServer(ClientOptions options = {}, ProtocolVersions client_versions = {})
        : client(over_tcp(std::move(options)), {address}, *this, now_, client_versions) {
        client.update(now_);
    }

    /// Gives the client these messages in one read of its newest socket.
    void send(const std::vector<Message>& messages) {
        std::vector<std::uint8_t> bytes;
        for (const Message& message : messages) {
            const std::vector<std::uint8_t> frame = channel::framed(encode(message));
            bytes.insert(bytes.end(), frame.begin(), frame.end());
        }
        client.receive(newest_socket(), bytes, now_);
    }

    void run(Duration duration) {
        for (const Time end = now_ + duration; now_ < end;) client.update(now_ += 5ms);
    }

    [[nodiscard]] SocketId newest_socket() const { return streams_.rbegin()->first; }
    [[nodiscard]] bool is_open(SocketId socket) const { return streams_.at(socket).open; }
    [[nodiscard]] std::size_t bytes_received(SocketId socket) const { return streams_.at(socket).bytes.size(); }

    /// The payloads of one type that the client has written to a socket, oldest first.
    template <class Type>
    [[nodiscard]] std::vector<Type> received(SocketId socket) const {
        std::vector<Type> payloads;
        for (ByteReader reader(streams_.at(socket).bytes); !reader.rest().empty();) {
            const Message message = decode(reader.take(reader.get<std::uint32_t>()), Sender::Client).value();
            if (const auto* payload = std::get_if<Type>(&message.payload)) payloads.push_back(*payload);
        }
        return payloads;
    }

private:
    struct Stream {
        std::vector<std::uint8_t> bytes;  ///< All that the client has written.
        bool open = true;
    };

    static ClientOptions over_tcp(ClientOptions options) {
        options.transport = Transport::Tcp;
        return options;
    }

    void open(SocketId socket, const netcode::Address& /*server*/) override { streams_[socket] = {}; }
    void close(SocketId socket) override { streams_.at(socket).open = false; }

    std::size_t write(SocketId socket, Bytes bytes) override {
        std::vector<std::uint8_t>& stream = streams_.at(socket).bytes;
        stream.insert(stream.end(), bytes.begin(), bytes.end());
        return bytes.size();
    }

    Time now_ = Time{} + 1h;
    std::map<SocketId, Stream> streams_;

public:
    BareClient client;  ///< Declared last, because its constructor opens a socket.
};

}  // namespace tumble::test
