#include "server/replication/frame.hpp"

#include <limits>
#include <utility>

namespace tumble::server {
namespace {

/// For this long after a teleport, a body that goes to another group has it announced there too.
constexpr double teleport_memory_seconds = 60;

}  // namespace

Frame::Frame(const Simulation& sim)
    : settings_(sim.settings()), quantiser_(settings_), tick_(sim.tick()), values_(sim.values()) {
    groups_.begin(tick_);
    for (const BodyId body : sim.bodies()) add(sim.info(body), to_plain(body, sim.state(body)));
    for (const JointId joint : sim.joints()) joints_.add(sim.info(joint));
}

void Frame::apply(const Simulation& sim, const StepReport& step) {
    step_ = step;
    tick_ = sim.tick();
    groups_.begin(tick_);
    shapes_.begin();
    added_slots_.clear();
    removed_.clear();
    transient_.clear();

    // The old bodies come first, since a new one may take the slot of one that has removed.
    for (const BodyId body : step.despawned) {
        if (contains(body)) remove(body);
    }
    for (const BodyId body : step.changed) {
        if (!contains(body)) continue;
        const PlainState state = to_plain(body, sim.state(body));
        set(state);
        const auto& [x, y, z] = state.velocity;
        groups_.move(slot_of(state.id), state.position, std::sqrt(x * x + y * y + z * z));
    }
    groups_.regroup();
    for (const Group::Member& migrant : groups_.migrants()) entries_[migrant.slot].changed = tick_;
    note_teleports(step.teleported);

    for (const BodyInfo& body : step.spawned) {
        if (sim.find(body.id) == nullptr) {
            transient_.push_back(describe(body));
        } else {
            add(body, to_plain(body.id, sim.state(body.id)));
            added_slots_.push_back(slot_of(body.id));
        }
    }
    for (const Description& body : transient_) shapes_.release(body.shape);
    for (const BodyId body : step.released) {
        if (contains(body)) descriptions_[slot_of(body)].info.owner = PlayerId::Server;
    }
    for (const BodyId body : step.labelled) {
        BodyInfo& info = descriptions_[slot_of(body)].info;
        info.tag = sim.info(body).tag;
        info.data = sim.info(body).data;
    }
    for (const auto& [key, value] : step.values) store_value(values_, key, value);
    for (const JointInfo& joint : step.joints_added) joints_.add(joint);
    joints_.retire(step.joints_removed, step.released);
    events_.assign(step.events, [this](BodyId body) {
        return contains(body) ? descriptions_[slot_of(body)].info.owner : PlayerId::Server;
    });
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

void Frame::add(const BodyInfo& info, const PlainState& state) {
    const std::uint32_t slot = slot_of(info.id);
    if (slot >= entries_.size()) {
        entries_.resize(slot + 1);
        descriptions_.resize(slot + 1);
        teleports_.resize(slot + 1);
    }
    ++body_count_;
    descriptions_[slot] = describe(info);
    teleports_[slot] = {};
    set(state);
    groups_.add({state.position, slot, bounding_radius(slot)});
}

void Frame::remove(BodyId body) {
    const std::uint32_t slot = slot_of(body);
    --body_count_;
    store(entries_[slot], {});
    shapes_.release(std::exchange(descriptions_[slot], {}).shape);
    groups_.remove(slot);
    removed_.push_back(body);
}

void Frame::set(const PlainState& state) {
    const packed::State packed = quantiser_.quantise(state);
    store(entries_[slot_of(state.id)], {state, packed, tick_, checksum_of(state), checksum_of(packed)});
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
    sum_.plain_checksum += value.plain_checksum - entry.plain_checksum;
    sum_.packed_checksum += value.packed_checksum - entry.packed_checksum;
    entry = value;
}

}  // namespace tumble::server
