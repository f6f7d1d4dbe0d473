#include "tumble/host/peer.hpp"

#include "tumble/protocol/message/text.hpp"

namespace tumble::server {

Peer::Peer(const Context& context, Transport transport, const netcode::Address& address, Outlet& outlet)
    : context_(context),
      transport_(transport),
      label_((transport == Transport::Udp ? "udp " : "tcp ") + address.text()),
      connection_(channel::make_connection(transport, outlet,
                                           {.max_message_size = context.limits.message_bytes,
                                            .bytes_per_second = static_cast<double>(context.limits.bytes_per_second)})),
      stage_(context.environment.now()),
      unheard_(stage_),
      unread_(stage_) {}

Peer::~Peer() {
    if (player_ != nullptr) context_.worlds.dismiss(*player_);
}

void Peer::receive(Bytes bytes, Time now) {
    if (broken_) return;
    unheard_.reset(now);
    const Result<void> read = connection_->receive(bytes, now, [this](Bytes message) { take(message); });
    if (!read) {
        broken_ = true;
        close({CloseReason::ProtocolError, read.error().message});
    }
    flush(now);
}

void Peer::take(Bytes bytes) {
    if (closing_) return;
    auto message = decode(bytes, Sender::Client);
    if (const auto* goodbye = message ? std::get_if<Goodbye>(&message->payload) : nullptr) {
        end({goodbye->reason, goodbye->detail.empty() ? "" : quote(goodbye->detail)});
    } else if (player_ == nullptr) {
        message ? greet(*message) : close({CloseReason::ProtocolError, message.error().error});
    } else if (message) {
        context_.worlds.handle(*player_, std::move(*message));
    } else {
        player_->answer(message.error().request, CommandResult{.error = message.error().error});
    }
    check_backlog();
}

void Peer::greet(const Message& message) {
    const auto* hello = std::get_if<Hello>(&message.payload);
    if (hello == nullptr) {
        close({CloseReason::ProtocolError, "the first message must be Hello"});
    } else if (hello->version < protocol_version) {
        close({CloseReason::UnsupportedVersion, "version: this server speaks " + std::to_string(protocol_version)});
    } else {
        player_ = &context_.worlds.admit(*connection_);
        player_->answer(message.request, Welcome{protocol_version, player_->id, context_.limits.timeout_seconds});
        label_ = "player " + std::to_string(static_cast<std::uint64_t>(player_->id)) + ' ' + quote(hello->name) +
                 " on " + label_;
        context_.environment.log(LogLevel::Debug, label_ + " connected");
    }
}

void Peer::check_backlog() {
    if (player_ == nullptr || connection_->backlog() <= context_.limits.queued_bytes + player_->join_bytes) return;
    close(
        {CloseReason::TooSlow, "over " + std::to_string(context_.limits.queued_bytes) + " bytes were waiting for it"});
}

bool Peer::update(Time now, Duration stall) {
    flush(now);
    const Duration timeout = from_seconds(context_.limits.timeout_seconds);
    if (closing_) return connection_->backlog() > 0 && !stage_.exceeds(timeout, now, stall);

    if (connection_->delivered() != delivered_ || connection_->backlog() == 0) unread_.reset(now);
    delivered_ = connection_->delivered();
    // netcode's keep-alives and timeout do this work for datagrams.
    const bool stream = transport_ != Transport::Udp;
    if (player_ == nullptr && stage_.exceeds(timeout, now, stall)) {
        close({CloseReason::TimedOut, "no Hello came"});
    } else if (stream && unheard_.exceeds(timeout, now, stall)) {
        close({CloseReason::TimedOut, "nothing came from the client, not even a Ping"});
    } else if (stream && unread_.exceeds(timeout, now, stall)) {
        close({CloseReason::TooSlow, "the client stopped reading"});
    }
    check_backlog();
    return true;
}

void Peer::close(const Goodbye& goodbye) {
    if (!closing_) connection_->send(encode({.payload = goodbye}));
    end(goodbye);
}

void Peer::end(const Goodbye& goodbye) {
    if (std::exchange(closing_, true)) return;
    stage_.reset(context_.environment.now());
    if (player_ != nullptr) context_.worlds.dismiss(*std::exchange(player_, nullptr));
    const bool routine = goodbye.reason == CloseReason::Left || goodbye.reason == CloseReason::ServerStopping;
    context_.environment.log(routine ? LogLevel::Debug : LogLevel::Info, label_ + " closed: " + describe(goodbye));
}

}  // namespace tumble::server
