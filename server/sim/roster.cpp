#include "server/sim/roster.hpp"

#include "protocol/message/text.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {

template <class Info>
Check Roster<Info>::check_name(const std::string& name) const {
    if (Check fault = check_word(name, max_name_bytes)) return fault;
    if (name.starts_with('#')) return Fault{"must not start with \"#\", which marks an id"};
    if (named_.contains(name)) return Fault{"there is already a " + std::string(noun) + " named " + quote(name)};
    return {};
}

template <class Info>
const Info& Roster<Info>::add(Info info) {
    if (info.name.empty()) {
        info.name = default_name(info.id);
    } else {
        named_.emplace(info.name, info.id);
    }
    if (info.owner != PlayerId::Server) owned_[info.owner].insert(info.id);
    ++size_;
    const std::size_t slot = slot_of(info.id);
    if (slot >= slots_.size()) slots_.resize(slot + 1), revisions_.resize(slot + 1);
    Info& place = edit(info.id);
    return place = std::move(info);
}

template <class Info>
Info& Roster<Info>::edit(Id id) {
    revisions_[slot_of(id)] = ++revision_;
    return slots_[slot_of(id)];
}

template <class Info>
void Roster<Info>::copy_to(RosterCopy<Info>& copy) const {
    copy.slots.resize(slots_.size());
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        if (revisions_[slot] > copy.revision) copy.slots[slot] = slots_[slot];
    }
    copy.revision = revision_;
}

template <class Info>
Info Roster<Info>::remove(Id id) {
    Info info = std::exchange(edit(id), {});
    named_.erase(info.name);
    disown(info.owner, id);
    --size_;
    return info;
}

template <class Info>
void Roster<Info>::give(Id id, PlayerId owner) {
    disown(std::exchange(edit(id).owner, owner), id);
    if (owner != PlayerId::Server) owned_[owner].insert(id);
}

template <class Info>
void Roster<Info>::disown(PlayerId player, Id id) {
    const auto found = owned_.find(player);
    if (found == owned_.end()) return;
    found->second.erase(id);
    if (found->second.empty()) owned_.erase(found);
}

template <class Info>
const Info* Roster<Info>::find(Id id) const {
    const std::size_t slot = slot_of(id);
    return id != Id::None && slot < slots_.size() && slots_[slot].id == id ? &slots_[slot] : nullptr;
}

template <class Info>
const Info* Roster<Info>::find(const std::string& name) const {
    if (name.starts_with('#')) return find(Id{parse_number<std::uint64_t>(name.substr(1)).value_or(0)});
    const auto entry = named_.find(name);
    return entry == named_.end() ? nullptr : find(entry->second);
}

template <class Info>
auto Roster<Info>::owned_by(PlayerId player) const -> std::vector<Id> {
    const auto found = owned_.find(player);
    return found == owned_.end() ? std::vector<Id>{} : std::vector(found->second.begin(), found->second.end());
}

template <class Info>
std::size_t Roster<Info>::count_owned_by(PlayerId player) const {
    const auto found = owned_.find(player);
    return found == owned_.end() ? 0 : found->second.size();
}

template <class Info>
Fault Roster<Info>::not_found(const std::variant<Id, std::string>& reference) {
    const auto* name = std::get_if<std::string>(&reference);
    const std::string which = name ? " named " + quote(*name) : " with id " + id_text(std::get<Id>(reference));
    return {"no " + std::string(noun) + which};
}

template <class Info>
auto Roster<Info>::all() const -> std::vector<Id> {
    std::vector<Id> ids;
    for (const Info& info : slots_) {
        if (info.id != Id::None) ids.push_back(info.id);
    }
    return ids;
}

template class Roster<BodyInfo>;
template class Roster<JointInfo>;

}  // namespace tumble::server
