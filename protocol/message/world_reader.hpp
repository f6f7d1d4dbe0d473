#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "protocol/message/body.hpp"
#include "protocol/message/values.hpp"
#include "protocol/message/world_settings.hpp"

namespace tumble {

/// What rules and control functions can both read of their world. A returned pointer is valid until the next command,
/// or the end of their call. Only Tumble implements it: any release may add pure virtual functions.
class WorldReader {
public:
    [[nodiscard]] virtual Tick tick() const = 0;
    [[nodiscard]] virtual const WorldSettings& settings() const = 0;
    [[nodiscard]] virtual const Values& values() const = 0;

    /// Oldest first.
    [[nodiscard]] virtual std::vector<BodyId> bodies() const = 0;
    [[nodiscard]] virtual std::size_t body_count() const = 0;

    // These return null or empty if there is no such body.
    [[nodiscard]] virtual const BodyInfo* find(const BodyRef& body) const = 0;
    [[nodiscard]] virtual std::optional<BodyState> state(const BodyRef& body) const = 0;
    /// Empty unless the body is a vehicle.
    [[nodiscard]] virtual std::optional<VehicleState> vehicle(const BodyRef& body) const = 0;
    /// All the keys of a body as it is now. A limp character still has its `character`.
    [[nodiscard]] virtual std::optional<BodyDef> definition(const BodyRef& body) const = 0;

protected:
    ~WorldReader() = default;
};

}  // namespace tumble
