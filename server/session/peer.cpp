#include "server/session/peer.hpp"

#include "protocol/message/text.hpp"
#include "server/session/address_count.hpp"

namespace tumble::server {
namespace {

std::string versions_text(const ProtocolVersions& versions) {
    const std::string oldest = std::to_string(versions.oldest);
    return versions.oldest == versions.newest ? oldest : oldest + " to " + std::to_string(versions.newest);
}

}  // namespace

Peer::Peer(const Context& context, const netcode::Address& address, Link& link, std::optional<Identity> identity)
    : context_(context),
      transport_(identity ? Transport::Udp : Transport::Tcp),
      carrier_(identity ? Carrier::Udp : link.carrier()),
      address_(address.unmapped()),
      link_(&link),
      identity_(identity),
      stream_(transport_),
      connection_(channel::make_connection(transport_, stream_,
                                           {.max_message_size = context.limits.message_bytes,
                                            .bytes_per_second = static_cast<double>(context.limits.bytes_per_second),
                                            .prompt_acks = false})),
      stage_(context.environment.now()),
      unheard_(stage_),
      unread_(stage_) {
    stream_.attach(link_);
    connection_->on_backlog = [this] { wake(); };
    wake();
}

Peer::~Peer() {
    update_counters();
    context_.authenticator.forget(*this);
    dismiss_player();
}

void Peer::receive(Bytes bytes, Time now) {
    if (broken_) return;
    unheard_.reset(now);
    stream_.received += bytes.size();
    const Result<void> read = connection_->receive(bytes, now, [this](Bytes message) { take(message); });
    if (!read) {
        broken_ = true;
        close({CloseReason::ProtocolError, read.error().message});
    }
    flush(now);
    if (needs_updates()) return wake();
    if (awake_at_) context_.awake[*std::exchange(awake_at_, {})] = nullptr;
}

void Peer::wake() {
    if (awake_at_) return;
    awake_at_ = context_.awake.size();
    context_.awake.push_back(this);
}

void Peer::relist() {
    awake_at_.reset();
    if (needs_updates()) wake();
}

/// An idle player on UDP needs none, since netcode sends its keep-alives and times it out.
bool Peer::needs_updates() const {
    return transport_ != Transport::Udp || player_ == nullptr || link_ == nullptr || closing_ || !connection_->idle();
}

void Peer::flush(Time now) {
    if (stream_.catch_up()) connection_->flush(now);
}

void Peer::take(Bytes bytes) {
    if (closing_) return;
    if (std::exchange(resume_request_, {}))
        return close({CloseReason::ProtocolError, "a resume must wait for Received"});
    auto message = decode(bytes, Sender::Client);
    if (const auto* goodbye = message ? std::get_if<Goodbye>(&message->payload) : nullptr) {
        end({goodbye->reason, goodbye->detail.empty() ? "" : quote(goodbye->detail)});
    } else if (player_ == nullptr) {
        message ? greet(*message) : close({CloseReason::ProtocolError, message.error().error});
    } else if (!message) {
        ++context_.counters.refusals[Refusal::Malformed];
        player_->answer(message.error().request, CommandResult{.error = message.error().error});
    } else if (const auto* received = std::get_if<Received>(&message->payload)) {
        stream_.confirm(received->bytes);
        player_->answer(message->request, Received{stream_.received});
    } else {
        context_.requests.handle(*player_, std::move(*message));
    }
    check_backlog();
}

void Peer::greet(const Message& message) {
    const auto* hello = std::get_if<Hello>(&message.payload);
    if (hello == nullptr) return close({CloseReason::ProtocolError, "the first message must be Hello"});
    const std::optional<std::uint32_t> version = context_.versions.negotiate(hello->version);
    if (!version) {
        close({CloseReason::UnsupportedVersion, "version: this server speaks " + versions_text(context_.versions)});
    } else if (const Result<void> admitted = admit(message.request, *hello, *version); !admitted) {
        ++context_.counters.refusals[Refusal::Token];
        close({CloseReason::Refused, admitted.error().message});
    }
}

Result<void> Peer::admit(RequestId request, const Hello& hello, std::uint32_t version) {
    Authenticator& authenticator = context_.authenticator;
    Result<Identity> identity = identity_ ? *identity_ : authenticator.identify(hello, address_, link_->secure());
    if (!identity) return tl::unexpected(identity.error());
    Peer* previous = authenticator.holder(*identity);
    const bool same_player = resumes(*identity) && previous != nullptr;
    if (resumes(*identity)) {
        if (!hello.new_session) return ask_to_resume({*identity, hello.received});
        identity = authenticator.origin_of(*identity);
        if (!identity) return tl::unexpected(identity.error());
    }
    Result<Grant> grant = authenticator.grant(*identity, hello);
    if (!grant) return tl::unexpected(grant.error());
    if (previous != nullptr) {
        if (!same_player && previous->link_ != nullptr) return fail("token: its client id is already connected");
        if (same_player)
            player_ = &context_.players.readmit(*std::exchange(previous->player_, {}), *connection_, version);
        const Goodbye replaced{CloseReason::Left, "its client connected anew"};
        previous->link_ != nullptr ? previous->close(replaced) : previous->end(replaced);
    }
    if (!same_player) {
        if (!find_room(previous != nullptr)) return {};
        player_ = &context_.players.admit(*connection_, authenticator.persistent_identity(*identity, hello), version);
    }
    player_->grant = std::move(*grant);
    welcome(request, *identity, hello.resumable);
    return {};
}

/// Closes the connection if there is none. A draining server lets a client take the place of its own player.
bool Peer::find_room(bool replaces) {
    const bool draining = !context_.players.admitting && !replaces;
    if (!draining && context_.players.size() < context_.limits.clients) return true;
    ++context_.counters.refusals[Refusal::NoRoom];
    close(draining ? Goodbye{CloseReason::ServerStopping, "it takes no new players"}
                   : Goodbye{CloseReason::ServerFull});
    return false;
}

void Peer::welcome(RequestId request, const Identity& identity, bool resumable) {
    const std::uint32_t version = player_->protocol_version;
    ++context_.counters.admissions;
    client_id_ = identity.client_id;
    context_.authenticator.add(*this, identity);
    player_->address = address_;
    if (!context_.authenticator.gate.is_open()) player_->account_id = std::to_string(identity.client_id);
    if (player_->grant.role != Role::Admin) open_accounts();
    player_->close = [this](const Goodbye& goodbye) { close(goodbye); };
    resumable_ = resumable && context_.limits.resume_seconds > 0;
    if (resumable_) stream_.keep(context_.limits.queued_bytes);
    player_->answer(request, Welcome{.version = version,
                                     .player = player_->id,
                                     .timeout = context_.limits.timeout_seconds,
                                     .role = player_->grant.role,
                                     .grace = resumable_ ? context_.limits.resume_seconds : 0});
    if (resumable_) send_resume_tokens({});
    context_.environment.log(LogLevel::Debug, label() + " connected, with protocol " + std::to_string(version));
}

/// On an open server anyone can take a new identity, so the address has an account too. Loopback has none, so that bots
/// can run on the server's machine.
void Peer::open_accounts() {
    const Time now = context_.environment.now();
    player_->account = context_.accounts.open(player_->record.identity, now);
    if (!context_.authenticator.gate.is_open() || address_.is_loopback()) return;
    player_->address_account = context_.accounts.open("address " + AddressCount::key_of(address_).text(), now);
}

Result<void> Peer::ask_to_resume(const ResumeRequest& resume_request) {
    const Peer* older = context_.authenticator.holder(resume_request.identity);
    if (older == nullptr) return tl::unexpected(context_.authenticator.why_no_holder(resume_request.identity));
    if (older->transport_ != transport_) return fail("token: its player came over UDP, and must resume there");
    if (!older->stream_.can_replay(resume_request.received))
        return fail("received: the stream cannot go on from there");
    resume_request_ = resume_request;
    return {};
}

void Peer::send_resume_tokens(std::optional<std::uint64_t> used) {
    for (ResumeToken& token : context_.authenticator.renew_resume_tokens(*this, used)) {
        connection_->send(encode({.payload = std::move(token)}));
    }
    context_.authenticator.describe(*this, player_->record);
}

void Peer::lose_link(const Goodbye& why) {
    wake();
    if (resumable_ && !closing_) {
        context_.environment.log(LogLevel::Debug, label() + " is away: " + describe(why));
    } else if (resume_request_) {
        closing_ = true;
    } else {
        end(why);
    }
    link_ = nullptr;
    stream_.attach(nullptr);
}

void Peer::resume(const netcode::Address& address, Link& link, const ResumeRequest& resume_request) {
    const Time now = context_.environment.now();
    update_counters();
    ++context_.counters.resumes;
    address_ = address.unmapped();
    link_ = &link;
    unheard_.reset(now);
    unread_.reset(now);
    if (transport_ == Transport::Udp) {
        stream_.attach(link_);
        connection_->change_path(now);
    } else {
        carrier_ = link.carrier();
        stream_.replay(link, resume_request.received, channel::framed(encode({.payload = Received{stream_.received}})));
    }
    player_->address = address_;
    send_resume_tokens(resume_request.identity.client_id);
    context_.environment.log(LogLevel::Debug, label() + " resumed");
    flush(now);
}

void Peer::update_counters() {
    Counters& counters = context_.counters;
    if (transport_ == Transport::Udp) {
        const channel::Path before = std::exchange(counted_path_, connection_->path());
        counters.datagrams_judged += counted_path_.judged - before.judged;
        counters.datagrams_lost += counted_path_.lost - before.lost;
    } else {
        counters.on(carrier_).bytes_sent += stream_.progress() - std::exchange(counted_bytes_, stream_.progress());
    }
}

void Peer::sample_round_trip() {
    if (player_ == nullptr || link_ == nullptr) return;
    const auto time = transport_ == Transport::Udp ? connection_->path().round_trip : link_->round_trip();
    if (time) context_.counters.on(carrier_).round_trips.add(*time);
}

void Peer::check_backlog() {
    const std::size_t backlog = connection_->backlog(), limit = context_.limits.queued_bytes;
    if (backlog <= limit || player_ == nullptr || backlog <= limit + player_->join_bytes) return;
    close(
        {CloseReason::TooSlow, "over " + std::to_string(context_.limits.queued_bytes) + " bytes were waiting for it"});
}

Peer::Status Peer::update(Time now, Duration stall) {
    flush(now);
    const Duration timeout = from_seconds(context_.limits.timeout_seconds);
    if (closing_) {
        if (!has_deferred_requests()) dismiss_player();
        const bool owed = player_ != nullptr || (link_ != nullptr && connection_->backlog() > 0);
        return owed && !stage_.exceeds(timeout, now, stall) ? Status::Keep : Status::Remove;
    }
    check_backlog();
    if (link_ == nullptr) {
        if (unheard_.exceeds(from_seconds(context_.limits.resume_seconds), now, stall)) {
            end({CloseReason::TimedOut, "it did not resume"});
        }
        return Status::Keep;
    }

    if (std::exchange(progress_, stream_.progress()) != stream_.progress() || connection_->backlog() == 0) {
        unread_.reset(now);
    }
    // netcode's keep-alives and timeout do this work for datagrams.
    const bool stream = transport_ != Transport::Udp;
    const Duration handshake = std::min(timeout, from_seconds(context_.limits.handshake_seconds));
    if (player_ == nullptr && stage_.exceeds(handshake, now, stall)) {
        close({CloseReason::TimedOut, "no Hello came"});
    } else if (unheard_.exceeds(timeout, now, stall) && stream) {
        if (resumable_) return Status::DropLink;
        close({CloseReason::TimedOut, "nothing came from the client, not even a Ping"});
    } else if (stream && unread_.exceeds(timeout, now, stall)) {
        close({CloseReason::TooSlow, "the client stopped reading"});
    }
    return Status::Keep;
}

void Peer::close(const Goodbye& goodbye) {
    if (!closing_) connection_->send(encode({.payload = goodbye}));
    end(goodbye);
}

void Peer::end(const Goodbye& goodbye) {
    if (goodbye.reason == CloseReason::Kicked && closing_) dismiss_player();
    if (std::exchange(closing_, true)) return;
    wake();
    stage_.reset(context_.environment.now());
    ++context_.counters.closes[goodbye.reason];
    const bool routine = goodbye.reason == CloseReason::Left || goodbye.reason == CloseReason::ServerStopping;
    context_.environment.log(routine ? LogLevel::Debug : LogLevel::Info, label() + " closed: " + describe(goodbye));
    context_.authenticator.forget(*this, routine ? "" : describe(goodbye));
    // What a client sent before it hung up still runs, even if it had to wait for a join.
    const bool hung_up = goodbye.reason == CloseReason::Left || goodbye.reason == CloseReason::ConnectionLost;
    if (!hung_up || !has_deferred_requests()) dismiss_player();
}

void Peer::dismiss_player() {
    if (player_ == nullptr) return;
    context_.requests.release_place(*player_);
    context_.players.dismiss(*std::exchange(player_, nullptr));
}

std::string Peer::label() const {
    std::string place = std::string(carrier_names[static_cast<std::size_t>(carrier_)]) + ' ' + address_.text();
    return player_ == nullptr ? place : player_->label() + " on " + place;
}

}  // namespace tumble::server
