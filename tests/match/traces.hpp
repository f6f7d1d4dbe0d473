#pragma once

#include <cstring>
#include <set>
#include <stdexcept>

#include "protocol/channel/bytes.hpp"
#include "protocol/session/codec.hpp"
#include "protocol/session/descriptions.hpp"
#include "protocol/snapshot/details.hpp"
#include "sdk/core/unpacker.hpp"

namespace tumble::test {

/// Every body, joint and text that the server's side of a stream has named, in any field or encoding.
class Traces {
public:
    std::set<BodyId> bodies;
    std::set<JointId> joints;
    std::string bytes;

    void take(Bytes more) {
        bytes.append(more.begin(), more.end());
        for (std::uint32_t size = 0; bytes.size() >= read_ + sizeof size; read_ += sizeof size + size) {
            std::memcpy(&size, bytes.data() + read_, sizeof size);
            if (bytes.size() < read_ + sizeof size + size) return;
            walk(decode(bytes_of(bytes).subspan(read_ + sizeof size, size), Sender::Server).value());
        }
    }

    /// Starts again from here on.
    void forget() {
        bodies.clear();
        joints.clear();
        bytes.erase(0, std::exchange(read_, 0));
    }

private:
    template <class T>
    void walk(const T& value) {
        if constexpr (std::is_same_v<T, BodyId>) {
            bodies.insert(value);
        } else if constexpr (std::is_same_v<T, JointId>) {
            joints.insert(value);
        } else if constexpr (std::is_same_v<T, PlainState>) {
            bodies.insert(value.id);
        } else if constexpr (reflect::Record<T>) {
            unpack(value);
            reflect::for_each_field<T>([&](const auto& field) { walk(value.*field.member); });
        } else if constexpr (reflect::Union<T>) {
            std::visit([&](const auto& member) { walk(member); }, value);
        } else if constexpr (reflect::Optional<T>) {
            if (value) walk(*value);
        } else if constexpr (reflect::List<T>) {
            for (const auto& item : value) walk(item);
        }
    }

    void unpack(const auto& /*other*/) {}

    void unpack(const Welcome& welcome) { version_ = welcome.version; }

    void unpack(const Joined& joined) {
        if (joined.packed) unpacker_ = Unpacker::make(joined, encoding_of(true, version_)).value();
    }

    void unpack(const Changes& changes) { read_grounds(changes.details, changes.spawned.size()); }

    void unpack(const Snapshot& part) {
        std::vector<BodyUpdate> updates;
        if (!part.packed.empty() && !unpacker_->read_chunks(part.packed, part.tick, updates))
            throw std::runtime_error("a snapshot is malformed");
        for (const BodyUpdate& update : updates) bodies.insert(update.state.id);
        read_grounds(part.details, part.states.size() + updates.size());
    }

    void read_grounds(Bytes details, std::size_t states) {
        const auto read = packed::read_details(details, states, 0.002).value();
        for (const packed::IndexedDetail& one : read) {
            if (const auto* ground = std::get_if<packed::Ground>(&one.detail)) bodies.insert(ground->body);
        }
    }

    std::size_t read_ = 0;
    std::uint32_t version_ = protocol_version;
    std::unique_ptr<Unpacker> unpacker_;
};

}  // namespace tumble::test
