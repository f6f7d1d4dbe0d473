#include "server/net/udp_port.hpp"

#include <cstring>

#include <netinet/udp.h>
#include <sys/socket.h>

#include "sdk/io/endpoint.hpp"
#include "server/net/datagram_sender.hpp"

namespace tumble::server {
namespace {

/// The socket buffer size to request. The kernel grants up to net.core.rmem_max and wmem_max.
constexpr int udp_buffer_bytes = 8 << 20;

/// How many datagrams are read before timers and streams get their turn.
constexpr std::size_t datagrams_per_turn = 256;

/// How many of the first datagrams the kernel can cut from one buffer (generic segmentation offload). They must go to
/// one address and have one size, except that the last may be shorter.
std::size_t count_segments(std::span<const netcode::Datagram> datagrams) {
    const std::size_t size = datagrams.front().bytes.size();
    std::size_t count = 1;
    while (count < datagrams.size() && datagrams[count].address == datagrams.front().address &&
           datagrams[count - 1].bytes.size() == size && datagrams[count].bytes.size() <= size)
        ++count;
    return count;
}

/// What the header of one outgoing message points to.
struct Envelope {
    udp::endpoint to;
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(std::uint16_t))> control{};

    /// Each piece becomes a datagram.
    msghdr wrap(const netcode::Address& address, std::span<iovec> pieces) {
        to = netcode::to_endpoint<udp::endpoint>(address);
        msghdr header{to.data(), static_cast<socklen_t>(to.size()), pieces.data(), pieces.size()};
        if (pieces.size() == 1) return header;
        const auto size = static_cast<std::uint16_t>(pieces.front().iov_len);
        const cmsghdr option{CMSG_LEN(sizeof size), SOL_UDP, UDP_SEGMENT};
        std::memcpy(control.data(), &option, sizeof option);
        std::memcpy(&control[CMSG_LEN(0)], &size, sizeof size);
        header.msg_control = control.data();
        header.msg_controllen = control.size();
        return header;
    }
};

}  // namespace

struct UdpPort::Inbox {
    Inbox() {
        for (std::size_t i = 0; i < datagrams_per_turn; ++i) {
            pieces[i] = {buffers[i].data(), buffers[i].size()};
            headers[i] = {{senders[i].data(), static_cast<socklen_t>(senders[i].capacity()), &pieces[i], 1}};
        }
    }

    std::array<mmsghdr, datagrams_per_turn> headers;
    std::array<iovec, datagrams_per_turn> pieces;
    std::array<udp::endpoint, datagrams_per_turn> senders;
    std::array<netcode::Datagram, datagrams_per_turn> datagrams;
    /// One byte more than a datagram may have, so that a longer one is not cut to a valid size.
    std::array<std::array<std::uint8_t, netcode::max_packet_size + 1>, datagrams_per_turn> buffers;
};

UdpPort::UdpPort(asio::io_context& io) : socket_(io), inbox_(std::make_unique<Inbox>()) {}

UdpPort::~UdpPort() = default;

error_code UdpPort::listen(const udp::endpoint& endpoint) {
    try {
        socket_ = udp::socket(socket_.get_executor(), endpoint);
        socket_.non_blocking(true);
        socket_.set_option(udp::socket::receive_buffer_size(udp_buffer_bytes));
        socket_.set_option(udp::socket::send_buffer_size(udp_buffer_bytes));
    } catch (const boost::system::system_error& error) {
        return error.code();
    }
    descriptor_ = socket_.native_handle();
    // A kernel that lacks the option would send the segments as one datagram.
    const int no_segments = 0;
    can_segment_ = setsockopt(descriptor_, SOL_UDP, UDP_SEGMENT, &no_segments, sizeof no_segments) == 0;
    return {};
}

void UdpPort::start(Receiver receiver) {
    receiver_ = std::move(receiver);
    await_datagrams();
}

void UdpPort::await_datagrams() {
    socket_.async_wait(udp::socket::wait_read, [this](const error_code& error) {
        if (error == asio::error::operation_aborted) return;
        receive();
        await_datagrams();
    });
}

void UdpPort::receive() {
    Inbox& inbox = *inbox_;
    // An error belongs to one datagram, often one sent to a peer that has gone. It must not stop the reading.
    const int read = recvmmsg(descriptor_, inbox.headers.data(), datagrams_per_turn, MSG_DONTWAIT, nullptr);
    if (read <= 0) return;
    const auto count = static_cast<std::size_t>(read);
    for (std::size_t i = 0; i < count; ++i)
        inbox.datagrams[i] = {netcode::to_address(inbox.senders[i]),
                              {inbox.buffers[i].data(), inbox.headers[i].msg_len}};
    receiver_(std::span(inbox.datagrams).first(count));
}

void UdpPort::send(std::span<const netcode::Datagram> datagrams) {
    send(datagrams, can_segment_.load(std::memory_order_relaxed));
}

void UdpPort::send(std::span<const netcode::Datagram> datagrams, bool segment) {
    assert(datagrams.size() <= DatagramSender::batch_size);
    std::array<iovec, DatagramSender::batch_size> pieces;
    std::array<Envelope, DatagramSender::batch_size> envelopes;
    std::array<mmsghdr, DatagramSender::batch_size> headers;
    for (std::size_t i = 0; i < datagrams.size(); ++i)
        pieces[i] = {const_cast<std::uint8_t*>(datagrams[i].bytes.data()), datagrams[i].bytes.size()};
    unsigned messages = 0;
    for (std::size_t first = 0, count = 0; first < datagrams.size(); first += count, ++messages) {
        count = segment ? count_segments(datagrams.subspan(first)) : 1;
        headers[messages] = {
            envelopes[messages].wrap(datagrams[first].address, std::span(pieces).subspan(first, count))};
    }

    for (unsigned next = 0; next < messages;) {
        const int sent = sendmmsg(descriptor_, &headers[next], messages - next, MSG_DONTWAIT);
        const int error = errno;
        const msghdr& header = headers[next].msg_hdr;
        next += static_cast<unsigned>(std::max(sent, 1));
        if (sent > 0 || header.msg_iovlen == 1 || error == EAGAIN) continue;
        // Segments are refused on a path whose MTU is smaller than they are, and with EIO by a device that cannot
        // checksum them.
        if (error == EIO) can_segment_.store(false, std::memory_order_relaxed);
        send(datagrams.subspan(static_cast<std::size_t>(header.msg_iov - pieces.data()), header.msg_iovlen), false);
    }
}

}  // namespace tumble::server
