#include "tumble/room/roster.hpp"

#include <charconv>

#include "tumble/protocol/message/text.hpp"

namespace tumble::server {

Check Roster::check_name(const std::string& name) const {
    if (name.size() > max_name_bytes) {
        return Fault{"must be at most " + std::to_string(max_name_bytes) + " bytes, not " +
                     std::to_string(name.size())};
    }
    if (!is_printable(name)) return Fault{"must be UTF-8 with no control characters, not " + quote(name)};
    if (name.starts_with('#')) return Fault{"must not start with \"#\", which marks an id"};
    if (named_.contains(name)) return Fault{"there is already a body named " + quote(name)};
    return {};
}

void Roster::add(BodyInfo info) {
    if (info.name.empty()) {
        info.name = default_name(info.id);
    } else {
        named_.emplace(info.name, info.id);
    }
    if (info.owner != PlayerId::Server) owned_.emplace(info.owner, info.id);
    ++size_;
    const std::size_t slot = slot_of(info.id);
    if (slot >= slots_.size()) slots_.resize(slot + 1);
    slots_[slot] = std::move(info);
}

BodyInfo Roster::remove(BodyId body) {
    BodyInfo info = std::exchange(slots_[slot_of(body)], {});
    named_.erase(info.name);
    owned_.erase({info.owner, body});
    --size_;
    return info;
}

void Roster::give_to_server(BodyId body) {
    owned_.erase({std::exchange(slots_[slot_of(body)].owner, PlayerId::Server), body});
}

const BodyInfo* Roster::find(BodyId body) const {
    const std::size_t slot = slot_of(body);
    return body != BodyId::None && slot < slots_.size() && slots_[slot].id == body ? &slots_[slot] : nullptr;
}

const BodyInfo* Roster::find(const std::string& name) const {
    if (name.starts_with('#')) {
        std::uint64_t id = 0;
        const char* end = name.data() + name.size();
        return std::from_chars(name.data() + 1, end, id).ptr == end ? find(BodyId{id}) : nullptr;
    }
    const auto entry = named_.find(name);
    return entry == named_.end() ? nullptr : find(entry->second);
}

std::vector<BodyId> Roster::owned_by(PlayerId player) const {
    std::vector<BodyId> bodies;
    for (auto at = owned_.lower_bound({player, BodyId::None}); at != owned_.end() && at->first == player; ++at) {
        bodies.push_back(at->second);
    }
    return bodies;
}

}  // namespace tumble::server
