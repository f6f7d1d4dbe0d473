#include "tumble/net/server.hpp"

#include <csignal>
#include <ctime>
#include <thread>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

#include "http.hpp"
#include "tcp_link.hpp"
#include "tumble/net/step_pool.hpp"
#include "tumble/protocol/admission/tokens.hpp"
#include "tumble/protocol/io/endpoint.hpp"
#include "udp_port.hpp"

namespace tumble::server {
namespace {

/// How long a stopping server waits for its clients to take their goodbyes.
constexpr Duration stop_grace = std::chrono::seconds(2);

/// A free TCP port may be taken for UDP.
constexpr int free_port_tries = 32;

int step_threads(const ServerSettings& settings) {
    return static_cast<int>(settings.threads > 0 ? settings.threads
                                                 : std::max(2U, std::thread::hardware_concurrency()) - 1);
}

Duration read_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

tl::unexpected<Error> cannot_listen(std::string_view kind, const tcp::endpoint& endpoint, const error_code& error) {
    return fail("cannot listen for " + std::string(kind) + " on " + netcode::to_address(endpoint).text() + ": " +
                error.message());
}

HostSettings with_keys(HostSettings settings, const Security& security) {
    settings.admission.keys = security.keys;
    return settings;
}

}  // namespace

/// The calling thread runs the host and every socket. Worlds step on the pool.
class Server::Shell final : Environment {
public:
    Shell(const HostSettings& settings, const ServerSettings& sockets, const Security& security, Log log)
        : settings_(sockets),
          security_(security),
          log_(std::move(log)),
          host_(with_keys(settings, security), *this),
          web_{host_,
               {sockets.origins, sockets.hosts, security.keys.empty()},
               security_.streams,
               settings.limits.message_bytes,
               std::make_shared<AddressCount>(settings.limits.clients_per_address)},
          workers_(step_threads(sockets)),
          pool_(static_cast<std::size_t>(step_threads(sockets))) {}

    Host& host() { return host_; }

    Result<Ports> listen() {
        const asio::ip::address ip = asio::ip::make_address(settings_.bind);
        const tcp::endpoint game(ip, settings_.port);
        for (int tries = 1;; ++tries) {
            if (const error_code error = tcp_.listen(game)) return cannot_listen("TCP", game, error);
            const error_code error = udp_.listen({ip, tcp_.port()});
            if (!error) break;
            if (settings_.port != 0 || tries == free_port_tries) return cannot_listen("UDP", game, error);
        }
        const tcp::endpoint web(ip, settings_.http_port);
        if (const error_code error = http_.listen(web)) return cannot_listen("HTTP", web, error);
        log(LogLevel::Info, "listening on " + netcode::to_address(tcp::endpoint(ip, tcp_.port())).text() +
                                " (UDP and TCP), with HTTP on port " + std::to_string(http_.port()));
        start_admitting();
        return Ports{tcp_.port(), http_.port()};
    }

    void run() {
        tcp_.start();
        udp_.start(host_);
        http_.start();
        await_signal();
        update();
        io_.run();
        pool_.join();
    }

private:
    [[nodiscard]] Time now() const override { return std::chrono::steady_clock::now(); }
    [[nodiscard]] netcode::UnixTime unix_time() const override { return unix_time_now(); }
    [[nodiscard]] Duration thread_time() const override { return read_clock(CLOCK_THREAD_CPUTIME_ID); }
    [[nodiscard]] Duration process_time() const override { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }
    void send_datagram(const netcode::Address& to, Bytes datagram) override { udp_.send(to, datagram); }
    void log(LogLevel level, std::string_view line) override { log_(level, line); }

    void start(std::function<void(physics::Workers&)> work, std::function<void()> done, bool light) override {
        auto job = [this, work = std::move(work), done = std::move(done)]() mutable {
            work(workers_);
            asio::post(io_, [this, done = std::move(done)] {
                done();
                if (host_.next_deadline() < timer_.expiry()) await_deadline();
            });
        };
        light ? asio::post(io_, std::move(job)) : pool_.post(std::move(job));
    }

    void start_admitting() {
        std::string names;
        for (netcode::Address& address : security_.public_addresses) {
            if (address.port == 0) address.port = tcp_.port();
            names += (names.empty() ? "" : " or ") + address.text();
        }
        host_.set_public_addresses(security_.public_addresses);
        if (security_.keys.empty()) {
            log(LogLevel::Warning, "the server is open: it has no key, so anyone who can reach it may play");
            return;
        }
        log(LogLevel::Info, "clients need a token that names " + names);
        if (!security_.streams.tls && settings_.proxies.empty()) {
            log(LogLevel::Warning, "only UDP clients can connect: streams need a TLS certificate or a declared proxy");
        }
    }

    void update() {
        host_.update();
        host_.stopped() || now() > give_up_ ? io_.stop() : await_deadline();
    }

    void await_deadline() {
        timer_.expires_at(host_.next_deadline());
        timer_.async_wait([this](const error_code& cancelled) {
            if (!cancelled) update();
        });
    }

    void await_signal() {
        signals_.async_wait([this](const error_code& /*error*/, int signal) {
            const std::string why = signal == SIGINT ? "it was interrupted (SIGINT)" : "it was told to end (SIGTERM)";
            log(LogLevel::Info, "stopping: " + why);
            host_.stop(why);
            give_up_ = now() + stop_grace;
        });
    }

    ServerSettings settings_;
    Security security_;
    Log log_;
    asio::io_context io_{1};
    asio::signal_set signals_{io_, SIGINT, SIGTERM};
    asio::steady_timer timer_{io_};
    Time give_up_ = Time::max();
    Host host_;
    WebContext web_;
    UdpPort udp_{io_};
    Acceptor tcp_{io_, [this](tcp::socket socket) { serve_tcp(std::move(socket), host_, security_.streams); }};
    Acceptor http_{io_, [this](tcp::socket socket) { serve_http(std::move(socket), web_); }};
    physics::Workers workers_;
    StepPool pool_;  ///< Last, so that its work ends before anything that it uses.
};

Server::Server(const HostSettings& settings, const ServerSettings& sockets, const Security& security, Log log)
    : shell_(std::make_unique<Shell>(settings, sockets, security, std::move(log))) {}

Server::~Server() = default;

Result<Server::Ports> Server::listen() { return shell_->listen(); }

Result<void> Server::add_world(std::string name, std::unique_ptr<Room> room) {
    return shell_->host().add_world(std::move(name), std::move(room));
}

void Server::run() { shell_->run(); }

std::string Server::admin_secret() const { return shell_->host().admin_secret(); }

}  // namespace tumble::server
