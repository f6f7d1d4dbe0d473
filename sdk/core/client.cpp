#include "sdk/core/client.hpp"

#include <limits>
#include <map>

#include "protocol/session/codec.hpp"
#include "sdk/core/bare_client.hpp"
#include "sdk/core/client_connection.hpp"
#include "sdk/core/input_sender.hpp"
#include "sdk/core/notify.hpp"
#include "sdk/core/replica_updater.hpp"
#include "sdk/core/scoped_flag.hpp"

namespace tumble {
namespace {

/// Often enough that a second of silence on a stream means a lost link.
constexpr Duration ping_interval = std::chrono::milliseconds(500);

}  // namespace

class Client::Core {
public:
    Core(ClientOptions options, std::vector<netcode::Address> servers, Sockets& sockets, ClientHandlers& on, Time now,
         ProtocolVersions versions)
        : options_(std::move(options)),
          on_(on),
          now_(now),
          connection_(
              options_, std::move(servers), sockets, counters_, [this](Bytes message) { handle_message(message); }, now,
              versions) {}

    RequestId request(Payload payload) {
        if (++last_request_ == 0) ++last_request_;
        ++unanswered_;
        post(last_request_, std::move(payload));
        return last_request_;
    }

    RequestId join(JoinWorld world) {
        const RequestId sent = request(world);
        pending_joins_.emplace(sent, std::move(world));
        return sent;
    }

    void close() {
        if (state_ >= State::Closing) return;
        connection_.close();
        state_ = State::Closing;
    }

    void receive(SocketId socket, Bytes bytes, Time now) {
        now_ = now;
        connection_.receive(socket, bytes, now);
        flush();
    }

    void update(Time now) {
        if (state_ == State::Closed) return flush();
        now_ = now;
        connection_.update(round_trip_.value_or(Duration{}), now);
        draw();
        if (std::optional<Inputs> inputs = input_.update(round_trip_.value_or(Duration{}), now)) {
            if (connection_.send_latest({.payload = std::move(*inputs)})) input_.sent();
        }
        if (state_ == State::Connected && now >= next_ping_ && !connection_.resuming()) {
            next_ping_ = now + ping_interval_;
            post(0, Ping{static_cast<std::uint64_t>(now.time_since_epoch().count())});
            connection_.report_received();
        }
        flush();
    }

private:
    friend class BareClient;
    friend class Client;

    void post(RequestId request, Payload payload) { connection_.send({request, std::move(payload)}); }

    void draw() {
        const ScopedFlag dispatching(dispatching_);
        world_.draw(now_);
    }

    /// Sends what is due. If the connection has ended, closes the client and calls the last handlers.
    void flush() {
        connection_.flush();
        if (!connection_.ending()) return;
        if (std::exchange(state_, State::Closed) != State::Closed) goodbye_ = *connection_.ending();
        // Handlers never nest. After an abort() inside a handler, the enclosing receive() or update() flushes again.
        if (dispatching_ || std::exchange(close_reported_, true)) return;
        const ScopedFlag dispatching(dispatching_);
        world_.release_events(std::numeric_limits<double>::infinity());
        notify(on_.closed, goodbye_);
    }

    void end(Goodbye goodbye) {
        connection_.end(std::move(goodbye));
        flush();
    }

    void handle_message(Bytes bytes) {
        if (state_ == State::Closed) return;
        const ScopedFlag dispatching(dispatching_);
        if (decode_snapshot(bytes, part_)) {
            input_.take(part_);
            close_on_error(world_.take(part_, now_));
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

    /// Never called: the decoder refuses the message types that only a client sends.
    template <class ClientMessage>
    void handle(RequestId /*request*/, ClientMessage& /*message*/) {}

    void handle(RequestId /*request*/, Goodbye& goodbye) { end(std::move(goodbye)); }
    void handle(RequestId /*request*/, WorldList& worlds) { notify(on_.worlds, worlds); }
    void handle(RequestId /*request*/, Statistics& statistics) { notify(on_.statistics, statistics); }
    void handle(RequestId /*request*/, ResumeToken& token) { connection_.take(token); }
    void handle(RequestId /*request*/, Received& received) { connection_.take(received); }
    void handle(RequestId /*request*/, ClientList& clients) { notify(on_.clients, clients); }
    void handle(RequestId /*request*/, Custom& message) { notify(on_.message, message); }
    void handle(RequestId /*request*/, DebugLines& lines) { notify(on_.debug_lines, lines); }
    void handle(RequestId /*request*/, PredictionUpdate& update) { world_.take(update); }

    void handle(RequestId /*request*/, WorldStatus& status) {
        world_.take(status, now_);
        // A join or a leave that the game has asked for takes precedence.
        if (!status.moved_to.empty() && pending_joins_.empty() && pending_leaves_.empty()) {
            JoinWorld next = last_join_;
            next.name = status.moved_to;
            next.view.body = BodyId::None;
            join(std::move(next));
        }
        notify(on_.status, status);
    }

    void handle(RequestId /*request*/, Welcome& welcome) {
        connection_.take(welcome);
        if (connection_.ending()) return flush();
        role_ = welcome.role;
        player_ = welcome.player;
        if (welcome.timeout > 0 && welcome.timeout < 4 * to_seconds(ping_interval)) {
            ping_interval_ = from_seconds(welcome.timeout / 4);
        }
        if (state_ == State::Connecting) state_ = State::Connected;
    }

    void handle(RequestId /*request*/, Pong& pong) {
        if (pong.echo) post(0, Pong{});
        const Duration sample(static_cast<std::uint64_t>(now_.time_since_epoch().count()) - pong.stamp);
        if (sample < Duration{} || sample > options_.timeout) return;
        // A ping that was resent or queued says little about the path, so the estimate rises slowly and falls at once.
        round_trip_ = round_trip_ && sample > *round_trip_ ? *round_trip_ + (sample - *round_trip_) / 16 : sample;
    }

    void handle(RequestId request, CommandResult& result) {
        pending_joins_.erase(request);
        if (std::erase(pending_leaves_, request) > 0) world_.leave();
        notify(on_.result, request, result);
    }

    void handle(RequestId request, Joined& joined) {
        if (auto asked = pending_joins_.extract(request)) last_join_ = std::move(asked.mapped());
        close_on_error(world_.enter(request, last_join_, joined, connection_.agreed_version().value_or(0), now_));
    }

    void handle(RequestId /*request*/, Changes& changes) { close_on_error(world_.take(changes)); }

    /// Closes with a protocol error if a message of the server could not be applied.
    void close_on_error(const Result<void>& applied) {
        if (!applied) end({CloseReason::ProtocolError, applied.error().message});
    }

    ClientOptions options_;
    ClientHandlers& on_;
    Time now_;

    State state_ = State::Connecting;
    bool dispatching_ = false;     ///< One of the user's handlers may be running.
    bool close_reported_ = false;  ///< The last events and `closed` have been reported, or are being reported.
    Goodbye goodbye_;
    PlayerId player_ = PlayerId::Server;
    Role role_ = Role::Player;
    RequestId last_request_ = 0;
    std::size_t unanswered_ = 0;
    std::vector<RequestId> pending_leaves_;  ///< The leave requests that have not been answered.
    std::map<RequestId, JoinWorld> pending_joins_;
    JoinWorld last_join_;
    Duration ping_interval_ = ping_interval;
    Time next_ping_ = now_;
    std::optional<Duration> round_trip_;
    ClientCounters counters_;
    ClientConnection connection_;

    ReplicaUpdater world_{{options_, on_, counters_}};
    InputSender input_{world_, options_.transport};
    Snapshot part_;  ///< Reused, so that decoding a snapshot does not allocate.
};

Client::Client() = default;
Client::~Client() = default;

RequestId Client::join(JoinWorld world) { return core_->join(std::move(world)); }
RequestId Client::leave() { return core_->pending_leaves_.emplace_back(core_->request(LeaveWorld{})); }
RequestId Client::set_view(const View& view) { return core_->request(view); }
RequestId Client::list_worlds() { return core_->request(ListWorlds{}); }
RequestId Client::get_statistics() { return core_->request(GetStatistics{}); }
RequestId Client::list_clients() { return core_->request(ListClients{}); }
RequestId Client::kick(PlayerId player, std::string reason) { return core_->request(Kick{player, std::move(reason)}); }
RequestId Client::control_world(ControlWorld control) { return core_->request(std::move(control)); }
RequestId Client::send(Command command) { return core_->request(RunCommand{std::move(command)}); }
RequestId Client::send(Custom message) { return core_->request(std::move(message)); }

RequestId Client::create_world(std::string name, const WorldSettings& settings, std::string scene) {
    return core_->request(CreateWorld{std::move(name), settings, std::move(scene)});
}

RequestId Client::create_match(MatchOptions options) {
    return core_->request(CreateWorld{std::move(options.name), options.settings, std::move(options.scene),
                                      std::move(options.params), options.seed});
}

void Client::set_input(const Input& input) { core_->input_.set(input); }
void Client::drive(BodyId body) { core_->input_.drive(body); }

void Client::close() { core_->close(); }
void Client::abort() { core_->end({}); }

Client::State Client::state() const { return core_->state_; }
bool Client::resuming() const { return core_->connection_.resuming(); }
Role Client::role() const { return core_->role_; }
const Goodbye& Client::goodbye() const { return core_->goodbye_; }
PlayerId Client::player() const { return core_->player_; }
bool Client::joined() const { return core_->world_.joined(); }
const Replica& Client::replica() const { return core_->world_.replica(); }
std::size_t Client::unanswered() const { return core_->unanswered_; }
Duration Client::round_trip() const { return core_->round_trip_.value_or(Duration{}); }
double Client::server_tick() const { return core_->world_.clock().arriving(core_->now_ + round_trip() / 2); }
double Client::draw_tick() const { return core_->world_.draw_tick(); }
Duration Client::interpolation_delay() const { return core_->world_.delay(); }
double Client::input_tick() const { return core_->input_.tick(); }
const std::optional<InputReport>& Client::input_report() const { return core_->input_.log().report; }
const Memory& Client::memory() const { return core_->input_.log().memory; }
const ClientCounters& Client::counters() const { return core_->counters_; }

BareClient::BareClient(ClientOptions options, std::vector<netcode::Address> servers, Sockets& sockets, Time now,
                       ProtocolVersions versions) {
    core_ = std::make_unique<Core>(std::move(options), std::move(servers), sockets, on, now, versions);
}

const ReplicaUpdater& BareClient::updater() const { return core_->world_; }
const InputSender& BareClient::input_sender() const { return core_->input_; }
std::optional<std::uint32_t> BareClient::agreed_version() const { return core_->connection_.agreed_version(); }
bool BareClient::finished() const { return core_->close_reported_ && !core_->dispatching_; }
void BareClient::receive(SocketId socket, Bytes bytes, Time now) { core_->receive(socket, bytes, now); }

void BareClient::socket_closed(SocketId socket, const std::string& why) {
    core_->connection_.socket_closed(socket, why);
    core_->flush();
}

void BareClient::update(Time now) { core_->update(now); }

}  // namespace tumble
