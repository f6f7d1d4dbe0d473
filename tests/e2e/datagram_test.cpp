#include <map>
#include <mutex>

#include <gmock/gmock.h>

#include "sdk/io/endpoint.hpp"
#include "server/net/datagram_sender.hpp"
#include "server/net/turn_pacer.hpp"
#include "server/net/udp_port.hpp"
#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

using namespace std::chrono_literals;
using Payloads = std::vector<std::vector<std::uint8_t>>;

netcode::Address on_loopback(std::uint16_t port) { return {netcode::Address::Family::V4, {127, 0, 0, 1}, port}; }

class SenderThreads : public testing::TestWithParam<std::size_t> {};

TEST_P(SenderThreads, EachAddressGetsAllOfItsPacketsSealedAndInOrder) {
    const auto key = netcode::random<netcode::Key>();
    std::mutex mutex;
    std::map<std::uint16_t, Payloads> sent, arrived;
    server::DatagramSender sender(GetParam(), [&](std::span<const netcode::Datagram> datagrams) {
        const std::scoped_lock lock(mutex);
        for (const auto& [to, bytes] : datagrams) {
            netcode::PacketBuffer buffer;
            const Bytes data = netcode::open_packet(buffer, bytes, key, {}).value().data;
            arrived[to.port].emplace_back(data.begin(), data.end());
        }
    });
    // Long runs fill the queues, and the short ones between them are small enough for the caller to send.
    for (std::uint32_t n = 0; n < 20'000; ++n) {
        const auto port = static_cast<std::uint16_t>(n % 7);
        const auto& data = sent[port].emplace_back(1 + n % netcode::max_payload_size, static_cast<std::uint8_t>(n));
        sender.send(on_loopback(port), {netcode::PacketType::Payload, std::uint64_t{n} << n % 48, data, key});
        if (n % 10'000 > 9000) sender.flush();
    }
    sender.drain();
    EXPECT_TRUE(arrived == sent);
}

INSTANTIATE_TEST_SUITE_P(, SenderThreads, testing::Values(0, 1, 3));

class UdpPorts : public testing::Test {
protected:
    UdpPorts() {
        for (server::UdpPort* port : {&sender, &first, &second}) EXPECT_FALSE(port->listen(endpoint(0)));
        for (server::UdpPort* port : {&first, &second}) {
            port->start([this, port](std::span<const netcode::Datagram> datagrams) {
                for (const auto& [from, bytes] : datagrams) {
                    EXPECT_EQ(from, on_loopback(sender.port()));
                    arrived[port->port()].emplace_back(bytes.begin(), bytes.end());
                }
            });
        }
    }

    static server::udp::endpoint endpoint(std::uint16_t port) {
        return netcode::to_endpoint<server::udp::endpoint>(on_loopback(port));
    }

    void add(std::uint16_t port, std::size_t size) {
        batch.push_back({on_loopback(port), sent[port].emplace_back(size, ++fill)});
    }

    void send() { sender.send(std::exchange(batch, {})); }

    void expect_all_to_arrive() {
        while (arrived != sent && io.run_one_for(patience) > 0) continue;
        EXPECT_TRUE(arrived == sent);
    }

    boost::asio::io_context io;
    server::UdpPort sender{io}, first{io}, second{io};
    std::vector<netcode::Datagram> batch;
    std::map<std::uint16_t, Payloads> sent, arrived;
    std::uint8_t fill = 0;
};

TEST_F(UdpPorts, DatagramsOfAnySizesKeepTheirBoundsAndTheirOrder) {
    for (const std::size_t size : {1225, 1225, 1225, 300, 300, 20, 700, 701, 1, 1}) add(first.port(), size);
    for (const std::size_t size : {1, 1225, 1224, 1223}) add(second.port(), size);
    add(first.port(), 1223);
    send();
    expect_all_to_arrive();
}

TEST_F(UdpPorts, ABurstLongerThanOneReadArrivesWhole) {
    for (int round = 0; round < 9; ++round) {
        while (batch.size() < server::DatagramSender::batch_size) add(first.port(), 9);
        send();
    }
    expect_all_to_arrive();
}

TEST_F(UdpPorts, ADatagramThatTheKernelRefusesDoesNotTakeOthersWithIt) {
    add(first.port(), 100);
    // Nothing can be sent to port 0.
    for (int copy = 0; copy < 2; ++copy) batch.push_back({on_loopback(0), batch.front().bytes});
    add(second.port(), 100);
    send();
    expect_all_to_arrive();
}

TEST_F(UdpPorts, APortThatIsTakenIsRefused) {
    EXPECT_EQ(server::UdpPort(io).listen(endpoint(first.port())), boost::asio::error::address_in_use);
}

TEST(TurnPacer, IsBusyOnlyWhileEventsComeThick) {
    server::TurnPacer pacer;
    const Time start = Time{} + 1h;
    EXPECT_FALSE(pacer.busy(start));
    pacer.count(500);
    EXPECT_TRUE(pacer.busy(start + 100ms));
    pacer.count(300);
    EXPECT_FALSE(pacer.busy(start + 200ms));
}

TEST(TurnPacer, KeepsALoneDeadlineAndGathersCloseOnes) {
    server::TurnPacer pacer;
    const Time start = Time{} + 1h;
    pacer.note_update(start);
    EXPECT_EQ(pacer.next_turn(start, start + 100us), start + 1ms);
    EXPECT_EQ(pacer.next_turn(start + 5ms, start + 5100us), start + 5100us);
    EXPECT_EQ(pacer.next_turn(start + 5ms, start + 10ms), start + 6ms);
}

}  // namespace
}  // namespace tumble::test
