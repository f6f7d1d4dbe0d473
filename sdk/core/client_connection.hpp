#pragma once

#include <deque>

#include "protocol/channel/connection.hpp"
#include "protocol/channel/resumable_stream.hpp"
#include "sdk/core/route.hpp"

namespace tumble {

/// Carries a client's messages for as long as its player lasts. It says hello, finds a server that answers, and moves
/// to a new socket when the old one fails. docs/protocol.md gives the rules.
class ClientConnection {
public:
    /// `handler` gets the server's messages, and passes Welcome, ResumeToken and Received back to take().
    ClientConnection(const ClientOptions& options, std::vector<netcode::Address> servers, Sockets& sockets,
                     ClientCounters& counters, channel::Connection::Handler handler, Time now,
                     ProtocolVersions versions);

    void send(const Message& message);
    /// Sends a message now or drops it, and on UDP unreliably. Returns whether it was sent.
    bool send_latest(const Message& message);

    /// Ends the connection if the server chose a protocol version that this client does not speak.
    void take(const Welcome& welcome);
    void take(const ResumeToken& token);
    void take(const Received& received) { stream_.confirm(received.bytes); }

    /// Tells the server how much of its stream it may forget. Call it with each ping.
    void report_received();

    void receive(SocketId socket, Bytes bytes, Time now);
    void socket_closed(SocketId socket, const std::string& why);
    void update(Duration round_trip, Time now);
    void flush();

    /// Says goodbye. The connection ends once the server has closed, or after the timeout.
    void close();

    /// Ends the connection at once, unless it has already ended. The handler may call this.
    void end(Goodbye why);

    /// Why the connection ended. Empty while it lasts.
    [[nodiscard]] const std::optional<Goodbye>& ending() const { return ending_; }

    /// Whether it is trying to get a lost link back.
    [[nodiscard]] bool resuming() const { return resuming_; }

    /// The protocol version that the server chose, which also holds after a resume. Empty until its Welcome.
    [[nodiscard]] std::optional<std::uint32_t> agreed_version() const { return agreed_version_; }

private:
    /// One attempt to resume on a new socket.
    struct Attempt {
        std::unique_ptr<Route> route;
        Time deadline;
        std::uint64_t received = 0;        ///< The count of stream bytes that its Hello reports.
        Fifo<std::uint8_t> hello;          ///< The bytes of its Hello that are still to be written.
        std::vector<std::uint8_t> answer;  ///< The bytes of the server's answer so far.
    };

    [[nodiscard]] bool stream() const { return options_.transport != Transport::Udp; }
    [[nodiscard]] const netcode::Address& server() const { return servers_[server_index_]; }
    [[nodiscard]] Duration silence_limit() const;
    std::unique_ptr<Route> open_route();
    void connect();
    void fail(Goodbye why);
    void reject_server(Goodbye why);
    void time_out();
    void read(Bytes bytes);

    // In resume.cpp.
    void update_resume(Duration round_trip);
    void start_attempt(Duration round_trip);
    void receive_attempt(Bytes bytes);
    void read_answer();
    void abandon_attempt(const std::optional<Goodbye>& refusal = {});
    void adopt_attempt();

    const ClientOptions& options_;
    std::optional<netcode::ConnectToken> token_;
    std::vector<netcode::Address> servers_;
    std::size_t server_index_ = 0;
    Sockets& sockets_;
    ClientCounters& counters_;
    channel::Connection::Handler handler_;
    const ProtocolVersions versions_;
    std::optional<std::uint32_t> agreed_version_;
    const Time started_;
    Time now_;
    channel::StallDetector stalls_;
    channel::Silence silence_;
    std::optional<channel::Silence> closing_;
    std::optional<Goodbye> ending_;

    SocketId next_socket_ = 0;
    std::unique_ptr<Route> route_;  ///< Null while the link is lost.
    channel::ResumableStream stream_;
    std::unique_ptr<channel::Connection> connection_;
    bool answered_ = false;              ///< A server has answered, so no other will be tried.
    std::uint64_t duplicate_bytes_ = 0;  ///< Bytes of a resumed stream that came over the old socket too.

    Duration grace_{};  ///< How long the server keeps the player after losing the link. Zero: no resuming.
    std::deque<netcode::ConnectToken> resume_tokens_;
    std::optional<Attempt> attempt_;
    bool resuming_ = false;
    int spent_tokens_ = 0;  ///< Resume tokens used up since the link last worked.
    Time next_attempt_;
    std::string loss_reason_;
};

}  // namespace tumble
