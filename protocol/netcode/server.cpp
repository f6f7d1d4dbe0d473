#include "protocol/netcode/server.hpp"

#include "protocol/channel/bytes.hpp"
#include "protocol/channel/prefetch.hpp"

namespace tumble::netcode {
namespace {

constexpr std::size_t handshakes_per_slot = 4;
constexpr Server::Slot no_slot = ~Server::Slot{0};

}  // namespace

Server::Server(const Settings& settings, Gate& gate, Owner& owner) : settings_(settings), gate_(gate), owner_(owner) {}

void Server::open(std::span<Arrival> arrivals) const {
    // All are looked up first, so that their links are in the cache by the time that they are needed.
    for (Arrival& arrival : arrivals) {
        const auto known = slots_.find(arrival.datagram.address);
        arrival.slot = known != slots_.end() ? known->second : no_slot;
        if (arrival.slot != no_slot) prefetch(links_[arrival.slot].get(), sizeof(Link));
    }
    for (Arrival& arrival : arrivals) {
        const Link* link = arrival.slot != no_slot ? links_[arrival.slot].get() : nullptr;
        arrival.link = link != nullptr ? link->number : 0;
        if (link != nullptr)
            arrival.packet = open_packet(arrival.buffer, arrival.datagram.bytes, link->client_to_server, link->window);
    }
}

void Server::receive(Arrival& arrival, Time now) {
    // An earlier datagram may have made or ended the connection at this address.
    const bool current = arrival.link != 0 && links_[arrival.slot] && links_[arrival.slot]->number == arrival.link;
    if (!current) open({&arrival, 1});
    const auto& [from, bytes] = arrival.datagram;
    if (arrival.link == 0) {
        bytes.size() == request_size ? take_request(from, bytes, now) : take_response(from, bytes, now);
    } else if (arrival.packet) {
        take_packet(arrival.slot, *arrival.packet, now);
    }
}

void Server::take_request(const Address& from, Bytes datagram, Time now) {
    const std::optional<SealedToken> sealed = read_request(datagram);
    if (!sealed) return;
    const Result<PrivateToken> token = gate_.unseal(*sealed, owner_.unix_time());
    if (!token) {
        ++refusals_.bad_tokens;
        return;
    }
    const Terms& terms = token->terms;
    const ChallengeToken identity{token->client_id, token->user_data};
    if (is_connected(identity) || !gate_.history.claim(*sealed, from, owner_.unix_time())) return;
    if (full(from, identity)) {
        reply(from, PacketType::Denied, {}, terms.server_to_client);
        return;
    }
    if (handshakes_.size() >= settings_.max_clients * handshakes_per_slot && !handshakes_.contains(from)) return;

    const Duration asked = std::chrono::seconds(terms.timeout_seconds);
    const Duration timeout = asked < Duration{} ? settings_.max_timeout : std::min(asked, settings_.max_timeout);
    handshakes_[from] = {terms.client_to_server, terms.server_to_client,        timeout,
                         now + timeout,          TokenHistory::mac_of(*sealed), identity.client_id};
    reply(from, PacketType::Challenge, seal_challenge(identity, challenge_sequence_++, challenge_key_),
          terms.server_to_client);
}

void Server::take_response(const Address& from, Bytes datagram, Time now) {
    const auto found = handshakes_.find(from);
    if (found == handshakes_.end()) return;
    const Handshake& handshake = found->second;
    PacketBuffer buffer;
    ReplayWindow unused;
    const std::optional<OpenedPacket> packet = read_packet(buffer, datagram, handshake.client_to_server, unused);
    if (!packet || packet->type != PacketType::Response) return;
    const std::optional<ChallengeToken> identity = open_challenge(packet->data, challenge_key_);
    // A challenge that was made for another token would give this client that token's role.
    if (!identity || identity->client_id != handshake.client_id || is_connected(*identity)) return;
    if (!gate_.history.reserved(handshake.token, from)) return;
    if (full(from, *identity)) {
        reply(from, PacketType::Denied, {}, handshake.server_to_client);
        return;
    }

    const auto slot =
        static_cast<Slot>(std::ranges::find(links_, nullptr, &std::unique_ptr<Link>::get) - links_.begin());
    if (slot == links_.size()) links_.emplace_back();
    links_[slot] = std::make_unique<Link>(Link{from, identity->client_id, handshake.client_to_server,
                                               PacketSender(handshake.server_to_client), handshake.timeout,
                                               channel::Silence(now), ++links_made_});
    slots_.emplace(from, slot);
    client_ids_.insert(identity->client_id);
    gate_.history.spend(handshake.token);
    handshakes_.erase(found);
    send_keep_alive(slot);
    owner_.connected(slot, from, *identity);
}

void Server::take_packet(Slot slot, const OpenedPacket& packet, Time now) {
    Link& link = *links_[slot];
    // The window is asked again, since two copies of a packet may have been opened together.
    if (packet.type < PacketType::KeepAlive || link.window.has_seen(packet.sequence)) return;
    link.window.mark(packet.sequence);
    if (packet.type == PacketType::Disconnect) {
        drop(slot);
        owner_.disconnected(slot, false);
        return;
    }
    link.confirmed = true;
    link.silence.reset(now);
    if (packet.type == PacketType::Payload) owner_.received(slot, packet.data);
}

void Server::send(Slot slot, Bytes payload) {
    if (!links_[slot]->confirmed) send_keep_alive(slot);
    send_packet(*links_[slot], PacketType::Payload, payload);
}

void Server::disconnect(Slot slot) {
    for (int i = 0; i < disconnect_copies; ++i) send_packet(*links_[slot], PacketType::Disconnect);
    drop(slot);
}

void Server::update(Time now, Duration stall) {
    std::erase_if(handshakes_, [&](const auto& entry) { return now - stall > entry.second.expires; });
    for (Slot slot = 0; slot < links_.size(); ++slot) {
        Link* link = links_[slot].get();
        if (link == nullptr) continue;
        if (link->silence.exceeds(link->timeout, now, stall)) {
            drop(slot);
            owner_.disconnected(slot, true);
        } else if (link->sender.quiet(now)) {
            send_keep_alive(slot);
        }
    }
}

bool Server::is_connected(const ChallengeToken& identity) const {
    return client_ids_.contains(identity.client_id) || owner_.is_connected(identity);
}

bool Server::full(const Address& from, const ChallengeToken& identity) const {
    return slots_.size() >= settings_.max_clients || !owner_.has_room(from, identity);
}

void Server::reply(const Address& to, PacketType type, Bytes data, const Key& key) {
    if (type == PacketType::Denied) ++refusals_.denials;
    owner_.transmit(to, {type, reply_sequence_++, data, key});
}

void Server::send_packet(Link& link, PacketType type, Bytes data) {
    owner_.transmit(link.address, link.sender.next(type, data));
}

void Server::send_keep_alive(Slot slot) {
    std::array<std::uint8_t, 8> data;
    ByteWriter(data).put(slot, settings_.max_clients);
    send_packet(*links_[slot], PacketType::KeepAlive, data);
}

void Server::drop(Slot slot) {
    slots_.erase(links_[slot]->address);
    client_ids_.erase(links_[slot]->client_id);
    links_[slot].reset();
}

}  // namespace tumble::netcode
