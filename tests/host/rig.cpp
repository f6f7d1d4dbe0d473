#include "tests/host/rig.hpp"

#include <cmath>
#include <stdexcept>

#include "protocol/channel/resumable_stream.hpp"

namespace tumble::test {
namespace {

constexpr Duration rig_step = 1ms;

std::vector<netcode::Address> servers_for(const ClientOptions& options) {
    // A token for another server is shown to this one all the same.
    const Result<netcode::ConnectToken> token = parse_token(options.token);
    const bool names_ours = token && std::ranges::count(token->terms.servers, rig_server) > 0;
    return names_ours ? token->terms.servers : std::vector{rig_server};
}

}  // namespace

Seat::Seat(Rig& rig, const ClientOptions& options, const LinkConditions& link, std::uint64_t seed)
    : rig_(rig),
      stream_(options.transport != Transport::Udp),
      seed_(seed),
      started_(rig.now()),
      up{link},
      down{link},
      client(options, servers_for(options), *this, started_, rig.client_versions) {
    client.on = {
        .result = [this](RequestId request, const CommandResult& result) { results.emplace_back(request, result); },
        .event = [this](const Event& event) { events.push_back(event); },
        .statistics = [this](const Statistics& answer) { statistics = answer; },
    };
}

CommandResult Seat::run(Command command) { return await(client.send(std::move(command))); }

CommandResult Seat::await(RequestId request) {
    const auto find = [&] { return std::ranges::find(results, request, &decltype(results)::value_type::first); };
    if (!rig_.run_until([&] { return find() != results.end(); })) throw std::runtime_error("no result came");
    return find()->second;
}

const ReplicaBody& Seat::body(std::string_view name) const {
    if (!sees(name)) throw std::runtime_error("the replica has no " + std::string(name));
    return *client.replica().find(name);
}

std::vector<std::pair<BodyInfo, BodyState>> Seat::world() const {
    std::vector<std::pair<BodyInfo, BodyState>> bodies;
    for (const ReplicaBody* body : client.replica().bodies()) bodies.emplace_back(body->info, body->state());
    return bodies;
}

double Seat::download_rate(Duration duration) {
    const std::uint64_t before = client.counters().bytes_received;
    rig_.run(duration);
    return static_cast<double>(client.counters().bytes_received - before) / to_seconds(duration);
}

void Seat::inject(Bytes message) { write(wires_.back().id, channel::framed(message)); }

void Seat::change_address() {
    for (Wire& wire : wires_) {
        if (!std::exchange(wire.severed, true)) wire.moved = rig_.take_port();
    }
}

void Seat::reset_streams() {
    if (!stream_) return;
    for (Wire& wire : wires_) {
        wire.severed = true;
        if (std::exchange(wire.open_at_server, false) && wire.accepted) rig_.host.stream_closed(wire, {});
    }
    // The client may open a new socket when it hears that one has closed.
    for (SocketId id = 0, count = static_cast<SocketId>(wires_.size()); id < count; ++id)
        client.socket_closed(id, "reset");
}

void Seat::open(SocketId socket, const netcode::Address& server) {
    const Transport transport = stream_ ? Transport::Tcp : Transport::Udp;
    Wire& wire =
        wires_.emplace_back(socket, transport, rig_.take_port(), rig_.now_, seed_ + (std::uint64_t{socket} << 40));
    rig_.wires_.back() = &wire;
    wire.down.conditions = down.conditions;
    wire.tls = rig_.tls;
    wire.reaches_server = server == rig_server;
}

std::size_t Seat::write(SocketId socket, Bytes bytes) {
    Wire& wire = wires_.at(socket);
    // A datagram's first byte says whether it left after the address changed.
    std::vector<std::uint8_t> piece(bytes.begin(), bytes.end());
    if (!stream_) piece.insert(piece.begin(), wire.severed ? 1 : 0);
    wire.up.conditions = up.conditions;
    wire.up.push(piece, rig_.now());
    return bytes.size();
}

void Seat::run_server_side() {
    for (Wire& wire : wires_) {
        wire.down.conditions = down.conditions;
        if (!wire.reaches_server) continue;
        if (stream_) {
            carry_stream(wire);
            continue;
        }
        wire.up.deliver(rig_.now(), [&](Bytes bytes) {
            const netcode::Datagram datagram{bytes[0] == 0 ? wire.address : wire.moved, bytes.subspan(1)};
            if (!offline) rig_.host.receive_datagrams({&datagram, 1}, *rig_.workers);
        });
    }
}

void Seat::carry_stream(Wire& wire) {
    if (offline || wire.severed || !wire.open_at_server) return;
    if (!std::exchange(wire.accepted, true)) rig_.host.stream_opened(wire, wire.address);
    wire.up.deliver(rig_.now(), [&](Bytes bytes) {
        if (wire.open_at_server) rig_.host.stream_received(wire, bytes);
    });
    if (!wire.open_at_server) return;
    wire.open_at_server = wire.open_at_client || wire.up.size() > 0;
    wire.open_at_server ? rig_.host.stream_writable(wire) : rig_.host.stream_closed(wire, {});
}

void Seat::run_client_side() {
    if (!running) return;
    // By index, since the client may open another socket.
    for (SocketId id = 0; reading && id < wires_.size(); ++id) {
        Wire& wire = wires_[id];
        if (!wire.open_at_client || wire.severed || (stream_ && offline)) continue;
        wire.down.deliver(rig_.now(), [&](Bytes bytes) {
            if (!offline && tap) tap(bytes);
            if (!offline) client.receive(id, bytes, local_time());
        });
        if (!wire.open_at_server && wire.down.size() == 0) client.socket_closed(id, "the server closed the connection");
    }
    client.update(local_time());
}

Time Seat::local_time() const { return rig_.now() + from_seconds(to_seconds(rig_.now() - started_) * clock_error); }

Rig::Rig(server::Scene scene, const server::HostSettings& settings, std::uint64_t seed)
    : seed_(seed), random_(seed), host(settings, *this) {
    EXPECT_TRUE(host.worlds().add(
        "main", server::Simulation::create(std::move(scene), simulation_limits(settings.limits)).value()));
}

Rig::Rig(const server::HostSettings& settings, const std::function<void(server::Host&)>& open)
    : seed_(1), random_(seed_), host(settings, *this) {
    open(host);
}

Seat& Rig::connect(const ClientOptions& options, const LinkConditions& link) {
    const auto number = static_cast<std::uint16_t>(seats_.size());
    return seats_.emplace_back(*this, options, link, seed_ << 16 | number);
}

Seat& Rig::join(Transport transport, const LinkConditions& link, const JoinWorld& world) {
    Seat& seat = connect({.transport = transport, .events_when_drawn = false}, link);
    seat.client.join(world);
    if (!run_until([&] { return seat.client.joined(); })) throw std::runtime_error("the client did not join");
    return seat;
}

void Rig::run(Duration duration) {
    for (const Time end = now_ + duration; now_ < end;) step();
}

bool Rig::run_until(const std::function<bool()>& condition, Duration limit) {
    for (const Time end = now_ + limit; now_ < end && !condition();) step();
    return condition();
}

Statistics Rig::statistics(Seat& seat) {
    seat.statistics.reset();
    seat.client.get_statistics();
    run_until([&] { return seat.statistics.has_value(); });
    return seat.statistics.value();
}

void Rig::send_datagram(const netcode::Address& to, const netcode::UnsealedPacket& packet) {
    netcode::PacketBuffer buffer;
    const Bytes datagram = packet.seal(buffer);
    largest_datagram = std::max(largest_datagram, datagram.size());
    bytes_sent += datagram.size();
    if (Wire* wire = wires_.at(to.port); wire != nullptr && !wire->severed) wire->down.push(datagram, now_);
}

netcode::Address Rig::take_port() {
    wires_.push_back(nullptr);
    return {netcode::Address::Family::V4, {192, 0, 2, client_host}, static_cast<std::uint16_t>(wires_.size() - 1)};
}

void Rig::start(std::function<void(physics::Workers&)> work, std::function<void()> done) {
    if (holding_) {
        held_.emplace_back([this, work, done] { start(work, done); });
        return;
    }
    in_job_ = true;
    work(*workers);
    in_job_ = false;
    finishing_.emplace_back(now_ + tick_work + std::exchange(job_time_, {}), std::move(done));
}

void Rig::hold_jobs(const std::function<void()>& start_jobs) {
    holding_ = true;
    start_jobs();
    holding_ = false;
}

void Rig::release_jobs() {
    for (const auto& start_job : std::exchange(held_, {})) start_job();
}

void Rig::step() {
    now_ += rig_step;
    if (server_running) {
        // Timers come before input, which is the harder order after a stall.
        if (now_ >= host.next_deadline() + oversleep_) {
            host.update();
            oversleep_ = late_wake_up * static_cast<int>(random_() % 101) / 100;
        }
        for (; !finishing_.empty() && finishing_.front().first <= now_; finishing_.pop_front()) {
            finishing_.front().second();
        }
        for (Seat& seat : seats_) seat.run_server_side();
    }
    for (Seat& seat : seats_) seat.run_client_side();
}

server::Scene scene_with_floor(std::vector<BodyDef> bodies) {
    bodies.insert(bodies.begin(), {.name = "floor", .shape = Plane{}});
    return {.bodies = std::move(bodies)};
}

BodyDef ball(std::string name, Vec3 position) {
    return {.name = std::move(name), .shape = Sphere{0.5}, .position = position, .mass = 80};
}

server::Scene bouncing_balls(int count) {
    std::vector<BodyDef> balls;
    for (int i = 0; i < count; ++i) {
        const auto [row, column] = std::div(i, 25);
        balls.push_back(ball("ball" + std::to_string(i), {2.0 * column, 1 + 0.1 * (i % 7), 2.0 * row}));
        balls.back().restitution = 1;
    }
    return scene_with_floor(std::move(balls));
}

server::Scene storm(int seconds) {
    server::Scene scene = scene_with_floor();
    for (int n = 0; n < 900; ++n) {
        const auto [row, column] = std::div(n, 30);
        scene.bodies.push_back({.name = "b" + std::to_string(n),
                                .shape = Box{{0.25, 0.25, 0.25}},
                                .position = {row - 14.5, 0.25, column - 14.5}});
    }
    for (int tick = 0; tick < 60 * seconds; ++tick) {
        for (int n = tick % 60; n < 900; n += 60) {
            const Vec3 spin{3 * std::sin(12.9 * n + tick), 2, 3 * std::cos(n + tick)};
            const Set kick{.body = "b" + std::to_string(n), .velocity = Vec3{0, 4, 0}, .angular_velocity = spin};
            scene.commands.push_back({.tick = static_cast<Tick>(tick), .command = kick});
        }
    }
    return scene;
}

}  // namespace tumble::test
