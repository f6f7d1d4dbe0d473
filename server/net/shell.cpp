#include "server/net/shell.hpp"

#include <csignal>
#include <ctime>
#include <thread>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>

#include "protocol/admission/tokens.hpp"
#include "sdk/io/endpoint.hpp"
#include "server/net/datagram_sender.hpp"
#include "server/net/http.hpp"
#include "server/net/local_call.hpp"
#include "server/net/memory_trimmer.hpp"
#include "server/net/step_pool.hpp"
#include "server/net/tcp_link.hpp"
#include "server/net/turn_pacer.hpp"
#include "server/net/udp_port.hpp"

namespace tumble::server {
namespace {

/// A port that is free for TCP may be in use for UDP, so several are tried.
constexpr int free_port_tries = 32;

/// How long a server that has stopped waits for its connections' closing handshakes.
constexpr Duration closing_timeout = std::chrono::seconds(1);

/// False if SIGHUP is ignored, as under nohup, or if the program has a handler for it other than SIGTERM's.
bool may_catch_hangup() {
    struct sigaction hangup{};
    struct sigaction terminate{};
    sigaction(SIGHUP, nullptr, &hangup);
    sigaction(SIGTERM, nullptr, &terminate);
    return hangup.sa_handler == SIG_DFL || hangup.sa_handler == terminate.sa_handler;
}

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

class AsioShell final : public Shell {
public:
    explicit AsioShell(Settings settings)
        : settings_(std::move(settings)),
          workers_(step_threads(settings_.server)),
          network_workers_(step_threads(settings_.server)),
          pool_(static_cast<std::size_t>(step_threads(settings_.server))) {
        if (may_catch_hangup()) signals_.add(SIGHUP);
    }

    Result<Ports> listen() override {
        const ServerSettings& server = settings_.server;
        const asio::ip::address ip = asio::ip::make_address(server.bind);
        const tcp::endpoint game(ip, server.port);
        for (int tries = 1;; ++tries) {
            if (const error_code error = tcp_.listen(game)) return cannot_listen("TCP", game, error);
            const error_code error = udp_.listen({ip, tcp_.port()});
            if (!error) break;
            if (server.port != 0 || tries == free_port_tries) return cannot_listen("UDP", game, error);
        }
        const tcp::endpoint web(ip, server.http_port);
        if (const error_code error = http_.listen(web)) return cannot_listen("HTTP", web, error);
        return Ports{tcp_.port(), http_.port()};
    }

    void run(TransportListener& host, Handlers handlers) override {
        host_ = &host;
        handlers_ = std::move(handlers);
        web_.emplace(WebContext{host,
                                handlers_.routes,
                                {settings_.server.origins, settings_.server.hosts, settings_.security.keys.empty()},
                                settings_.security.streams,
                                settings_.max_message_bytes,
                                std::make_shared<AddressCount>(settings_.http_connections_per_address),
                                connections_});
        tcp_.start();
        udp_.start([this](std::span<const netcode::Datagram> datagrams) {
            pacer_.count(datagrams.size() - 1);
            host_->receive_datagrams(datagrams, network_workers_);
        });
        http_.start();
        await_signal();
        try {
            update();
            take_turns();
        } catch (...) {
            pool_.join();
            throw;
        }
        sender_.drain();
        pool_.join();
    }

    void post(std::function<void()> task) override { asio::post(io_, std::move(task)); }
    void call(LocalCall call) override { start_local_call(io_, std::move(call)); }

    [[nodiscard]] Time now() const override { return std::chrono::steady_clock::now(); }
    [[nodiscard]] netcode::UnixTime unix_time() const override { return unix_time_now(); }
    [[nodiscard]] Duration thread_time() const override { return read_clock(CLOCK_THREAD_CPUTIME_ID); }
    [[nodiscard]] Duration process_time() const override { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }
    [[nodiscard]] std::uint64_t draw_seed() const override { return netcode::random<std::uint64_t>() >> 11; }
    void world_freed(std::size_t bodies) override { trimmer_.world_freed(bodies); }
    void log(LogLevel level, std::string_view line) override { settings_.log(level, line); }

    void send_datagram(const netcode::Address& to, const netcode::UnsealedPacket& packet) override {
        sender_.send(to, packet);
        if (std::exchange(flush_posted_, true)) return;
        // The handlers that are ready run first, and add to the batch.
        asio::post(io_, [this] {
            flush_posted_ = false;
            sender_.flush();
        });
    }

    void start(std::function<void(physics::Workers&)> work, std::function<void()> done) override {
        pool_.post([this, work = std::move(work), done = std::move(done)]() mutable {
            const Time began = now();
            work(workers_);
            asio::post(io_, [this, done = std::move(done)] {
                done();
                if (host_->next_deadline() < timer_.expiry()) await_deadline();
            });
            pacer_.job_ended(now() - began);
        });
    }

private:
    void take_turns() {
        while (io_.run_one() > 0) {
            pacer_.count(1);
            const Time began = now();
            if (!pacer_.busy(began)) continue;
            pacer_.count(io_.poll());
            pacer_.sleep_until(pacer_.next_turn(began, host_->next_deadline()));
        }
    }

    void update() {
        pacer_.note_update(now());
        host_->update();
        if (!closed_by_ && !handlers_.go_on()) shut_down_connections();
        const bool over = closed_by_ && (connections_->empty() || now() >= *closed_by_);
        over ? io_.stop() : await_deadline();
    }

    void shut_down_connections() {
        closed_by_ = now() + closing_timeout;
        for (StreamConnection* connection : *connections_) connection->shut_down();
    }

    void accept_tcp(tcp::socket socket) {
        if (!closed_by_) serve_tcp(std::move(socket), *host_, settings_.security.streams, connections_);
    }

    void accept_http(tcp::socket socket) {
        if (!closed_by_) serve_http(std::move(socket), web_.value());
    }

    void await_deadline() {
        timer_.expires_at(host_->next_deadline());
        timer_.async_wait([this](const error_code& cancelled) {
            if (!cancelled) update();
        });
    }

    void await_signal() {
        signals_.async_wait([this](const error_code& /*error*/, int signal) {
            handlers_.on_signal(signal);
            await_signal();
        });
    }

    Settings settings_;
    asio::io_context io_{1};
    asio::signal_set signals_{io_, SIGINT, SIGTERM};
    asio::steady_timer timer_{io_};
    TransportListener* host_ = nullptr;
    Handlers handlers_;
    std::optional<WebContext> web_;
    std::shared_ptr<StreamConnections> connections_ = std::make_shared<StreamConnections>();
    std::optional<Time> closed_by_;  ///< Set once the server has stopped, and only its connections are left to close.
    UdpPort udp_{io_};
    Acceptor tcp_{io_, std::bind_front(&AsioShell::accept_tcp, this)};
    Acceptor http_{io_, std::bind_front(&AsioShell::accept_http, this)};
    physics::Workers workers_;
    physics::Workers network_workers_;  ///< Apart from the jobs', so that the network thread never waits for a step.
    DatagramSender sender_{DatagramSender::threads_for(workers_.threads()),
                           [this](auto datagrams) { udp_.send(datagrams); }};
    bool flush_posted_ = false;
    TurnPacer pacer_;
    StepPool pool_;  ///< After all that its work uses, so that the work ends first.
    MemoryTrimmer trimmer_{io_, pool_};
};

}  // namespace

std::unique_ptr<Shell> Shell::make(Settings settings) { return std::make_unique<AsioShell>(std::move(settings)); }

}  // namespace tumble::server
