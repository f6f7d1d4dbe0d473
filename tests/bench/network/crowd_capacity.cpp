// Prints how many clients a server carries over in-memory links: the number at which its work for a tick takes the
// whole tick. The arguments are a scene and the number of worker threads. Real clients play the crowd in virtual time,
// and only the server's turns are timed, by the wall clock.

#include <deque>
#include <future>
#include <iostream>
#include <random>

#include "sdk/core/bare_client.hpp"
#include "server/assets/scene_file.hpp"
#include "server/net/datagram_sender.hpp"
#include "server/net/step_pool.hpp"
#include "server/session/host.hpp"

namespace tumble {
namespace {

using namespace std::chrono_literals;
using Packets = std::vector<std::vector<std::uint8_t>>;

constexpr Duration tick_time = 16'666'667ns;
constexpr int ticks_per_second = 60;
constexpr std::size_t datagrams_per_read = 256;

/// Plays as the crowd's bots do: it walks a view of 10 m about, and pushes a body twice a second.
class Walker final : Sockets {
public:
    Walker(std::uint16_t number, Time now)
        : address{netcode::Address::Family::V4, {127, 0, 0, 1}, number},
          random_(number + 1U),
          client_({.history = 0, .events_when_drawn = false, .decode_snapshots = false}, {netcode::Address{}}, *this,
                  now) {
        view_.center = {between(-12, 12), 0, between(-12, 12)};
        client_.on.spawned = [this](const ReplicaBody& body) {
            if (body.info.motion == Motion::Dynamic) target_ = body.info.id;
        };
        client_.join({.packed = true, .budget = 32'000, .view = view_});
    }

    void play(int tick, Time now) {
        for (const auto& datagram : std::exchange(down, {})) client_.receive(0, datagram, now);
        const int turn = tick + address.port;
        if (client_.joined() && turn % ticks_per_second == 0) {
            const double heading = between(-3.14, 3.14);
            view_.center.x = std::clamp(view_.center.x + 1.5 * std::cos(heading), -14.0, 14.0);
            view_.center.z = std::clamp(view_.center.z + 1.5 * std::sin(heading), -14.0, 14.0);
            client_.set_view(view_);
        }
        if (const ReplicaBody* body = client_.replica().find(target_); body != nullptr && turn % 30 == 7) {
            const double mass = body->info.mass;
            client_.send(Impulse{.body = target_, .impulse = {mass * between(-1, 1), 0, mass * between(-1, 1)}});
        }
        client_.update(now + 2ms);
    }

    [[nodiscard]] bool joined() const { return client_.joined(); }

    netcode::Address address;
    Packets up, down;

private:
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

    void open(SocketId /*socket*/, const netcode::Address& /*server*/) override {}
    void close(SocketId /*socket*/) override {}
    std::size_t write(SocketId /*socket*/, Bytes bytes) override {
        return up.emplace_back(bytes.begin(), bytes.end()).size();
    }

    std::mt19937 random_;
    View view_{.radius = 10};
    BodyId target_ = BodyId::None;
    BareClient client_;
};

/// The server's threads as the real shell arranges them, with memory in place of the socket.
class Crowd final : server::Environment {
public:
    Crowd(const char* scene, int threads)
        : workers_(threads),
          network_workers_(threads),
          host_(settings(), *this),
          sender_(server::DatagramSender::threads_for(workers_.threads()), std::bind_front(&Crowd::carry, this)),
          pool_(static_cast<std::size_t>(threads)) {
        auto sim = server::load_simulation(scene, simulation_limits(settings().limits));
        if (!sim) throw std::runtime_error(sim.error().message);
        if (const Result<void> added = host_.worlds().add("main", std::move(*sim)); !added)
            throw std::runtime_error(added.error().message);
    }

    /// The seconds that the server works in a tick with that many clients, or with as many as it had before.
    double measure(std::size_t clients) {
        while (walkers_.size() < clients) {
            walkers_.emplace_back(static_cast<std::uint16_t>(walkers_.size()), now_);
            if (walkers_.size() % 50 == 0) tick();
        }
        for (int waited = 0; waited < ticks_per_second || !std::ranges::all_of(walkers_, &Walker::joined); ++waited) {
            if (waited > 20 * ticks_per_second) throw std::runtime_error("some clients did not join");
            tick();
        }
        // Work recurs every ten ticks. The median leaves out what else the machine was doing.
        std::array<double, 9> means{};
        for (double& mean : means) {
            for (int i = 0; i < 10; ++i) mean += to_seconds(tick()) / 10;
        }
        std::ranges::sort(means);
        return means[means.size() / 2];
    }

    [[nodiscard]] std::size_t size() const { return walkers_.size(); }

private:
    static server::HostSettings settings() {
        server::HostSettings settings;
        settings.limits.clients = 65'000;
        return settings;
    }

    /// Returns how long the server's turn took.
    Duration tick() {
        now_ += tick_time;
        std::vector<netcode::Datagram> arrived;
        for (const Walker& walker : walkers_) {
            for (const auto& datagram : walker.up) arrived.push_back({walker.address, datagram});
        }

        const Time start = std::chrono::steady_clock::now();
        host_.update();
        for (std::span rest = arrived; !rest.empty(); rest = rest.subspan(std::min(rest.size(), datagrams_per_read)))
            host_.receive_datagrams(rest.first(std::min(rest.size(), datagrams_per_read)), network_workers_);
        for (; !jobs_.empty(); jobs_.pop_front()) {
            sender_.flush();
            jobs_.front().first.get();
            jobs_.front().second();
        }
        sender_.drain();
        const Duration took = std::chrono::steady_clock::now() - start;

        for (const Parcel& parcel : std::span(parcels_).first(parcel_count_.exchange(0)))
            walkers_[parcel.port].down.emplace_back(parcel.bytes.begin(), parcel.bytes.begin() + parcel.size);
        ++ticks_;
        for (Walker& walker : walkers_) {
            walker.up.clear();
            walker.play(ticks_, now_);
        }
        return took;
    }

    void carry(std::span<const netcode::Datagram> datagrams) {
        for (std::size_t at = parcel_count_.fetch_add(datagrams.size()); const auto& [to, bytes] : datagrams) {
            Parcel& parcel = parcels_.at(at++);
            parcel.port = to.port;
            parcel.size = static_cast<std::uint16_t>(bytes.size());
            std::copy_n(bytes.data(), bytes.size(), parcel.bytes.data());
        }
    }

    [[nodiscard]] Time now() const override { return now_; }
    [[nodiscard]] netcode::UnixTime unix_time() const override { return 0; }
    void log(server::LogLevel /*level*/, std::string_view /*line*/) override {}
    void send_datagram(const netcode::Address& to, const netcode::UnsealedPacket& packet) override {
        sender_.send(to, packet);
    }

    void start(std::function<void(physics::Workers&)> work, std::function<void()> done) override {
        const auto job =
            std::make_shared<std::packaged_task<void()>>([this, work = std::move(work)] { work(workers_); });
        jobs_.emplace_back(job->get_future(), std::move(done));
        pool_.post([job] { (*job)(); });
    }

    struct Parcel {
        std::uint16_t port = 0;
        std::uint16_t size = 0;
        netcode::PacketBuffer bytes{};
    };

    Time now_ = Time{} + 1h;
    int ticks_ = 0;
    std::deque<Walker> walkers_;                                 ///< By port.
    std::vector<Parcel> parcels_ = std::vector<Parcel>(65'536);  ///< What the server has sent in this turn.
    std::atomic<std::size_t> parcel_count_ = 0;
    std::deque<std::pair<std::future<void>, std::function<void()>>> jobs_;
    physics::Workers workers_, network_workers_;
    server::Host host_;
    server::DatagramSender sender_;
    server::StepPool pool_;
};

/// Each round scales the crowd by the time that is left, and so comes closer to the answer.
double find_capacity(Crowd& crowd) {
    double capacity = 1000;
    for (int round = 0; round < 4; ++round) {
        const double seconds = crowd.measure(static_cast<std::size_t>(capacity));
        capacity = static_cast<double>(crowd.size()) * to_seconds(tick_time) / seconds;
        std::cerr << "    " << crowd.size() << " clients take " << 1000 * seconds << " ms a tick\n";
        if (seconds > 0.95 * to_seconds(tick_time)) break;
    }
    return capacity;
}

}  // namespace
}  // namespace tumble

int main(int argc, char** argv) {
    try {
        if (argc != 3) throw std::invalid_argument("expected a scene and a number of threads");
        tumble::Crowd crowd(argv[1], std::stoi(argv[2]));
        std::cout << tumble::find_capacity(crowd) << '\n';
    } catch (const std::exception& error) {
        std::cerr << "crowd_capacity: " << error.what() << '\n';
        return 1;
    }
}
