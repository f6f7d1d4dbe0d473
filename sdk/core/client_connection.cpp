#include "sdk/core/client_connection.hpp"

#include "protocol/admission/tokens.hpp"
#include "protocol/session/codec.hpp"

namespace tumble {
namespace {

constexpr channel::Settings client_channel{.max_message_size = std::size_t{64} << 20, .bytes_per_second = 1e6};

/// Gives input its share of the budget, so that a large upload cannot hold it up.
constexpr Duration input_interval = std::chrono::milliseconds(16);

/// How much of a stream is kept for replay after a resume. It is more than the socket buffers of both ends hold.
constexpr std::size_t max_unconfirmed_bytes = std::size_t{64} << 20;

constexpr std::size_t max_resume_tokens = 16;
constexpr double max_grace_seconds = 3600;

std::string versions_text(ProtocolVersions versions) {
    const std::string newest = std::to_string(versions.newest);
    return versions.oldest == versions.newest ? newest : std::to_string(versions.oldest) + " to " + newest;
}

}  // namespace

ClientConnection::ClientConnection(const ClientOptions& options, std::vector<netcode::Address> servers,
                                   Sockets& sockets, ClientCounters& counters, channel::Connection::Handler handler,
                                   Time now, ProtocolVersions versions)
    : options_(options),
      servers_(std::move(servers)),
      sockets_(sockets),
      counters_(counters),
      handler_(std::move(handler)),
      versions_(versions),
      started_(now),
      now_(now),
      silence_(now),
      stream_(options.transport),
      connection_(channel::make_connection(options.transport, stream_, client_channel)) {
    Hello hello{.version = versions.newest,
                .name = options.name,
                .admin_secret = options.admin_secret,
                .resumable = options.resume,
                .identity = options.identity};
    if (!options.token.empty()) token_ = parse_token(options.token).value();
    if (stream() && token_) hello.token = token_->write();
    stream_.keep(max_unconfirmed_bytes);
    connection_->set_budget(client_channel.bytes_per_second, input_interval);
    send({.payload = std::move(hello)});
    connect();
}

void ClientConnection::send(const Message& message) {
    if (!closing_ && !ending_) connection_->send(encode(message));
}

bool ClientConnection::send_latest(const Message& message) {
    if (closing_ || ending_ || !route_ || connection_->begin_edition(now_).total == 0) return false;
    connection_->send_latest(encode(message), now_);
    return true;
}

void ClientConnection::take(const Welcome& welcome) {
    const std::string chosen = "welcome.version: the server chose " + std::to_string(welcome.version);
    if (agreed_version_ && welcome.version != *agreed_version_) {
        return reject_server({CloseReason::ProtocolError, chosen + " after " + std::to_string(*agreed_version_)});
    }
    if (!versions_.contains(welcome.version)) {
        return reject_server(
            {CloseReason::UnsupportedVersion, chosen + ", and this client speaks " + versions_text(versions_)});
    }
    agreed_version_ = welcome.version;
    grace_ = from_seconds(std::clamp(welcome.grace, 0.0, max_grace_seconds));
    if (grace_ == Duration{}) stream_.keep(0);
}

/// Ends the connection and tells the server, which would otherwise keep the player for a resume.
void ClientConnection::reject_server(Goodbye why) {
    // On UDP, end() sends netcode's disconnect packets instead.
    if (stream()) {
        send({.payload = why});
        flush();
    }
    end(std::move(why));
}

void ClientConnection::take(const ResumeToken& token) {
    Result<netcode::ConnectToken> read = netcode::ConnectToken::read(token.token);
    if (read && resume_tokens_.size() < max_resume_tokens) resume_tokens_.push_back(std::move(*read));
}

void ClientConnection::report_received() {
    // Not during a resume attempt: the server must keep every byte after the count in that attempt's Hello.
    if (stream() && grace_ > Duration{} && !attempt_) send({.payload = Received{stream_.received}});
}

std::unique_ptr<Route> ClientConnection::open_route() {
    return std::make_unique<Route>(sockets_, next_socket_++, server(), counters_);
}

void ClientConnection::connect() {
    route_ = open_route();
    silence_.reset(now_);
    if (stream()) {
        stream_.replay(*route_, 0);
    } else {
        route_->start_netcode(token_ ? *token_ : netcode::mint_open(server(), options_.timeout), server_index_, now_);
        stream_.attach(route_.get());
    }
}

void ClientConnection::receive(SocketId socket, Bytes bytes, Time now) {
    if (ending_) return;
    now_ = now;
    counters_.bytes_received += bytes.size();
    if (attempt_ && socket == attempt_->route->id()) {
        receive_attempt(bytes);
    } else if (route_ && socket == route_->id()) {
        netcode::PacketBuffer buffer;
        if (const std::optional<Bytes> payload = route_->receive(buffer, bytes, now)) read(*payload);
    }
}

void ClientConnection::read(Bytes bytes) {
    answered_ = true;
    silence_.reset(now_);
    const std::size_t skipped = std::min<std::uint64_t>(duplicate_bytes_, bytes.size());
    duplicate_bytes_ -= skipped;
    bytes = bytes.subspan(skipped);
    if (bytes.empty()) return;
    stream_.received += bytes.size();
    const Result<void> taken = connection_->receive(bytes, now_, handler_);
    if (!taken) end({CloseReason::ProtocolError, taken.error().message});
}

void ClientConnection::socket_closed(SocketId socket, const std::string& why) {
    if (ending_) return;
    if (attempt_ && socket == attempt_->route->id()) return abandon_attempt();
    if (!route_ || socket != route_->id()) return;
    // The server answers a goodbye by closing the socket. During a resume attempt, a close may only mean that it has
    // switched to the new socket.
    if (closing_ && answered_ && !attempt_) return end({});
    if (resume_tokens_.empty()) return fail({CloseReason::ConnectionLost, why});
    loss_reason_ = why;
    stream_.attach(nullptr);
    route_.reset();
}

void ClientConnection::update(Duration round_trip, Time now) {
    if (ending_) return;
    now_ = now;
    const Duration stall = stalls_.check(now);
    if (route_) route_->update(now);
    if (silence_.exceeds(silence_limit(), now, stall) ||
        (closing_ && closing_->exceeds(options_.timeout, now, stall))) {
        time_out();
    } else if (grace_ > Duration{}) {
        update_resume(round_trip);
    }
}

Duration ClientConnection::silence_limit() const {
    if (!resume_tokens_.empty()) return std::max(options_.timeout, grace_);
    const std::chrono::seconds token_timeout(token_ && !stream() ? token_->terms.timeout_seconds : -1);
    return token_timeout.count() > 0 ? std::min<Duration>(options_.timeout, token_timeout) : options_.timeout;
}

void ClientConnection::time_out() {
    if (!route_) return end({CloseReason::ConnectionLost, loss_reason_});
    std::string detail = "no answer from " + sockets_.server_name(server());
    if (!answered_ && !stream()) {
        detail += token_ ? ", which ignores a token that is expired, used, or for another key or address"
                         : ", which may need a token";
    }
    fail({CloseReason::TimedOut, std::move(detail)});
}

/// Tries the next server if none has answered yet, and otherwise ends the connection.
void ClientConnection::fail(Goodbye why) {
    if (answered_ || server_index_ + 1 == servers_.size() || (stream() && !stream_.can_replay(0))) {
        return end(std::move(why));
    }
    const auto waited = static_cast<netcode::UnixTime>(to_seconds(now_ - started_));
    if (token_ && waited >= token_->sealed.expires - token_->created) {
        return end({CloseReason::Refused, "token: expired before any server answered"});
    }
    ++server_index_;
    connect();
}

void ClientConnection::flush() {
    if (ending_ || !route_) return;
    switch (route_->state()) {
        case Route::State::Opening: break;
        case Route::State::Open:
            if (stream_.catch_up()) connection_->flush(now_);
            break;
        case Route::State::Denied: fail({CloseReason::ServerFull}); break;
        case Route::State::Disconnected:
            end(closing_ ? Goodbye{} : Goodbye{CloseReason::ConnectionLost, "the server disconnected"});
            break;
    }
}

void ClientConnection::close() {
    send({.payload = Goodbye{}});
    closing_.emplace(now_);
}

void ClientConnection::end(Goodbye why) {
    if (ending_) return;
    ending_ = std::move(why);
    resuming_ = false;
    if (route_) route_->disconnect();
    if (attempt_) attempt_->route->disconnect();
    stream_.attach(nullptr);
    route_.reset();
    attempt_.reset();
}

}  // namespace tumble
