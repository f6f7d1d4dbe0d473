#include "protocol/channel/bytes.hpp"
#include "protocol/session/codec.hpp"
#include "sdk/core/client_connection.hpp"

namespace tumble {
namespace {

constexpr Duration resume_after = std::chrono::seconds(1);
constexpr Duration attempt_pause = std::chrono::milliseconds(250);

/// How long a resume attempt may take. On UDP it doubles with each token that a failed attempt uses up.
constexpr Duration attempt_time = std::chrono::seconds(2);

/// With TCP's and TLS's handshakes, a hello's answer takes up to four round trips.
constexpr int attempt_round_trips = 6;

constexpr std::size_t max_answer_size = 64 << 10;

}  // namespace

void ClientConnection::update_resume(Duration round_trip) {
    // UDP has keep-alives. An idle stream carries only the answers to pings, so it gets a round trip longer.
    const bool lost = !route_ || silence_.exceeds(resume_after + (stream() ? round_trip : Duration{}), now_, {});
    if (attempt_ && now_ >= attempt_->deadline) abandon_attempt();
    if (!attempt_ && lost && !resume_tokens_.empty() && now_ >= next_attempt_) start_attempt(round_trip);
    resuming_ = lost && !resume_tokens_.empty();
    if (!lost) spent_tokens_ = 0;
    if (!attempt_) return;
    attempt_->route->update(now_);
    if (!attempt_->hello.empty()) attempt_->hello.pop(attempt_->route->write(attempt_->hello.items()));
}

void ClientConnection::start_attempt(Duration round_trip) {
    attempt_ = Attempt{open_route(), now_ + attempt_time * (1 << spent_tokens_) + attempt_round_trips * round_trip,
                       stream_.received};
    const netcode::ConnectToken& token = resume_tokens_.front();
    if (stream()) {
        const Hello hello{.version = agreed_version_.value_or(versions_.newest),
                          .token = token.write(),
                          .received = stream_.received};
        attempt_->hello.append(channel::framed(encode({.payload = hello})));
    } else {
        // A token is reused only if no packet was sent with it, so its nonces can start from 0.
        attempt_->route->start_netcode(token, 0, now_);
        if (resume_tokens_.size() == 1) attempt_->deadline = Time::max();
    }
}

void ClientConnection::receive_attempt(Bytes bytes) {
    if (stream()) {
        attempt_->answer.insert(attempt_->answer.end(), bytes.begin(), bytes.end());
        return read_answer();
    }
    netcode::PacketBuffer buffer;
    attempt_->route->receive(buffer, bytes, now_);
    if (attempt_->route->state() == Route::State::Denied) {
        abandon_attempt(Goodbye{CloseReason::Refused, "the server no longer has this player"});
    } else if (attempt_->route->state() == Route::State::Open) {
        adopt_attempt();
        stream_.attach(route_.get());
        connection_->change_path(now_);
    }
}

void ClientConnection::read_answer() {
    ByteReader reader(attempt_->answer);
    const auto size = reader.get<std::uint32_t>();
    const Bytes first = reader.take(size);
    if (size > max_answer_size) return abandon_attempt();
    if (!reader.ok()) return;
    const auto message = decode(first, Sender::Server);
    const auto* received = message ? std::get_if<Received>(&message->payload) : nullptr;
    if (received == nullptr) {
        const auto* goodbye = message ? std::get_if<Goodbye>(&message->payload) : nullptr;
        return goodbye != nullptr && goodbye->reason == CloseReason::Refused ? abandon_attempt(*goodbye)
                                                                             : abandon_attempt();
    }
    if (!stream_.can_replay(received->bytes)) {
        return end({CloseReason::ProtocolError, "received.bytes: the stream cannot go on from there"});
    }
    const std::vector<std::uint8_t> rest(reader.rest().begin(), reader.rest().end());
    duplicate_bytes_ = stream_.received - attempt_->received;
    adopt_attempt();
    stream_.replay(*route_, received->bytes);
    read(rest);
}

void ClientConnection::abandon_attempt(const std::optional<Goodbye>& refusal) {
    // netcode binds a token to the first address that presents it, so a new socket needs a new token.
    const bool token_spent = refusal || (!stream() && attempt_->route->used());
    attempt_.reset();
    next_attempt_ = token_spent ? now_ : now_ + attempt_pause;
    if (!token_spent) return;
    resume_tokens_.pop_front();
    ++spent_tokens_;
    // An old stream that still has something to read may yet bring the server's own goodbye.
    if (!resume_tokens_.empty() || (route_ && stream() && !resuming_)) return;
    end(closing_ ? Goodbye{} : refusal.value_or(Goodbye{CloseReason::ConnectionLost, "no resume token is left"}));
}

void ClientConnection::adopt_attempt() {
    route_ = std::move(attempt_->route);
    attempt_.reset();
    resume_tokens_.pop_front();
    silence_.reset(now_);
    resuming_ = false;
    ++counters_.resumes;
}

}  // namespace tumble
