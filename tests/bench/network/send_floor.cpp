// Prints the microseconds of processor time that it takes to encrypt 1,200 bytes and send them to a reader on loopback:
// the least that a snapshot can cost. The two arguments are the cores for the sender and the reader.

#include <ctime>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include <arpa/inet.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include "protocol/netcode/packet.hpp"

namespace {

// As a server sends to its clients: a burst each tick, to many sockets.
constexpr int receivers = 500;
constexpr int bursts = 120;
constexpr std::chrono::milliseconds pause_between(10);

void pin_to(const char* core) {
    cpu_set_t cores{};
    CPU_SET(std::stoul(core), &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

double thread_microseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
}

sockaddr_in open_receiver(int poller) {
    const int receiver = socket(AF_INET, SOCK_DGRAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    epoll_event event{.events = EPOLLIN, .data = {.fd = receiver}};
    if (bind(receiver, reinterpret_cast<sockaddr*>(&address), size) != 0 ||
        getsockname(receiver, reinterpret_cast<sockaddr*>(&address), &size) != 0 ||
        epoll_ctl(poller, EPOLL_CTL_ADD, receiver, &event) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot open a socket");
    }
    return address;
}

void drain(const std::stop_token& stop, int poller, const char* core) {
    pin_to(core);
    tumble::netcode::PacketBuffer buffer;
    for (epoll_event event; !stop.stop_requested();) {
        if (epoll_wait(poller, &event, 1, 100) == 1) recv(event.data.fd, buffer.data(), buffer.size(), 0);
    }
}

double time_sending(const char* sender_core, const char* reader_core) {
    const int poller = epoll_create1(0);
    std::vector<sockaddr_in> addresses(receivers);
    for (sockaddr_in& address : addresses) address = open_receiver(poller);
    const std::jthread reader(drain, poller, reader_core);
    pin_to(sender_core);

    const int sender = socket(AF_INET, SOCK_DGRAM, 0);
    tumble::netcode::PacketSender sealer(tumble::netcode::random<tumble::netcode::Key>());
    const std::array<std::uint8_t, tumble::netcode::max_payload_size> payload{};
    tumble::netcode::PacketBuffer buffer;
    double total = 0;
    for (int burst = 0; burst < bursts; ++burst) {
        const double start = thread_microseconds();
        for (const sockaddr_in& address : addresses) {
            const tumble::Bytes packet = sealer.write(buffer, tumble::netcode::PacketType::Payload, payload);
            sendto(sender, packet.data(), packet.size(), 0, reinterpret_cast<const sockaddr*>(&address),
                   sizeof address);
        }
        total += thread_microseconds() - start;
        std::this_thread::sleep_for(pause_between);
    }
    return total / (bursts * receivers);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 3) throw std::invalid_argument("expected two cores");
        std::cout << time_sending(argv[1], argv[2]) << '\n';
    } catch (const std::exception& error) {
        std::cerr << "send_floor: " << error.what() << '\n';
        return 1;
    }
}
