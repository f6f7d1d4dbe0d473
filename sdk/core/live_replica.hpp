#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "protocol/session/joint_table.hpp"
#include "protocol/session/messages.hpp"
#include "protocol/snapshot/details.hpp"
#include "sdk/core/replica.hpp"

namespace tumble {

/// One body's state, as decoded from a message.
struct BodyUpdate {
    PlainState state;
    std::uint32_t checksum = 0;
    bool lacks_velocities = false;  ///< If so, the velocities are estimated from the previous state.
    Tick teleported = 0;            ///< The first tick after the body's last teleport, if the snapshot told of one.

    static BodyUpdate of(const PlainState& plain) { return {plain, checksum_of(plain)}; }
};

/// The state at the fraction `t` of the way from `a` to `b`.
BodyState blend(const BodyState& a, const BodyState& b, double t);
/// Moves the numbers of `from` the fraction `t` of the way to those of `to`.
void blend_wheels(VehicleState& from, const VehicleState& to, double t);

/// The concrete class behind every Replica. It adds the functions that apply the server's messages.
class LiveReplica final : public Replica {
public:
    LiveReplica() = default;

    /// `history` is how many earlier states of each body to keep for interpolation.
    LiveReplica(WorldInfo world, std::size_t history);

    [[nodiscard]] const WorldInfo& world() const override { return world_; }
    [[nodiscard]] Tick tick() const override { return tick_; }
    [[nodiscard]] std::size_t size() const override { return bodies_.size(); }
    [[nodiscard]] std::vector<const ReplicaBody*> bodies() const override;
    [[nodiscard]] const std::map<JointId, JointInfo>& joints() const override { return joints_.all(); }
    [[nodiscard]] const ReplicaBody* find(BodyId id) const override;
    [[nodiscard]] const ReplicaBody* find(std::string_view name) const override;
    [[nodiscard]] const JointInfo* find_joint(JointId id) const override { return joints_.find(id); }
    [[nodiscard]] const Values& values() const override { return values_; }
    [[nodiscard]] const std::vector<Water>& water() const override { return water_; }

    /// A number that is new after each spawn or edit of the body, and when its shape arrives.
    [[nodiscard]] static std::uint64_t revision(const ReplicaBody& body) { return body.revision_; }

    /// The first tick after the body's last teleport, or 0 if none is known.
    [[nodiscard]] static Tick teleported(const ReplicaBody& body) { return body.newest_.teleported; }

    /// The tick of the body's newest state.
    [[nodiscard]] static Tick newest_tick(const ReplicaBody& body) { return body.newest_.tick; }
    /// Rises from one body to the next that was added.
    [[nodiscard]] static std::uint64_t order(const ReplicaBody& body) { return body.order_; }

    /// In no order, and without the sorting that bodies() does.
    [[nodiscard]] const std::unordered_map<BodyId, ReplicaBody>& all_bodies() const { return bodies_; }

    JointTable& edit_joints() { return joints_; }
    /// `detail` may be null.
    const ReplicaBody& spawn(BodyInfo info, const std::optional<Shape>& shape, const BodyUpdate& state, Tick tick,
                             const packed::Detail* detail = nullptr);
    /// Replaces the description of a body in the replica. Without `shape`, it keeps the old one until set_shape().
    const ReplicaBody& edit(BodyInfo info, const std::optional<Shape>& shape);
    /// Replaces a body's newest state with an exact one, if that is what it was quantised from.
    void refine(const BodyUpdate& exact);
    void set_water(std::vector<Water> water) { water_ = std::move(water); }
    const ReplicaBody& set_shape(BodyId id, const Shape& shape);

    /// If `keep_for_events`, the body is set aside for the events that are still to be drawn.
    void remove(BodyId id, Tick tick, bool keep_for_events);
    /// Chooses whether find() also finds the removed bodies that were kept for events.
    void expose_removed(bool findable) { exposing_removed_ = findable; }
    void forget_removed(Tick before);
    /// Makes the server the body's owner.
    void release(BodyId id);
    /// Sets a body's tag and data. Returns null if there is no such body.
    const ReplicaBody* label(const BodyLabel& label);
    void set_value(const KeyValue& entry) { store_value(values_, entry.key, entry.value); }

    void set_status(const WorldStatus& status) {
        world_.paused = status.paused;
        world_.speed = status.speed;
    }

    /// Call it after applying the spawns and despawns of one Changes message.
    void finish_changes(Tick tick, bool altered_roster);

    /// A state older than the body's newest is ignored. A state that arrives before its body's spawn waits for it.
    void apply(const Snapshot& part, std::span<const BodyUpdate> states,
               std::span<const packed::IndexedDetail> details = {});

    [[nodiscard]] Tick snapshot_tick() const { return snapshot_tick_; }

    /// Whether every part of the newest snapshot has arrived.
    [[nodiscard]] bool snapshot_complete() const { return parts_missing_ == 0; }

    /// Compares with the server's checksum, once, as soon as all that it covers has arrived. Empty otherwise.
    std::optional<bool> verify();

private:
    /// A state that arrived before its body's spawn.
    struct EarlyState {
        Tick tick = 0;
        BodyUpdate update;
    };

    struct Checksum {
        std::uint32_t roster = 0;  ///< How many Changes messages have added or removed bodies.
        std::uint32_t sum = 0;
    };

    void hold(Tick tick, const BodyUpdate& update);
    void hold(BodyId id, ReplicaBody::DetailSample sample);
    void add_detail(ReplicaBody& body, ReplicaBody::DetailSample sample) const;
    static ReplicaBody::DetailSample sample_of(Tick tick, const packed::Detail& detail);
    void update(ReplicaBody& body, Tick tick, const BodyUpdate& update);
    void set_newest(ReplicaBody& body, Tick tick, const BodyUpdate& update);

    WorldInfo world_;
    std::size_t history_ = 0;
    Tick snapshot_ticks_ = 1;  ///< The most ticks between two snapshots.
    std::unordered_map<BodyId, ReplicaBody> bodies_;
    std::unordered_map<BodyId, EarlyState> early_;
    std::unordered_map<BodyId, ReplicaBody::DetailSample> early_details_;
    Tick none_early_before_ = 0;  ///< No state in early_ is older, so most Changes need not scan it.
    std::unordered_map<BodyId, std::pair<Tick, ReplicaBody>> removed_;
    bool exposing_removed_ = false;
    JointTable joints_;
    Values values_;
    std::vector<Water> water_;
    std::uint64_t spawned_ = 0;
    std::uint64_t revisions_ = 0;
    Tick tick_ = 0;
    Tick snapshot_tick_ = 0;
    std::uint32_t parts_missing_ = 0;
    Checksum checksum_;
    std::optional<Checksum> expected_;
};

}  // namespace tumble
