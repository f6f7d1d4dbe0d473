#include "sdk/cpp/network.hpp"

#include <map>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>

#include "protocol/admission/tokens.hpp"
#include "protocol/channel/fifo.hpp"
#include "protocol/netcode/packet.hpp"
#include "sdk/core/bare_client.hpp"
#include "sdk/core/delay_line.hpp"
#include "sdk/core/scoped_flag.hpp"
#include "sdk/io/endpoint.hpp"
#include "sdk/io/resolve.hpp"
#include "sdk/io/tls.hpp"

namespace tumble {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using asio::ip::udp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;

constexpr Duration update_interval = std::chrono::milliseconds(5);

/// Caps one round of reading, so that a flood cannot keep run_for() from returning.
constexpr Duration max_reading_time = std::chrono::milliseconds(20);

/// What all of one client's sockets have in common.
struct SocketSettings {
    Transport transport = Transport::Udp;
    LinkConditions link;
    TlsContext tls;    ///< Null without TLS.
    std::string host;  ///< The name that the certificate must have. If empty, the server's IP address.
};

/// Returns the client, or null once it is destroyed. A client that its user has dropped is closed and loses its
/// handlers, because what they refer to may be gone.
BareClient* lock_client(const std::weak_ptr<BareClient>& weak) {
    const bool abandoned = weak.use_count() == 1;
    BareClient* client = weak.lock().get();
    if (abandoned) {
        client->on = {};
        client->close();
    }
    return client;
}

/// One socket of a client, behind optional TLS and an optional simulated link. As an Outlet it is the bare socket.
class ClientSocket : public Outlet, public std::enable_shared_from_this<ClientSocket> {
public:
    ClientSocket(SocketId id, const netcode::Address& server, const SocketSettings& settings, std::uint64_t seed)
        : id_(id),
          server_(server),
          simulated_(!settings.link.perfect()),
          up_(settings.transport, settings.link, 2 * seed),
          down_(settings.transport, settings.link, 2 * seed + 1) {
        if (settings.tls) tls_.emplace(settings.tls, *this, settings.host.empty() ? server.ip_text() : settings.host);
    }

    std::weak_ptr<BareClient> client;

    /// False once the client has closed the socket, which then lasts until the simulated link has emptied.
    bool in_use = true;

    virtual void open() = 0;
    virtual void close() = 0;

    std::size_t offer(Bytes bytes) {
        if (!simulated_) return send(bytes);
        up_.push(bytes, Clock::now());
        return bytes.size();
    }

    void deliver_input(Time now) {
        down_.deliver(now, [&](Bytes bytes) { pass_to_client(bytes); });
        if (!failure_ || down_.size() > 0 || !in_use) return;
        if (BareClient* owner = lock_client(client)) owner->socket_closed(id_, *failure_);
    }

    /// Returns false once there is nothing more to do.
    bool deliver_output(Time now) {
        if (tls_) tls_->flush();
        up_.deliver(now, [&](Bytes bytes) {
            const std::size_t sent = unsent_.empty() ? send(bytes) : 0;
            if (is_stream()) unsent_.append(bytes.subspan(sent));
        });
        if (!unsent_.empty()) unsent_.pop(send(unsent_.items()));
        if (in_use || up_.size() > 0) return true;
        if (tls_) tls_->close();
        return false;
    }

protected:
    [[nodiscard]] const netcode::Address& server() const { return server_; }
    [[nodiscard]] virtual bool is_stream() const = 0;

    void received(Bytes bytes) {
        const auto take = [this](Bytes text) { simulated_ ? down_.push(text, Clock::now()) : pass_to_client(text); };
        if (!tls_) return take(bytes);
        if (const Result<void> read = tls_->receive(bytes, take); !read && !failure_) failure_ = read.error().message;
    }

    void failed(const error_code& error) {
        if (failure_) return;
        failure_ =
            error == asio::error::eof ? "the server closed the connection" : server_.text() + ": " + error.message();
    }

private:
    std::size_t send(Bytes bytes) { return tls_ ? tls_->write(bytes) : write(bytes); }

    void pass_to_client(Bytes bytes) {
        if (BareClient* owner = lock_client(client)) owner->receive(id_, bytes, Clock::now());
    }

    SocketId id_;
    netcode::Address server_;
    bool simulated_;
    DelayLine up_;
    DelayLine down_;
    Fifo<std::uint8_t> unsent_;  ///< Stream bytes that have left the simulated link and wait for the socket.
    std::optional<TlsStream> tls_;
    std::optional<std::string> failure_;
};

template <class Protocol>
class SocketOf final : public ClientSocket {
public:
    template <class... Arguments>
    explicit SocketOf(asio::io_context& io, Arguments&&... arguments)
        : ClientSocket(std::forward<Arguments>(arguments)...), socket_(io) {}

    void open() override {
        const auto endpoint = netcode::to_endpoint<typename Protocol::endpoint>(server());
        error_code error;
        if (socket_.open(endpoint.protocol(), error) || socket_.non_blocking(true, error)) return failed(error);
        if constexpr (stream) {
            error = socket_.set_option(tcp::no_delay(true), error);
            socket_.async_connect(endpoint,
                                  [this, alive = shared_from_this()](const error_code& outcome) { start(outcome); });
        } else {
            error = socket_.set_option(asio::socket_base::receive_buffer_size(1 << 20), error);
            start(socket_.connect(endpoint, error));
        }
    }

    void close() override {
        error_code ignored;
        ignored = socket_.close(ignored);
    }

private:
    static constexpr bool stream = std::is_same_v<Protocol, tcp>;

    [[nodiscard]] bool is_stream() const override { return stream; }

    void start(const error_code& outcome) {
        connected_ = !outcome;
        connected_ ? read() : failed(outcome);
    }

    std::size_t write(Bytes bytes) override {
        error_code error;
        const std::size_t sent = connected_ ? socket_.send(asio::buffer(bytes.data(), bytes.size()), 0, error) : 0;
        // A stream's failure is left for the reader to find, after whatever the server said last.
        if (!stream && error == asio::error::connection_refused) refused(error);
        return sent;
    }

    void read() {
        socket_.async_receive(asio::buffer(buffer_),
                              [this, alive = shared_from_this()](const error_code& error, std::size_t size) {
                                  if (!socket_.is_open()) return;
                                  if (!error) {
                                      received({buffer_.data(), size});
                                  } else if (stream) {
                                      failed(error);
                                      return;
                                  } else {
                                      refused(error);
                                  }
                                  read();
                              });
    }

    /// Anyone can forge the ICMP message behind a datagram error, so it only ends a connection that is not yet up.
    void refused(const error_code& error) {
        const std::shared_ptr<BareClient> owner = client.lock();
        if (owner && owner->counters().bytes_received == 0) failed(error);
    }

    typename Protocol::socket socket_;
    bool connected_ = false;
    /// One byte more than a datagram may have, so that a longer one is not cut to a valid size.
    std::array<std::uint8_t, stream ? 16384 : netcode::max_packet_size + 1> buffer_;
};

/// One client, with every socket that it has open.
class ClientSockets final : public Sockets {
public:
    ClientSockets(asio::io_context& io, SocketSettings settings, std::uint64_t seed)
        : io_(io), settings_(std::move(settings)), seed_(seed) {}

    /// Closes the client, since its user may still hold it and it must not use these sockets again.
    ~ClientSockets() override {
        client_->on = {};
        client_->close();
        update(Clock::now());
        client_->abort();
    }
    ClientSockets(const ClientSockets&) = delete;
    ClientSockets& operator=(const ClientSockets&) = delete;

    std::shared_ptr<BareClient> start(ClientOptions options, std::vector<netcode::Address> servers) {
        client_ = std::make_shared<BareClient>(std::move(options), std::move(servers), *this, Clock::now());
        for (const auto& [id, socket] : sockets_) socket->client = client_;
        return client_;
    }

    /// Returns false once there is nothing more to do.
    bool update(Time now) {
        for (const auto& [id, socket] : sockets_) socket->deliver_input(now);
        lock_client(client_)->update(now);
        std::erase_if(sockets_, [&](const auto& entry) {
            if (entry.second->deliver_output(now)) return false;
            entry.second->close();
            return true;
        });
        return !client_->finished() || !sockets_.empty();
    }

private:
    void open(SocketId id, const netcode::Address& server) override {
        std::shared_ptr<ClientSocket>& socket = sockets_[id];
        const std::uint64_t seed = seed_ + (std::uint64_t{id} << 20);
        if (settings_.transport == Transport::Udp) {
            socket = std::make_shared<SocketOf<udp>>(io_, id, server, settings_, seed);
        } else {
            socket = std::make_shared<SocketOf<tcp>>(io_, id, server, settings_, seed);
        }
        socket->client = client_;
        socket->open();
    }

    std::size_t write(SocketId id, Bytes bytes) override { return sockets_.at(id)->offer(bytes); }
    void close(SocketId id) override { sockets_.at(id)->in_use = false; }
    [[nodiscard]] std::string server_name(const netcode::Address& server) const override { return server.text(); }

    asio::io_context& io_;
    SocketSettings settings_;
    std::uint64_t seed_;
    std::map<SocketId, std::shared_ptr<ClientSocket>> sockets_;
    std::shared_ptr<BareClient> client_;
};

}  // namespace

struct Network::Impl {
    asio::io_context io{1};
    asio::executor_work_guard<asio::io_context::executor_type> busy{io.get_executor()};
    std::map<std::filesystem::path, TlsContext> tls_contexts;  ///< By the file of certificates that each trusts.
    std::vector<std::unique_ptr<ClientSockets>> clients;
    std::uint64_t connections = 0;
    bool running = false;  ///< Inside run_for().

    Result<TlsContext> tls_for(const ClientOptions& options) {
        const bool wanted = options.tls || !options.token.empty() || !options.ca_file.empty();
        if (options.transport == Transport::Udp || !wanted) return TlsContext{};
        TlsContext& context = tls_contexts[options.ca_file];
        if (context) return context;
        return make_client_tls(options.ca_file).map([&](const TlsContext& made) { return context = made; });
    }

    void read_waiting() {
        const Time limit = Clock::now() + max_reading_time;
        while (io.poll_one() > 0 && Clock::now() < limit) {
        }
    }

    void update() {
        // By index, since a handler may connect another client.
        for (std::size_t i = 0; i < clients.size(); ++i) {  // NOLINT(modernize-loop-convert)
            if (!clients[i]->update(Clock::now())) clients[i] = nullptr;
        }
        std::erase(clients, nullptr);
    }
};

Network::Network() : impl_(std::make_unique<Impl>()) {}

Network::~Network() = default;

Result<std::shared_ptr<Client>> Network::connect(std::string_view address, ClientOptions options,
                                                 const LinkConditions& simulated) {
    const Result<netcode::ConnectToken> token = parse_token(options.token);
    if (!token && !options.token.empty()) return fail("token: " + token.error().message);
    Result<ResolvedHost> host =
        address.empty() && token ? ResolvedHost{{}, token->terms.servers} : resolve(address, default_port);
    if (!host) return tl::unexpected(host.error());
    const Result<TlsContext> tls = impl_->tls_for(options);
    if (!tls) return tl::unexpected(tls.error());
    const SocketSettings settings{options.transport, simulated, *tls, host->name};
    impl_->clients.push_back(std::make_unique<ClientSockets>(impl_->io, settings, impl_->connections++));
    return impl_->clients.back()->start(std::move(options), std::move(host->addresses));
}

void Network::run_for(Duration duration) {
    // A nested call would re-enter the connection whose message is being handled, and deliver that message again.
    if (impl_->running) return;
    const ScopedFlag running(impl_->running);
    const Time end = Clock::now() + duration;
    do {
        impl_->read_waiting();
        impl_->update();
        impl_->io.run_until(std::min(end, Clock::now() + update_interval));
    } while (Clock::now() < end);
}

}  // namespace tumble
