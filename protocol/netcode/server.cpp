#include "tumble/protocol/netcode/server.hpp"

#include "tumble/protocol/channel/bytes.hpp"

namespace tumble::netcode {
namespace {

constexpr std::size_t handshakes_per_slot = 4;
constexpr std::size_t remembered_tokens_per_slot = 8;

}  // namespace

Server::Server(const Settings& settings, Owner& owner)
    : settings_(settings), owner_(owner), history_(settings.max_clients * remembered_tokens_per_slot) {}

void Server::receive(const Address& from, Bytes datagram, Time now) {
    if (const auto known = slots_.find(from); known != slots_.end()) {
        take_packet(known->second, datagram, now);
    } else if (datagram.size() == request_size) {
        take_request(from, datagram, now);
    } else {
        take_response(from, datagram, now);
    }
}

void Server::take_request(const Address& from, Bytes datagram, Time now) {
    const std::optional<SealedToken> sealed = read_request(datagram);
    if (!sealed || sealed->expires <= owner_.unix_time()) return;
    const std::optional<PrivateToken> token = sealed->open(settings_.key);
    if (!token) return;
    const Terms& terms = token->terms;
    if (settings_.public_address && std::ranges::count(terms.servers, *settings_.public_address) == 0) return;
    const TokenHistory::Mac mac = TokenHistory::mac_of(*sealed);
    if (client_ids_.contains(token->client_id) || !history_.claim(mac, from)) return;
    if (full()) {
        reply(from, PacketType::Denied, {}, terms.server_to_client);
        return;
    }
    if (handshakes_.size() >= settings_.max_clients * handshakes_per_slot && !handshakes_.contains(from)) return;

    const Duration asked = std::chrono::seconds(terms.timeout_seconds);
    const Duration timeout = asked < Duration{} ? settings_.max_timeout : std::min(asked, settings_.max_timeout);
    handshakes_[from] = {terms.client_to_server, terms.server_to_client, timeout, now + timeout, mac};
    const ChallengeToken identity{token->client_id, token->user_data};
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
    if (!identity || client_ids_.contains(identity->client_id)) return;
    if (full()) {
        reply(from, PacketType::Denied, {}, handshake.server_to_client);
        return;
    }

    const auto slot =
        static_cast<Slot>(std::ranges::find(links_, nullptr, &std::unique_ptr<Link>::get) - links_.begin());
    if (slot == links_.size()) links_.emplace_back();
    links_[slot] = std::make_unique<Link>(Link{from, identity->client_id, handshake.client_to_server,
                                               PacketSender(handshake.server_to_client), handshake.timeout,
                                               channel::Silence(now)});
    slots_.emplace(from, slot);
    client_ids_.insert(identity->client_id);
    history_.spend(handshake.token);
    handshakes_.erase(found);
    send_keep_alive(slot);
    owner_.connected(slot, from, *identity);
}

void Server::take_packet(Slot slot, Bytes datagram, Time now) {
    Link& link = *links_[slot];
    PacketBuffer buffer;
    const std::optional<OpenedPacket> packet = read_packet(buffer, datagram, link.client_to_server, link.window);
    if (!packet || packet->type < PacketType::KeepAlive) return;
    if (packet->type == PacketType::Disconnect) {
        release(slot);
        owner_.disconnected(slot, false);
        return;
    }
    link.confirmed = true;
    link.silence.reset(now);
    if (packet->type == PacketType::Payload) owner_.received(slot, packet->data);
}

void Server::send(Slot slot, Bytes payload) {
    if (!links_[slot]->confirmed) send_keep_alive(slot);
    send_packet(*links_[slot], PacketType::Payload, payload);
}

void Server::disconnect(Slot slot) {
    for (int i = 0; i < disconnect_copies; ++i) send_packet(*links_[slot], PacketType::Disconnect);
    release(slot);
}

void Server::update(Time now, Duration stall) {
    std::erase_if(handshakes_, [&](const auto& entry) { return now - stall > entry.second.expires; });
    for (Slot slot = 0; slot < links_.size(); ++slot) {
        Link* link = links_[slot].get();
        if (link == nullptr) continue;
        if (link->silence.exceeds(link->timeout, now, stall)) {
            release(slot);
            owner_.disconnected(slot, true);
        } else if (link->sender.quiet(now)) {
            send_keep_alive(slot);
        }
    }
}

bool Server::full() const { return slots_.size() >= settings_.max_clients || !owner_.has_room(); }

void Server::reply(const Address& to, PacketType type, Bytes data, const Key& key) {
    PacketBuffer buffer;
    owner_.transmit(to, write_packet(buffer, type, reply_sequence_++, data, key));
}

void Server::send_packet(Link& link, PacketType type, Bytes data) {
    PacketBuffer buffer;
    owner_.transmit(link.address, link.sender.write(buffer, type, data));
}

void Server::send_keep_alive(Slot slot) {
    std::array<std::uint8_t, 8> data;
    ByteWriter(data).put(slot, settings_.max_clients);
    send_packet(*links_[slot], PacketType::KeepAlive, data);
}

void Server::release(Slot slot) {
    slots_.erase(links_[slot]->address);
    client_ids_.erase(links_[slot]->client_id);
    links_[slot].reset();
}

}  // namespace tumble::netcode
