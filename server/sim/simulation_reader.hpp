#pragma once

#include "protocol/message/world_reader.hpp"
#include "server/sim/simulation.hpp"

namespace tumble::server {

/// Implements the WorldReader part of `Interface` on a Simulation.
template <class Interface>
class SimulationReader : public Interface {
public:
    [[nodiscard]] Tick tick() const final { return simulation().tick(); }
    [[nodiscard]] const WorldSettings& settings() const final { return simulation().settings(); }
    [[nodiscard]] const Values& values() const final { return simulation().values(); }
    [[nodiscard]] std::vector<BodyId> bodies() const final { return simulation().bodies(); }
    [[nodiscard]] std::size_t body_count() const final { return simulation().body_count(); }
    [[nodiscard]] const BodyInfo* find(const BodyRef& body) const final { return simulation().find(body); }

    [[nodiscard]] std::optional<BodyState> state(const BodyRef& body) const final {
        const BodyInfo* info = find(body);
        return info != nullptr ? std::optional(simulation().state(info->id)) : std::nullopt;
    }

    [[nodiscard]] std::optional<VehicleState> vehicle(const BodyRef& body) const final {
        const BodyInfo* info = find(body);
        return info != nullptr ? simulation().vehicle(info->id) : std::nullopt;
    }

    [[nodiscard]] std::optional<BodyDef> definition(const BodyRef& body) const final {
        const BodyInfo* info = find(body);
        return info != nullptr ? std::optional(simulation().definition(info->id)) : std::nullopt;
    }

protected:
    ~SimulationReader() = default;
    [[nodiscard]] virtual const Simulation& simulation() const = 0;
};

}  // namespace tumble::server
