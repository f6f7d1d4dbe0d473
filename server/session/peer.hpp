#pragma once

#include "protocol/channel/resumable_stream.hpp"
#include "protocol/channel/stall.hpp"
#include "server/session/authenticator.hpp"
#include "server/session/request_router.hpp"

namespace tumble::server {

/// One client from its hello to its goodbye, the same on every transport. If it can resume, it outlives its link.
class Peer {
public:
    /// What all of a host's peers share.
    struct Context {
        const Limits& limits;
        ProtocolVersions versions;
        Environment& environment;
        Authenticator& authenticator;
        AccountRegistry& accounts;
        PlayerRegistry& players;
        RequestRouter& requests;
        Counters& counters;
        std::vector<Peer*>& awake;  ///< Those that need update(). A peer adds itself, and may leave a null.
    };

    /// A new link whose token asks to resume an older peer.
    struct ResumeRequest {
        Identity identity;
        std::uint64_t received = 0;  ///< How many bytes of a stream the client has received.
    };

    enum class Status : std::uint8_t { Keep, DropLink, Remove };

    /// A datagram link comes with its identity, and a stream shows its own in the hello.
    Peer(const Context& context, const netcode::Address& address, Link& link, std::optional<Identity> identity);
    ~Peer();
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    /// Null while the client is away.
    [[nodiscard]] Link* link() const { return link_; }
    [[nodiscard]] Transport transport() const { return transport_; }
    /// The transport of the latest link.
    [[nodiscard]] Carrier carrier() const { return carrier_; }

    /// Null before its hello and once it is closing.
    [[nodiscard]] const Player* player() const { return closing_ ? nullptr : player_; }
    [[nodiscard]] std::uint64_t client_id() const { return client_id_; }

    /// The address of the latest link. Behind a declared proxy, the forwarded one.
    [[nodiscard]] const netcode::Address& address() const { return address_; }

    /// Set once a stream's hello has asked to resume. The host must then hand the link over to that token's holder.
    [[nodiscard]] const std::optional<ResumeRequest>& resume_request() const { return resume_request_; }

    void receive(Bytes bytes, Time now);
    void flush(Time now);

    /// Sends what is due and checks its time limits.
    Status update(Time now, Duration stall);

    /// Joins the list of those that are awake, unless it is on it.
    void wake();
    /// Call it after update(), having taken the peer off that list. It goes back on if it has more to do.
    void relist();

    [[nodiscard]] const channel::Connection& connection() const { return *connection_; }

    /// Adds to the counters what the connection has sent and lost since the last call.
    void update_counters();
    void sample_round_trip();

    /// Lets go of the link. The player waits for its client to resume, or goes if it cannot.
    void lose_link(const Goodbye& why);

    /// Carries on over another link. The host has closed the old one.
    void resume(const netcode::Address& address, Link& link, const ResumeRequest& resume_request);

    /// Dismisses the player. The connection lingers to deliver what is queued, and then the reason.
    void close(const Goodbye& goodbye);

    /// Dismisses the player without telling the client.
    void end(const Goodbye& goodbye);

private:
    void take(Bytes bytes);
    void greet(const Message& message);
    Result<void> admit(RequestId request, const Hello& hello, std::uint32_t version);
    bool find_room(bool replaces);
    void welcome(RequestId request, const Identity& identity, bool resumable);
    void open_accounts();
    Result<void> ask_to_resume(const ResumeRequest& resume_request);
    void send_resume_tokens(std::optional<std::uint64_t> used);
    void check_backlog();
    [[nodiscard]] bool needs_updates() const;
    [[nodiscard]] bool has_deferred_requests() const { return player_ != nullptr && !player_->deferred.empty(); }
    void dismiss_player();
    [[nodiscard]] std::string label() const;

    Context context_;
    Transport transport_;
    Carrier carrier_;
    netcode::Address address_;
    Link* link_;
    std::optional<Identity> identity_;
    std::optional<ResumeRequest> resume_request_;
    channel::ResumableStream stream_;
    std::unique_ptr<channel::Connection> connection_;
    /// From the hello until it closes, or a little longer if requests that it sent before closing have yet to run.
    Player* player_ = nullptr;
    bool resumable_ = false;
    bool closing_ = false;
    std::optional<std::size_t> awake_at_;  ///< Its place in the list of those that are awake.
    bool broken_ = false;                  ///< The incoming stream is corrupt, so the rest of it is ignored.
    channel::Silence stage_;               ///< Since it connected, or began to close.
    channel::Silence unheard_;             ///< Since anything arrived.
    channel::Silence unread_;              ///< Since the client last read any of its backlog.
    std::uint64_t progress_ = 0;
    std::uint64_t client_id_ = 0;
    std::uint64_t counted_bytes_ = 0;
    channel::Path counted_path_;
};

}  // namespace tumble::server
