#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/message/field.hpp"
#include "protocol/message/joint.hpp"
#include "protocol/message/session.hpp"
#include "protocol/message/values.hpp"

namespace tumble {

/// One body as a client knows it.
class ReplicaBody {
public:
    BodyInfo info;
    bool has_shape = true;  ///< False while a large shape is still being received.

    /// The newest state received.
    [[nodiscard]] BodyState state() const;

    /// The state at a fractional tick, usually Client::draw_tick(). Past the newest state the body coasts for up
    /// to a tenth of a second, and then waits. A teleport is not interpolated.
    [[nodiscard]] BodyState state_at(double tick) const;

    /// False while the body is out of the simulation. A game usually hides it then.
    [[nodiscard]] bool enabled() const { return !info.traits || info.traits->enabled; }

    /// The newest state of its wheels and engine, or empty unless it is a vehicle. There is one wheel for each of
    /// `info.traits->vehicle->wheels`, which say where they are.
    [[nodiscard]] std::optional<VehicleState> vehicle() const;

    /// The same at a fractional tick, usually Client::draw_tick().
    [[nodiscard]] std::optional<VehicleState> vehicle_at(double tick) const;

private:
    friend class LiveReplica;

    struct Sample {
        Tick tick = 0;
        PlainState state;
        Tick teleported = 0;  ///< The first tick after the last teleport up to this state, or 0 if none is known.
        bool lacks_velocities = false;  ///< The body moves, but its velocities could not be estimated and are zero.
    };

    /// A character's ground or a vehicle's wheels, from a tick until the next such sample.
    struct DetailSample {
        Tick tick = 0;
        BodyId ground = BodyId::None;
        Vec3 ground_normal;
        VehicleState vehicle;
    };

    [[nodiscard]] BodyState motion_at(double tick) const;
    /// The index of the last sample of details at or before that tick, or else 0.
    [[nodiscard]] std::size_t detail_at(double tick) const;
    [[nodiscard]] BodyState with_ground(BodyState state, double tick) const;

    Sample newest_;
    std::vector<Sample> history_;        ///< Before newest_, oldest first.
    std::vector<DetailSample> details_;  ///< Oldest first.
    Tick snapshot_ticks_ = 1;
    double tick_seconds_ = 0;
    std::uint32_t checksum_ = 0;
    std::uint64_t order_ = 0;
    std::uint64_t revision_ = 0;
};

/// A client's copy of the world that it has joined. A pointer to a body or a joint lasts until that is removed.
class Replica {
public:
    /// The world as it was described on joining. Only `paused` and `speed` are kept up to date.
    [[nodiscard]] virtual const WorldInfo& world() const = 0;

    /// The newest tick in any message received.
    [[nodiscard]] virtual Tick tick() const = 0;

    /// How many bodies it has.
    [[nodiscard]] virtual std::size_t size() const = 0;

    /// Oldest first.
    [[nodiscard]] virtual std::vector<const ReplicaBody*> bodies() const = 0;
    [[nodiscard]] virtual const std::map<JointId, JointInfo>& joints() const = 0;

    // Null if there is none.
    [[nodiscard]] virtual const ReplicaBody* find(BodyId id) const = 0;
    [[nodiscard]] virtual const ReplicaBody* find(std::string_view name) const = 0;
    [[nodiscard]] virtual const JointInfo* find_joint(JointId id) const = 0;

    /// The world's key-value state.
    [[nodiscard]] virtual const Values& values() const = 0;

    /// The world's water fields.
    [[nodiscard]] virtual const std::vector<Water>& water() const = 0;

private:
    friend class LiveReplica;
    Replica() = default;
    ~Replica() = default;
};

}  // namespace tumble
