#pragma once

#include <deque>
#include <random>

#include <gmock/gmock.h>

#include "protocol/admission/tokens.hpp"
#include "tests/host/wire.hpp"

namespace tumble::test {

using namespace std::chrono_literals;

inline constexpr LinkConditions usual_link{.round_trip = 100ms};

/// Where the rig's server is.
inline constexpr netcode::Address rig_server{netcode::Address::Family::V4, {192, 0, 2, 200}, default_port};

inline std::string transport_name(const testing::TestParamInfo<Transport>& test) {
    return test.param == Transport::Udp ? "Udp" : "Tcp";
}

class Rig;

/// A real client, its link to the rig's server, and a record of what it was told.
class Seat final : Sockets {
public:
    Seat(Rig& rig, const ClientOptions& options, const LinkConditions& link, std::uint64_t seed);

    /// Sends a command, and runs the rig until it is answered.
    CommandResult run(Command command);
    CommandResult await(RequestId request);

    /// The body of that name, which must be in the replica.
    [[nodiscard]] const ReplicaBody& body(std::string_view name) const;
    [[nodiscard]] bool sees(std::string_view name) const { return client.replica().find(name) != nullptr; }
    [[nodiscard]] bool closed() const { return client.state() == Client::State::Closed; }

    /// The names and states of the replica's bodies, oldest first.
    [[nodiscard]] std::vector<std::pair<BodyInfo, BodyState>> world() const;

    /// Runs the rig, and returns the bytes a second that it received.
    double download_rate(Duration duration = 1s);

    /// Adds a message of the test's own making to a TCP client's stream.
    void inject(Bytes message);

    /// The sockets that it has open now are severed, and their datagrams come from other ports.
    void change_address();

    /// Its streams break, with what is in them, and both ends are told.
    void reset_streams();

private:
    friend class Rig;

    void open(SocketId socket, const netcode::Address& server) override;
    std::size_t write(SocketId socket, Bytes bytes) override;
    void close(SocketId socket) override { wires_.at(socket).open_at_client = false; }
    void run_server_side();
    void carry_stream(Wire& wire);
    void run_client_side();
    [[nodiscard]] Time local_time() const;

    Rig& rig_;
    bool stream_;
    std::uint64_t seed_;
    Time started_;
    std::deque<Wire> wires_;  ///< By socket.

public:
    struct Direction {
        LinkConditions conditions;
    };

    Direction up;
    Direction down;
    bool offline = false;  ///< Its datagrams are lost, and its streams wait.
    BareClient client;
    bool running = true;     ///< False: its process is stalled, or gone.
    bool reading = true;     ///< False: it runs, but leaves its socket unread.
    double clock_error = 0;  ///< The fraction by which its clock is fast.
    std::vector<std::pair<RequestId, CommandResult>> results;
    std::vector<Event> events;
    std::optional<Statistics> statistics;
    std::function<void(Bytes)> tap;  ///< If set, it is shown every byte that the client receives.
};

/// A real host and real clients, joined by simulated links, in virtual time. The same seed gives the same run.
class Rig final : server::Environment {
public:
    /// `scene` becomes the world "main".
    explicit Rig(server::Scene scene = {}, const server::HostSettings& settings = {}, std::uint64_t seed = 1);

    /// `open` gives the host its worlds.
    Rig(const server::HostSettings& settings, const std::function<void(server::Host&)>& open);

    Seat& connect(const ClientOptions& options, const LinkConditions& link = usual_link);

    /// Connects, and runs until the client has joined "main".
    Seat& join(Transport transport, const LinkConditions& link = usual_link, const JoinWorld& world = {});

    void run(Duration duration);

    /// Returns whether the condition came true within the limit.
    bool run_until(const std::function<bool()>& condition, Duration limit = 20s);

    /// Asks through that seat, and runs until the answer comes.
    Statistics statistics(Seat& seat);

    /// How many steps all worlds have finished.
    [[nodiscard]] std::uint64_t ticks() const { return host.counters().ticks; }

    /// Keeps back the jobs that `start_jobs` starts, as if they took long, until release_jobs(). Others go on.
    void hold_jobs(const std::function<void()>& start_jobs);
    void release_jobs();

    [[nodiscard]] Time now() const override { return in_job_ ? now_ + (job_time_ += stage_work) : now_; }

private:
    friend class Seat;

    [[nodiscard]] netcode::UnixTime unix_time() const override { return wall_clock; }
    [[nodiscard]] Duration thread_time() const override { return thread_time_ += query_work; }
    void send_datagram(const netcode::Address& to, const netcode::UnsealedPacket& packet) override;
    void start(std::function<void(physics::Workers&)> work, std::function<void()> done) override;
    void log(server::LogLevel /*level*/, std::string_view line) override { (logged += line) += '\n'; }
    void world_freed(std::size_t bodies) override { freed_worlds.push_back(bodies); }
    void step();
    netcode::Address take_port();

    Time now_ = Time{} + 49 * 24h;  ///< 32-bit milliseconds would wrap about here.
    Duration oversleep_{};
    mutable Duration thread_time_{};
    std::uint64_t seed_;
    std::minstd_rand random_;
    std::deque<std::pair<Time, std::function<void()>>> finishing_;
    bool in_job_ = false;
    mutable Duration job_time_{};
    bool holding_ = false;
    std::vector<std::function<void()>> held_;
    std::vector<Wire*> wires_;  ///< By port. Null where nobody listens.
    std::deque<Seat> seats_;

public:
    bool server_running = true;
    bool tls = true;                   ///< Whether new streams count as secret.
    Duration tick_work{};              ///< How long each step takes.
    Duration stage_work{};             ///< How long a job takes between two readings of the clock.
    Duration query_work{};             ///< The processor time that each query, and each metered step, takes.
    Duration late_wake_up{};           ///< The most that the server oversleeps.
    std::uint8_t client_host = 1;      ///< New sockets are at the address 192.0.2 and this.
    ProtocolVersions client_versions;  ///< What new clients speak.
    netcode::UnixTime wall_clock = 1'800'000'000;
    std::size_t largest_datagram = 0;
    std::uint64_t bytes_sent = 0;  ///< In datagrams, before any is lost.
    std::string logged;
    std::vector<std::size_t> freed_worlds;  ///< How many bodies each had.
    /// What jobs share their work on. With more than one thread, the bytes of snapshots differ from run to run.
    std::unique_ptr<physics::Workers> workers = std::make_unique<physics::Workers>();
    server::Host host;
};

/// A floor at y = 0 under these bodies.
server::Scene scene_with_floor(std::vector<BodyDef> bodies = {});

/// 80 kg, with a radius of half a metre.
BodyDef ball(std::string name, Vec3 position);

/// Balls in a grid that bounce on the floor for ever.
server::Scene bouncing_balls(int count);

/// 900 cubes on a grid of 1 m, each thrown up spinning once a second.
server::Scene storm(int seconds);

}  // namespace tumble::test
