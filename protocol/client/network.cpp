#include "tumble/protocol/client/network.hpp"

#include <charconv>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>

#include "tumble/protocol/channel/fifo.hpp"
#include "tumble/protocol/io/endpoint.hpp"
#include "tumble/protocol/message/text.hpp"
#include "tumble/protocol/netcode/packet.hpp"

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

Result<netcode::Address> resolve(asio::io_context& io, std::string_view text) {
    std::string_view host = text;
    std::uint16_t port = default_port;
    // A bare IPv6 address has several colons and no port.
    const std::size_t colon = text.rfind(':');
    if (colon != text.npos && (colon == text.find(':') || text[colon - 1] == ']')) {
        host = text.substr(0, colon);
        const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), port);
        if (error != std::errc{} || end != text.data() + text.size() || port == 0) {
            return fail(quote(text) + ": the port must be a number from 1 to 65535");
        }
    }
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    if (host.empty()) return fail(quote(text) + ": expected HOST:PORT");

    error_code error;
    const auto found = tcp::resolver(io).resolve(host, std::to_string(port), tcp::resolver::numeric_service, error);
    if (error) return fail("cannot find the host " + quote(host) + ": " + error.message());
    const auto v4 =
        std::find_if(found.begin(), found.end(), [](const auto& entry) { return entry.endpoint().address().is_v4(); });
    return netcode::to_address((v4 == found.end() ? found.begin() : v4)->endpoint());
}

/// One client's socket, behind an optional simulated link.
class ClientSocket : public Outlet, public std::enable_shared_from_this<ClientSocket> {
public:
    ClientSocket(ClientOptions options, const netcode::Address& server, const LinkConditions& link, std::uint64_t seed)
        : server_(server),
          simulated_(!link.perfect()),
          up_(options.transport, link, 2 * seed),
          down_(options.transport, link, 2 * seed + 1),
          client_(std::make_shared<Client>(std::move(options), server, *this, Clock::now())) {}

    [[nodiscard]] const std::shared_ptr<Client>& client() const { return client_; }

    virtual error_code open() = 0;
    virtual void close() = 0;

    /// Returns false once there is nothing more to do.
    bool update(Time now) {
        dismiss_if_abandoned();
        down_.deliver(now, [&](Bytes bytes) { client_->receive(bytes, now); });
        if (failure_ && down_.size() == 0) client_->transport_closed(*failure_);
        client_->update(now);
        up_.deliver(now, [&](Bytes bytes) {
            if (unsent_.empty()) bytes = bytes.subspan(send(bytes));
            unsent_.append(bytes);
        });
        if (!unsent_.empty()) unsent_.pop(send(unsent_.items()));
        return client_->state() != Client::State::Closed || up_.size() > 0;
    }

    /// Says goodbye, and calls no more handlers: what they refer to may be gone.
    void dismiss() {
        client_->on = {};
        client_->close();
    }

protected:
    [[nodiscard]] const netcode::Address& server() const { return server_; }

    virtual std::size_t send(Bytes bytes) = 0;

    void received(Bytes bytes) {
        dismiss_if_abandoned();
        if (simulated_) {
            down_.push(bytes, Clock::now());
        } else {
            client_->receive(bytes, Clock::now());
        }
    }

    void failed(const error_code& error) {
        failure_ =
            error == asio::error::eof ? "the server closed the connection" : server_.text() + ": " + error.message();
    }

private:
    std::size_t write(Bytes bytes) final {
        if (!simulated_) return send(bytes);
        up_.push(bytes, Clock::now());
        return bytes.size();
    }

    void dismiss_if_abandoned() {
        if (client_.use_count() == 1) dismiss();
    }

    netcode::Address server_;
    bool simulated_;
    DelayLine up_;
    DelayLine down_;
    Fifo<std::uint8_t> unsent_;  ///< Of a stream: through the simulated link, but not yet taken by the socket.
    std::optional<std::string> failure_;
    std::shared_ptr<Client> client_;
};

template <class Protocol>
class SocketOf final : public ClientSocket {
public:
    template <class... Arguments>
    explicit SocketOf(asio::io_context& io, Arguments&&... arguments)
        : ClientSocket(std::forward<Arguments>(arguments)...), socket_(io) {}

    error_code open() override {
        const auto endpoint = netcode::to_endpoint<typename Protocol::endpoint>(server());
        error_code error;
        if (socket_.open(endpoint.protocol(), error) || socket_.non_blocking(true, error)) return error;
        if constexpr (stream) {
            error = socket_.set_option(tcp::no_delay(true), error);
        } else {
            error = socket_.set_option(asio::socket_base::receive_buffer_size(1 << 20), error);
        }
        socket_.async_connect(endpoint, [this, alive = shared_from_this()](const error_code& outcome) {
            connected_ = !outcome;
            connected_ ? read() : failed(outcome);
        });
        return error;
    }

    void close() override {
        error_code ignored;
        ignored = socket_.close(ignored);
    }

private:
    static constexpr bool stream = std::is_same_v<Protocol, tcp>;

    std::size_t send(Bytes bytes) override {
        error_code error;
        const std::size_t sent = connected_ ? socket_.send(asio::buffer(bytes.data(), bytes.size()), 0, error) : 0;
        // A stream's failure is left for the reader to find, after whatever the server said last.
        if (!stream && error == asio::error::connection_refused) refused(error);
        return stream ? sent : bytes.size();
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
        if (client()->counters().bytes_received == 0) failed(error);
    }

    typename Protocol::socket socket_;
    bool connected_ = false;
    /// One byte more than a datagram may have, so that a longer one is not cut to a valid size.
    std::array<std::uint8_t, stream ? 16384 : netcode::max_packet_size + 1> buffer_;
};

}  // namespace

struct Network::Shell {
    asio::io_context io{1};
    asio::executor_work_guard<asio::io_context::executor_type> busy{io.get_executor()};
    std::vector<std::shared_ptr<ClientSocket>> sockets;
    std::uint64_t connections = 0;

    void read_waiting() {
        const Time limit = Clock::now() + max_reading_time;
        while (io.poll_one() > 0 && Clock::now() < limit) {
        }
    }

    void update() {
        // By index, since a handler may connect another client.
        for (std::size_t i = 0; i < sockets.size(); ++i) {  // NOLINT(modernize-loop-convert)
            if (sockets[i]->update(Clock::now())) continue;
            sockets[i]->close();
            sockets[i] = nullptr;
        }
        std::erase(sockets, nullptr);
    }
};

Network::Network() : shell_(std::make_unique<Shell>()) {}

Network::~Network() {
    for (const auto& socket : shell_->sockets) {
        socket->dismiss();
        socket->update(Clock::now());
        socket->client()->transport_closed({});
    }
}

Result<std::shared_ptr<Client>> Network::connect(std::string_view address, ClientOptions options,
                                                 const LinkConditions& simulated) {
    const Result<netcode::Address> server = resolve(shell_->io, address);
    if (!server) return tl::unexpected(server.error());
    std::shared_ptr<ClientSocket> socket;
    const std::uint64_t seed = shell_->connections++;
    if (options.transport == Transport::Udp) {
        socket = std::make_shared<SocketOf<udp>>(shell_->io, std::move(options), *server, simulated, seed);
    } else {
        socket = std::make_shared<SocketOf<tcp>>(shell_->io, std::move(options), *server, simulated, seed);
    }
    if (const error_code error = socket->open()) return fail("cannot open a socket: " + error.message());
    return shell_->sockets.emplace_back(std::move(socket))->client();
}

void Network::run_for(Duration duration) {
    const Time end = Clock::now() + duration;
    do {
        shell_->read_waiting();
        shell_->update();
        shell_->io.run_until(std::min(end, Clock::now() + update_interval));
    } while (Clock::now() < end);
}

}  // namespace tumble
