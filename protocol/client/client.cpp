#include "tumble/protocol/client/client.hpp"

#include <limits>

#include "tumble/protocol/channel/connection.hpp"
#include "tumble/protocol/client/follower.hpp"
#include "tumble/protocol/netcode/client.hpp"
#include "tumble/protocol/session/codec.hpp"

namespace tumble {
namespace {

constexpr Duration ping_interval = std::chrono::seconds(1);
constexpr channel::Settings client_channel{.max_message_size = std::size_t{64} << 20, .bytes_per_second = 1e6};

}  // namespace

/// As an Outlet it counts the bytes on their way to the socket.
class Client::Core final : Outlet {
public:
    Core(ClientOptions options, const netcode::Address& server, Outlet& socket, ClientHandlers& on, Time now)
        : options_(std::move(options)), server_(server), socket_(socket), on_(on), now_(now), silence_(now) {
        Outlet* outlet = this;
        if (options_.transport == Transport::Udp) {
            outlet = &netcode_.emplace(netcode::mint_open(server, options_.timeout), *outlet, now);
        }
        connection_ = channel::make_connection(options_.transport, *outlet, client_channel);
        post(0, Hello{protocol_version, options_.name});
    }

    RequestId request(Payload payload) {
        if (++last_request_ == 0) ++last_request_;
        ++unanswered_;
        post(last_request_, std::move(payload));
        return last_request_;
    }

    void close() {
        if (state_ >= State::Closing) return;
        post(0, Goodbye{});
        state_ = State::Closing;
        silence_.reset(now_);
    }

    void receive(Bytes bytes, Time now) {
        if (state_ == State::Closed) return;
        now_ = now;
        counters_.bytes_received += bytes.size();
        netcode::PacketBuffer buffer;
        if (netcode_) bytes = netcode_->receive(buffer, bytes, now);
        if (!bytes.empty()) {
            if (state_ != State::Closing) silence_.reset(now);
            require(connection_->receive(bytes, now, [this](Bytes message) { take(message); }));
        }
        flush();
    }

    void update(Time now) {
        if (state_ == State::Closed) return;
        now_ = now;
        const Duration stall = stalls_.check(now);
        if (netcode_) netcode_->update(now, stall);
        if (silence_.exceeds(options_.timeout, now, stall)) time_out();
        if (state_ != State::Closed) world_.draw(now);
        if (state_ == State::Connected && now >= next_ping_) {
            next_ping_ = now + ping_interval_;
            post(0, Ping{static_cast<std::uint64_t>(now.time_since_epoch().count())});
        }
        flush();
    }

    void lose(std::string why) {
        end(state_ == State::Closing ? Goodbye{} : Goodbye{CloseReason::ConnectionLost, std::move(why)});
    }

private:
    friend class Client;

    std::size_t write(Bytes bytes) override {
        const std::size_t taken = socket_.write(bytes);
        counters_.bytes_sent += taken;
        return taken;
    }

    void post(RequestId request, Payload payload) {
        if (state_ < State::Closing) connection_->send(encode({request, std::move(payload)}));
    }

    void flush() {
        if (state_ == State::Closed) return;
        using Netcode = netcode::Client::State;
        switch (netcode_ ? netcode_->state() : Netcode::Connected) {
            case Netcode::Requesting:
            case Netcode::Responding: break;
            case Netcode::Connected: connection_->flush(now_); break;
            case Netcode::Denied: end({CloseReason::ServerFull}); break;
            case Netcode::TimedOut: time_out(); break;
            case Netcode::Disconnected: lose("the server disconnected"); break;
        }
    }

    void time_out() { end({CloseReason::TimedOut, "no answer from " + server_.text()}); }

    void end(Goodbye goodbye) {
        if (std::exchange(state_, State::Closed) == State::Closed) return;
        if (netcode_) netcode_->disconnect();
        goodbye_ = std::move(goodbye);
        world_.release_events(std::numeric_limits<double>::infinity());
        notify(on_.closed, goodbye_);
    }

    void take(Bytes bytes) {
        if (state_ == State::Closed) return;
        if (decode_snapshot(bytes, part_)) {
            require(world_.take(part_, now_));
            return;
        }
        auto message = decode(bytes, Sender::Server);
        if (!message) {
            if (!message.error().unknown_type) end({CloseReason::ProtocolError, message.error().error});
            return;
        }
        if (message->request != 0 && unanswered_ > 0) --unanswered_;
        std::visit([&](auto& payload) { handle(message->request, payload); }, message->payload);
    }

    /// The decoder refuses what only a client sends.
    template <class ClientMessage>
    void handle(RequestId /*request*/, ClientMessage& /*message*/) {}

    void handle(RequestId /*request*/, Goodbye& goodbye) { end(std::move(goodbye)); }
    void handle(RequestId /*request*/, WorldList& worlds) { notify(on_.worlds, worlds); }
    void handle(RequestId /*request*/, Statistics& statistics) { notify(on_.statistics, statistics); }

    void handle(RequestId /*request*/, Welcome& welcome) {
        player_ = welcome.player;
        if (welcome.timeout > 0 && welcome.timeout < 4 * to_seconds(ping_interval)) {
            ping_interval_ = from_seconds(welcome.timeout / 4);
        }
        if (state_ == State::Connecting) state_ = State::Connected;
    }

    void handle(RequestId /*request*/, Pong& pong) {
        const Duration sample(static_cast<std::uint64_t>(now_.time_since_epoch().count()) - pong.stamp);
        if (sample < Duration{} || sample > options_.timeout) return;
        // A ping that was resent or queued says little about the path, so the estimate rises slowly and falls at once.
        round_trip_ = round_trip_ && sample > *round_trip_ ? *round_trip_ + (sample - *round_trip_) / 16 : sample;
    }

    void handle(RequestId request, CommandResult& result) {
        if (std::erase(leaves_, request) > 0) world_.leave();
        notify(on_.result, request, result);
    }

    void handle(RequestId request, Joined& joined) { require(world_.enter(request, joined, now_)); }
    void handle(RequestId /*request*/, Changes& changes) { require(world_.take(changes)); }

    void require(const Result<void>& taken) {
        if (!taken) end({CloseReason::ProtocolError, taken.error().message});
    }

    ClientOptions options_;
    netcode::Address server_;
    Outlet& socket_;
    ClientHandlers& on_;
    Time now_;
    channel::StallDetector stalls_;
    channel::Silence silence_;
    std::optional<netcode::Client> netcode_;
    std::unique_ptr<channel::Connection> connection_;

    State state_ = State::Connecting;
    Goodbye goodbye_;
    PlayerId player_ = PlayerId::Server;
    RequestId last_request_ = 0;
    std::size_t unanswered_ = 0;
    std::vector<RequestId> leaves_;  ///< Those not yet answered.
    Duration ping_interval_ = ping_interval;
    Time next_ping_ = now_;
    std::optional<Duration> round_trip_;
    ClientCounters counters_;

    Follower world_{{options_, on_, counters_}};
    Snapshot part_;  ///< Kept for its memory.
};

Client::Client(ClientOptions options, const netcode::Address& server, Outlet& outlet, Time now)
    : core_(std::make_unique<Core>(std::move(options), server, outlet, on, now)) {}

Client::~Client() = default;

RequestId Client::join(JoinWorld world) { return core_->request(std::move(world)); }
RequestId Client::leave() { return core_->leaves_.emplace_back(core_->request(LeaveWorld{})); }
RequestId Client::set_view(const View& view) { return core_->request(view); }
RequestId Client::list_worlds() { return core_->request(ListWorlds{}); }
RequestId Client::request_statistics() { return core_->request(GetStatistics{}); }
RequestId Client::send(Command command) { return core_->request(RunCommand{std::move(command)}); }

RequestId Client::create_world(std::string name, const WorldSettings& settings) {
    return core_->request(CreateWorld{std::move(name), settings});
}

void Client::close() { core_->close(); }

Client::State Client::state() const { return core_->state_; }
const Goodbye& Client::goodbye() const { return core_->goodbye_; }
PlayerId Client::player() const { return core_->player_; }
bool Client::joined() const { return core_->world_.joined(); }
const Replica& Client::replica() const { return core_->world_.replica(); }
std::size_t Client::unanswered() const { return core_->unanswered_; }
Duration Client::round_trip() const { return core_->round_trip_.value_or(Duration{}); }
double Client::server_tick() const { return core_->world_.clock().arriving(core_->now_ + round_trip() / 2); }
double Client::draw_tick() const { return core_->world_.draw_tick(); }
Duration Client::interpolation_delay() const { return core_->world_.delay(); }
const ClientCounters& Client::counters() const { return core_->counters_; }

void Client::receive(Bytes bytes, Time now) { core_->receive(bytes, now); }
void Client::transport_closed(std::string why) { core_->lose(std::move(why)); }
void Client::update(Time now) { core_->update(now); }

}  // namespace tumble
