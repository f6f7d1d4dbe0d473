#pragma once

#include <algorithm>
#include <variant>
#include <vector>

#include "protocol/channel/basics.hpp"
#include "protocol/message/body.hpp"

/// Details are what a state has beyond its pose and velocities: a character's ground, or a vehicle's wheels. Each is
/// coded alone, with no baseline. docs/packed.md specifies them.
namespace tumble::packed {

/// What a character stands on.
struct Ground {
    BodyId body = BodyId::None;
    Vec3 normal;
    bool operator==(const Ground&) const = default;
};

using Detail = std::variant<Ground, VehicleState>;

/// A vehicle's further wheels are not sent. This many fit in one datagram with the vehicle's state.
inline constexpr std::size_t max_sent_wheels = 64;

// The most that one detail takes, in bytes.
inline constexpr std::size_t max_ground_bytes = 19;
constexpr std::size_t max_vehicle_bytes(std::size_t wheels) { return 6 + 12 * std::min(wheels, max_sent_wheels); }

/// The most that a list adds to each detail, in bytes. It adds one byte unless 128 states or more are skipped.
inline constexpr std::size_t max_skip_bytes = 4;

// These append whole bytes. `precision` is the world's `position_precision`.
void write_ground(std::vector<std::uint8_t>& out, const Ground& ground);
void write_vehicle(std::vector<std::uint8_t>& out, const VehicleState& vehicle, double precision);

/// Builds the `details` of a message.
class DetailWriter {
public:
    explicit DetailWriter(std::vector<std::uint8_t>& out) : out_(out) {}

    /// Gives an encoded detail to the message's state with that index. Indices must rise.
    void add(std::size_t state, Bytes detail);

private:
    std::vector<std::uint8_t>& out_;
    std::size_t next_state_ = 0;
};

struct IndexedDetail {
    std::size_t state = 0;
    Detail detail;
};

/// Decodes the `details` of a message that has that many states.
Result<std::vector<IndexedDetail>> read_details(Bytes bytes, std::size_t states, double precision);

}  // namespace tumble::packed
