#pragma once

#include <cstdint>
#include <vector>

#include "protocol/session/joint_table.hpp"
#include "server/replication/detail_table.hpp"
#include "server/replication/event_log.hpp"
#include "server/replication/groups.hpp"
#include "server/replication/packed_table.hpp"
#include "server/replication/restrictions.hpp"
#include "server/replication/shape_table.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

/// A world's replicated state: what every replica must come to hold. All of the world's clients are served from it.
class Frame {
public:
    struct Entry {
        PlainState plain;                          ///< Its id is None while the slot is free.
        Tick changed = 0;                          ///< When it last moved, or went to another group.
        std::array<std::uint32_t, 3> checksums{};  ///< By encoding. Valid for those that a client has a lease of.

        [[nodiscard]] std::uint32_t checksum(Encoding encoding) const {
            return checksums[static_cast<std::size_t>(encoding)];
        }
    };

    /// Stored apart from the entries, so that the entries, which every snapshot reads, stay compact.
    struct Description {
        BodyInfo info;  ///< Without its shape.
        ShapeId shape = 0;
        std::uint64_t order = 0;  ///< Lower for an older body.
    };

    /// A body's last teleport. Both ticks are 0 if it has had none.
    struct Teleport {
        Tick tick = 0;  ///< The tick of the first state at the new position.
        /// A client that has the body's group as of this tick has heard of the teleport. This is later than `tick` if
        /// the body has moved to another group since.
        Tick announced = 0;
    };

    explicit Frame(const Simulation& sim);

    /// Takes in the step that the simulation has just made.
    void apply(const Simulation& sim, const StepReport& step);

    /// A client may be served in an encoding for as long as it holds a lease of it.
    [[nodiscard]] PackedTable::Lease lease(Encoding encoding);

    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] const WorldSettings& settings() const { return settings_; }
    [[nodiscard]] const PackedTable& packed() const { return packed_; }
    [[nodiscard]] std::uint32_t body_count() const { return body_count_; }
    [[nodiscard]] std::uint32_t checksum(Encoding encoding) const { return sum_.checksum(encoding); }

    [[nodiscard]] bool contains(BodyId body) const {
        return body != BodyId::None && slot_of(body) < entries_.size() && entries_[slot_of(body)].plain.id == body;
    }

    [[nodiscard]] const Entry& entry(std::uint32_t slot) const { return entries_[slot]; }
    [[nodiscard]] const Description& description(std::uint32_t slot) const { return descriptions_[slot]; }
    [[nodiscard]] const Teleport& teleport(std::uint32_t slot) const { return teleports_[slot]; }
    /// Whether a group may have a member whose teleport was announced after that tick.
    [[nodiscard]] bool has_teleports(GroupIndex group, Tick since) const {
        return group < group_teleports_.size() && group_teleports_[group] > since;
    }
    [[nodiscard]] float bounding_radius(std::uint32_t slot) const;
    [[nodiscard]] const Groups& groups() const { return groups_; }
    [[nodiscard]] const ShapeTable& shapes() const { return shapes_; }
    [[nodiscard]] const JointTable& joints() const { return joints_; }
    [[nodiscard]] const Values& values() const { return values_; }
    [[nodiscard]] const DetailTable& details() const { return details_; }
    [[nodiscard]] const Restrictions& restrictions() const { return restrictions_; }
    [[nodiscard]] const std::vector<Water>& water() const { return water_; }

    // What the last step did.

    /// Valid until the simulation steps again.
    [[nodiscard]] const StepReport& step() const { return step_; }
    [[nodiscard]] const EventLog& events() const { return events_; }
    /// The slots of the new bodies, oldest first.
    [[nodiscard]] const std::vector<std::uint32_t>& added() const { return added_slots_; }
    /// The bodies that were removed, apart from the transient ones.
    [[nodiscard]] const std::vector<BodyId>& removed() const { return removed_; }
    /// The bodies that were both added and removed.
    [[nodiscard]] const std::vector<Description>& transient() const { return transient_; }
    /// The bodies that were edited, as they were described before. New bodies are not among them.
    [[nodiscard]] const std::vector<Description>& edited() const { return edited_; }
    /// The bodies whose owner left, apart from those that were edited too.
    [[nodiscard]] const std::vector<BodyId>& released() const { return released_; }
    /// The joints that are new, or have gone to a new owner with their body.
    [[nodiscard]] const std::vector<JointInfo>& joints_added() const { return joints_added_; }
    [[nodiscard]] bool water_changed() const { return water_changed_; }

private:
    Description describe(const BodyInfo& info);
    void add(const Simulation& sim, const BodyInfo& info);
    void move(const Simulation& sim, BodyId body);
    void edit(const Simulation& sim, BodyId body);
    void follow_owners_and_joints(const Simulation& sim, const StepReport& step);
    void remove(BodyId body);
    void set(const PlainState& state);
    void note_teleports(std::span<const BodyId> teleported);
    void store(Entry& entry, const Entry& value);

    WorldSettings settings_;
    PackedTable packed_;
    Tick tick_;
    Values values_;
    std::vector<Entry> entries_;
    std::vector<Description> descriptions_;
    std::vector<Teleport> teleports_;
    std::vector<Tick> group_teleports_;  ///< By group: when a member's teleport was last announced.
    Entry sum_;                          ///< Only its checksums are used: each is the sum over all entries.
    std::uint64_t added_ = 0;
    std::uint32_t body_count_ = 0;
    Groups groups_;
    ShapeTable shapes_;
    JointTable joints_;
    DetailTable details_;
    Restrictions restrictions_;
    std::vector<Water> water_;
    StepReport step_;
    EventLog events_;
    std::vector<std::uint32_t> added_slots_;
    std::vector<BodyId> removed_;
    std::vector<Description> transient_;
    std::vector<Description> edited_;
    std::vector<BodyId> released_;
    std::vector<JointInfo> joints_added_;
    bool water_changed_ = false;
};

}  // namespace tumble::server
