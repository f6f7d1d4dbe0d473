// Messages go into a live world. A request's number chooses its sender: 0 modulo 4 an admin, else one of two players.
#include <algorithm>

#include "server/session/host.hpp"
#include "tests/fuzz/fuzzing.hpp"

namespace tumble::fuzz {
namespace {

using namespace server;

class Bench final : Environment {
public:
    Bench() {
        std::vector<BodyDef> bodies{{.name = "floor", .shape = Plane{}},
                                    {.name = "crate", .shape = Box{{1, 1, 1}}, .position = {0, 1, 0}}};
        require(host_.worlds()
                    .add("main", *Simulation::create({.bodies = bodies}, simulation_limits({})), true)
                    .has_value(),
                "it starts");
        for (Guest& guest : guests_) {
            guest.player = &host_.players().admit(*guest.connection, {}, protocol_version);
            guest.player->close = [&](const Goodbye&) {
                host_.players().dismiss(*std::exchange(guest.player, nullptr));
            };
            host_.requests().handle(*guest.player, {1, JoinWorld{.packed = &guest == &guests_[1], .predict = true}});
        }
        guests_[0].player->grant.role = Role::Admin;
    }

    void send(Bytes bytes) {
        auto message = decode(bytes, Sender::Client);
        if (!message) return;
        Player* sender = guests_[std::min(message->request % 4, 2U)].player;
        if (sender != nullptr) host_.requests().handle(*sender, std::move(*message));
        tick();
    }

    void tick() {
        now_ += std::chrono::milliseconds(17);
        host_.update();
        while (!finishing_.empty()) {
            for (const auto& done : std::exchange(finishing_, {})) done();
        }
        for (Guest& guest : guests_) guest.connection->flush(now_);
    }

private:
    /// A client that checks that every message from the server decodes.
    struct Guest final : Outlet {
        std::size_t write(Bytes bytes) override {
            const auto check = [](Bytes message) {
                const auto read = decode(message, Sender::Server);
                require(read.has_value(), read ? "" : read.error().error.c_str());
            };
            require(reader->receive(bytes, {}, check).has_value(), "the server's stream is well framed");
            return bytes.size();
        }

        PacketQueue unused;
        std::unique_ptr<channel::Connection> reader = channel::make_connection(Transport::Tcp, unused, {1 << 26});
        std::unique_ptr<channel::Connection> connection = channel::make_connection(Transport::Tcp, *this, {});
        Player* player = nullptr;
    };

    [[nodiscard]] Time now() const override { return now_; }
    [[nodiscard]] netcode::UnixTime unix_time() const override { return 0; }
    void send_datagram(const netcode::Address& /*to*/, const netcode::UnsealedPacket& /*packet*/) override {}
    void log(LogLevel /*level*/, std::string_view /*line*/) override {}

    void start(std::function<void(physics::Workers&)> work, std::function<void()> done) override {
        work(workers_);
        finishing_.push_back(std::move(done));
    }

    Time now_;
    physics::Workers workers_;
    std::vector<std::function<void()>> finishing_;
    std::array<Guest, 3> guests_;
    Host host_{{}, *this};
};

}  // namespace

void run(Bytes input) {
    // Messages are told apart by their file identifier, which survives mutation better than sizes would.
    constexpr std::array<std::uint8_t, 4> identifier{'T', 'M', 'B', 'L'};
    constexpr std::size_t header = 8;
    Bench bench;
    while (input.size() > header) {
        const auto next = std::ranges::search(input.subspan(header), identifier);
        const std::size_t size =
            next.empty() ? input.size() : static_cast<std::size_t>(next.begin() - input.begin()) - 4;
        bench.send(input.first(size));
        input = input.subspan(size);
    }
    bench.tick();
    bench.tick();
}

}  // namespace tumble::fuzz
