#include "server/replication/frame.hpp"

#include <algorithm>
#include <limits>
#include <unordered_set>
#include <utility>

namespace tumble::server {
namespace {

/// For this long after a teleport, a body that goes to another group has it announced there too.
constexpr double teleport_memory_seconds = 60;

std::vector<Water> water_of(const Simulation& sim) {
    std::vector<Water> all;
    for (const Field& field : sim.fields()) {
        if (const auto* water = std::get_if<Water>(&field)) all.push_back(*water);
    }
    return all;
}

/// Clients share a group's bytes, so a body that some may not see is in a group of its own.
Groups::Needs needs_of(const BodyInfo& body) {
    return {DetailTable::most_bytes_of(body), visibility_of(body) != nullptr};
}

bool is_edited(const StepReport& step, BodyId body) { return std::ranges::binary_search(step.edited, body); }

}  // namespace

Frame::Frame(const Simulation& sim)
    : settings_(sim.settings()), packed_(settings_), tick_(sim.tick()), values_(sim.values()), water_(water_of(sim)) {
    groups_.begin(tick_);
    for (const BodyId body : sim.bodies()) add(sim, sim.info(body));
    for (const JointId joint : sim.joints()) joints_.add(sim.info(joint));
}

void Frame::apply(const Simulation& sim, const StepReport& step) {
    step_ = step;
    tick_ = sim.tick();
    groups_.begin(tick_);
    shapes_.begin();
    packed_.drop_unused();
    restrictions_.begin(tick_);
    added_slots_.clear();
    removed_.clear();
    transient_.clear();
    edited_.clear();

    // The old bodies come first, since a new one may take the slot of one that was removed.
    for (const BodyId body : step.despawned) {
        if (!contains(body)) continue;
        // A body may have been hidden just before it went.
        restrictions_.describe(sim.info(body));
        remove(body);
    }
    for (const BodyId body : step.changed) {
        if (contains(body)) move(sim, body);
    }
    for (const BodyId body : step.edited) {
        if (contains(body)) edit(sim, body);
    }
    groups_.regroup();
    for (const Group::Member& migrant : groups_.migrants()) {
        entries_[migrant.slot].changed = tick_;
        details_.announce(migrant.slot, tick_);
    }
    note_teleports(step.teleported);

    for (const BodyInfo& body : step.spawned) {
        if (sim.find(body.id) == nullptr) {
            transient_.push_back(describe(body));
            restrictions_.describe(sim.info(body.id));
            restrictions_.remove(body.id);
        } else {
            add(sim, is_edited(step, body.id) ? sim.info(body.id) : body);
            added_slots_.push_back(slot_of(body.id));
        }
    }
    for (const Description& body : transient_) shapes_.release(body.shape);
    for (const BodyId body : step.labelled) {
        BodyInfo& info = descriptions_[slot_of(body)].info;
        info.tag = sim.info(body).tag;
        info.data = sim.info(body).data;
    }
    for (const auto& [key, value] : step.values) store_value(values_, key, value);
    follow_owners_and_joints(sim, step);
    water_changed_ = false;
    if (step.fields_changed) {
        const std::vector<Water> before = std::exchange(water_, water_of(sim));
        water_changed_ = water_ != before;
    }
    events_.assign(step.events, [this](BodyId body) {
        return contains(body) ? descriptions_[slot_of(body)].info.owner : PlayerId::Server;
    });
}

PackedTable::Lease Frame::lease(Encoding encoding) {
    if (encoding == Encoding::Plain) return {};
    if (!packed_.keeps(encoding)) {
        for (Entry& entry : entries_) {
            if (entry.plain.id == BodyId::None) continue;
            Entry with_checksum = entry;
            with_checksum.checksums[static_cast<std::size_t>(encoding)] = packed_.set(encoding, entry.plain, tick_);
            store(entry, with_checksum);
        }
    }
    return packed_.lease(encoding);
}

void Frame::follow_owners_and_joints(const Simulation& sim, const StepReport& step) {
    // An edit tells the last owner of the step, so a release must not overrule it.
    std::unordered_set<BodyId> handed_over;
    released_.clear();
    for (const BodyId body : step.released) {
        if (is_edited(step, body)) {
            handed_over.insert(body);
            continue;
        }
        released_.push_back(body);
        if (!contains(body)) continue;
        descriptions_[slot_of(body)].info.owner = PlayerId::Server;
        restrictions_.describe(descriptions_[slot_of(body)].info);
    }
    for (const Description& before : edited_) {
        if (before.info.owner != sim.info(before.info.id).owner) handed_over.insert(before.info.id);
    }

    joints_added_.assign(step.joints_added.begin(), step.joints_added.end());
    for (JointInfo& joint : joints_added_) {
        if (is_edited(step, joint.a)) joint.owner = sim.info(joint.id).owner;
    }
    if (!handed_over.empty()) {
        for (const auto& [id, joint] : joints_.all()) {
            if (handed_over.contains(joint.a) && sim.info(id).owner != joint.owner)
                joints_added_.push_back(sim.info(id));
        }
    }
    for (const JointInfo& joint : joints_added_) joints_.add(joint);
    joints_.retire(step.joints_removed, released_);
}

float Frame::bounding_radius(std::uint32_t slot) const {
    const Description& body = descriptions_[slot];
    return body.info.global ? std::numeric_limits<float>::infinity() : shapes_[body.shape].bounding_radius;
}

Frame::Description Frame::describe(const BodyInfo& info) {
    Description description{info, shapes_.acquire(info.shape), added_++};
    description.info.shape = {};
    return description;
}

void Frame::add(const Simulation& sim, const BodyInfo& info) {
    const std::uint32_t slot = slot_of(info.id);
    if (slot >= entries_.size()) {
        entries_.resize(slot + 1);
        descriptions_.resize(slot + 1);
        teleports_.resize(slot + 1);
    }
    ++body_count_;
    descriptions_[slot] = describe(info);
    teleports_[slot] = {};
    const BodyState state = sim.state(info.id);
    set(to_plain(info.id, state));
    details_.describe(info);
    details_.update(sim, info.id, state);
    restrictions_.describe(info);
    groups_.add({entries_[slot].plain.position, slot, bounding_radius(slot)}, needs_of(info));
}

void Frame::move(const Simulation& sim, BodyId body) {
    const BodyState state = sim.state(body);
    const PlainState plain = to_plain(body, state);
    set(plain);
    details_.update(sim, body, state);
    const auto& [x, y, z] = plain.velocity;
    groups_.move(slot_of(body), plain.position, std::sqrt(x * x + y * y + z * z));
}

void Frame::edit(const Simulation& sim, BodyId body) {
    const std::uint32_t slot = slot_of(body);
    const BodyInfo& info = sim.info(body);
    Description& description = descriptions_[slot];
    Description& before = edited_.emplace_back(description);
    // Labels travel apart, so they must not make the two descriptions differ.
    before.info.tag = info.tag;
    before.info.data = info.data;
    description.info = info;
    description.info.shape = {};
    description.shape = shapes_.acquire(info.shape);
    shapes_.release(before.shape);
    details_.describe(info);
    move(sim, body);
    if (visibility_of(info) != nullptr && !restrictions_.contains(body)) details_.forget_ground(body, tick_);
    restrictions_.describe(info);
    groups_.resize(slot, bounding_radius(slot), needs_of(info));
}

void Frame::remove(BodyId body) {
    const std::uint32_t slot = slot_of(body);
    --body_count_;
    store(entries_[slot], {});
    shapes_.release(std::exchange(descriptions_[slot], {}).shape);
    groups_.remove(slot);
    details_.remove(slot);
    restrictions_.remove(body);
    removed_.push_back(body);
}

void Frame::set(const PlainState& state) {
    const auto pack = [&](Encoding encoding) {
        return packed_.keeps(encoding) ? packed_.set(encoding, state, tick_) : 0;
    };
    store(entries_[slot_of(state.id)],
          {state, tick_, {checksum_of(state), pack(Encoding::PackedV1), pack(Encoding::PackedV2)}});
}

/// Needs the bodies to be in this tick's groups.
void Frame::note_teleports(std::span<const BodyId> teleported) {
    const auto announce = [&](std::uint32_t slot) {
        group_teleports_.resize(groups_.size());
        teleports_[slot].announced = group_teleports_[groups_.group_of(slot)] = tick_;
    };
    for (const BodyId body : teleported) {
        if (!contains(body)) continue;
        teleports_[slot_of(body)].tick = tick_;
        announce(slot_of(body));
    }
    // What a client has acknowledged of the new group says nothing of what it heard in the old one.
    const double memory = teleport_memory_seconds * settings_.tick_rate;
    for (const Group::Member& migrant : groups_.migrants()) {
        const Tick tick = teleports_[migrant.slot].tick;
        if (tick != 0 && static_cast<double>(tick_ - tick) < memory) announce(migrant.slot);
    }
}

void Frame::store(Entry& entry, const Entry& value) {
    for (std::size_t i = 0; i < sum_.checksums.size(); ++i)
        sum_.checksums[i] += value.checksums[i] - entry.checksums[i];
    entry = value;
}

}  // namespace tumble::server
