#pragma once

#include <cstdint>
#include <vector>

#include "protocol/session/joint_table.hpp"
#include "server/replication/event_log.hpp"
#include "server/replication/groups.hpp"
#include "server/replication/shape_table.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

/// One step as clients will hear of it, copied out of the simulation so that the simulation's thread can move on.
struct StepCopy {
    /// Its `spawned` have their shapes and plain `states`. One that is gone again has a state without an id.
    Changes changes;
    std::vector<PlainState> moved;
    std::vector<BodyId> teleported;

    /// Reuses its memory.
    void assign(const Simulation& sim, const StepReport& report);
};

/// A world's replicated state: what every replica must come to hold of it. It belongs to the network thread.
class Frame {
public:
    struct Entry {
        PlainState plain;  ///< Its id is None while the slot is free.
        packed::State packed;
        Tick changed = 0;  ///< When it last moved, or went to another group.
        std::uint32_t plain_checksum = 0;
        std::uint32_t packed_checksum = 0;

        [[nodiscard]] std::uint32_t checksum(bool of_packed) const {
            return of_packed ? packed_checksum : plain_checksum;
        }
    };

    /// Kept apart from the entries, which every snapshot reads.
    struct Description {
        BodyInfo info;  ///< Without its shape.
        ShapeId shape = 0;
        std::uint64_t order = 0;
    };

    /// A body's last teleport. Both ticks are 0 if it has had none.
    struct Teleport {
        Tick tick = 0;  ///< Of the first state at the new place.
        /// A client that has the body's group as of this tick has heard of it. It is later than `tick` if the body has
        /// gone to another group since.
        Tick announced = 0;
    };

    explicit Frame(const Simulation& sim);

    /// `step` must last until the next call.
    void apply(const StepCopy& step);

    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] const WorldSettings& settings() const { return settings_; }
    [[nodiscard]] const packed::Quantiser& quantiser() const { return quantiser_; }
    [[nodiscard]] std::uint32_t body_count() const { return body_count_; }
    [[nodiscard]] std::uint32_t checksum(bool of_packed) const { return sum_.checksum(of_packed); }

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
    [[nodiscard]] float reach(std::uint32_t slot) const;
    [[nodiscard]] const Groups& groups() const { return groups_; }
    [[nodiscard]] const ShapeTable& shapes() const { return shapes_; }
    [[nodiscard]] const JointTable& joints() const { return joints_; }
    [[nodiscard]] const Values& values() const { return values_; }

    // What the last step did.

    [[nodiscard]] const EventLog& events() const { return events_; }
    /// The slots of its new bodies, oldest first.
    [[nodiscard]] const std::vector<std::uint32_t>& born() const { return born_; }
    /// The bodies that it removed, but for the fleeting.
    [[nodiscard]] const std::vector<BodyId>& gone() const { return gone_; }
    /// The bodies that it both added and removed.
    [[nodiscard]] const std::vector<Description>& fleeting() const { return fleeting_; }

private:
    Description describe(const BodyInfo& info);
    void add(const BodyInfo& info, const PlainState& state);
    void remove(BodyId body);
    void set(const PlainState& state);
    void note_teleports(std::span<const BodyId> teleported);
    void store(Entry& entry, const Entry& value);

    WorldSettings settings_;
    packed::Quantiser quantiser_;
    Tick tick_;
    Values values_;
    std::vector<Entry> entries_;
    std::vector<Description> descriptions_;
    std::vector<Teleport> teleports_;
    std::vector<Tick> group_teleports_;  ///< By group: when a member's teleport was last announced.
    Entry sum_;                          ///< Of the checksums.
    std::uint64_t added_ = 0;
    std::uint32_t body_count_ = 0;
    Groups groups_;
    ShapeTable shapes_;
    JointTable joints_;
    EventLog events_;
    std::vector<std::uint32_t> born_;
    std::vector<BodyId> gone_;
    std::vector<Description> fleeting_;
};

}  // namespace tumble::server
