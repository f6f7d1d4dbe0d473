#include "protocol/snapshot/details.hpp"

#include <cmath>
#include <utility>

#include "protocol/snapshot/bits.hpp"

namespace tumble::packed {
namespace {

// The orders of the Golomb codes.
constexpr int skip_order = 7;
constexpr int ground_slot_order = 10;
constexpr int ground_generation_order = 1;
constexpr int wheels_order = 2;
constexpr int gear_order = 1;
constexpr int rpm_order = 6;

constexpr int normal_bits = 9;
constexpr std::int32_t normal_unit = 255;
constexpr double rpm_step = 25;
constexpr std::int32_t max_rpm_steps = 2047;
constexpr std::int32_t max_gear = 62;

/// How one number of a wheel is quantised and coded.
struct WheelField {
    double WheelState::* member;
    double step;
    std::int32_t low, high;
    int order;
};

std::array<WheelField, 4> wheel_fields(double precision) {
    return {{{&WheelState::travel, precision, 0, 1023, 2},
             {&WheelState::steer, 1.0 / 128, -255, 255, 0},
             {&WheelState::spin, 1.0 / 8, -16383, 16383, 1},
             {&WheelState::slip, 1.0 / 4, 0, 511, 0}}};
}

/// NaN becomes 0.
std::int32_t steps_of(double value, std::int32_t low, std::int32_t high) {
    return std::isnan(value) ? 0 : static_cast<std::int32_t>(std::lround(std::clamp<double>(value, low, high)));
}

Ground read_ground(BitReader& reader) {
    const std::uint64_t slot = reader.get_number(ground_slot_order);
    const std::uint64_t generation = reader.get_number(ground_generation_order);
    Ground ground{BodyId{generation << 32 | slot}, {0, 1, 0}};
    if (!reader.get_flag()) return ground;
    Vec3& normal = ground.normal;
    for (double* component : {&normal.x, &normal.y, &normal.z}) {
        *component = static_cast<double>(reader.get(normal_bits)) - normal_unit;
    }
    const double length = std::max(std::hypot(normal.x, normal.y, normal.z), 1.0);
    normal = {normal.x / length, normal.y / length, normal.z / length};
    return ground;
}

VehicleState read_vehicle(BitReader& reader, double precision) {
    VehicleState vehicle;
    const std::uint32_t wheels = reader.get_number(wheels_order);
    vehicle.wheels.resize(wheels <= max_sent_wheels ? wheels : reader.refuse());
    if (reader.get_flag()) {
        const std::uint32_t gear = reader.get_number(gear_order);
        vehicle.gear = static_cast<std::int32_t>(gear <= max_gear + 1 ? gear : reader.refuse()) - 1;
        vehicle.rpm = rpm_step * reader.get_number(rpm_order);
    }
    for (WheelState& wheel : vehicle.wheels) wheel.grounded = reader.get_flag();
    for (const WheelField& field : wheel_fields(precision)) {
        std::int64_t steps = 0;
        for (WheelState& wheel : vehicle.wheels) {
            const std::int64_t zigzag = reader.get_number(field.order);
            steps += zigzag >> 1 ^ -(zigzag & 1);
            if (steps < field.low || steps > field.high) reader.refuse();
            wheel.*field.member = static_cast<double>(steps) * field.step;
        }
    }
    return vehicle;
}

}  // namespace

void write_ground(std::vector<std::uint8_t>& out, const Ground& ground) {
    BitWriter writer(out);
    writer.put_flag(false);
    writer.put_number(slot_of(ground.body), ground_slot_order);
    writer.put_number(static_cast<std::uint32_t>(static_cast<std::uint64_t>(ground.body) >> 32),
                      ground_generation_order);
    const auto steps = [](double component) { return steps_of(component * normal_unit, -normal_unit, normal_unit); };
    const std::array normal{steps(ground.normal.x), steps(ground.normal.y), steps(ground.normal.z)};
    const bool sloped = normal != std::array{0, normal_unit, 0};
    writer.put_flag(sloped);
    if (sloped) {
        for (const std::int32_t component : normal) writer.put(component + normal_unit, normal_bits);
    }
    writer.finish();
}

void write_vehicle(std::vector<std::uint8_t>& out, const VehicleState& vehicle, double precision) {
    const auto wheels = std::span(vehicle.wheels).first(std::min(vehicle.wheels.size(), max_sent_wheels));
    BitWriter writer(out);
    writer.put_flag(true);
    writer.put_number(static_cast<std::uint32_t>(wheels.size()), wheels_order);
    const bool has_engine = vehicle.gear != 0 || vehicle.rpm != 0;
    writer.put_flag(has_engine);
    if (has_engine) {
        writer.put_number(std::clamp(vehicle.gear, -1, max_gear) + 1, gear_order);
        writer.put_number(steps_of(vehicle.rpm / rpm_step, 0, max_rpm_steps), rpm_order);
    }
    for (const WheelState& wheel : wheels) writer.put_flag(wheel.grounded);
    // A vehicle's wheels mostly do the same, so each number is coded as its difference from the wheel before.
    for (const WheelField& field : wheel_fields(precision)) {
        std::int32_t before = 0;
        for (const WheelState& wheel : wheels) {
            const std::int32_t steps = steps_of(wheel.*field.member / field.step, field.low, field.high);
            const std::int32_t difference = steps - std::exchange(before, steps);
            writer.put_number(difference >= 0 ? 2 * difference : -2 * difference - 1, field.order);
        }
    }
    writer.finish();
}

void DetailWriter::add(std::size_t state, Bytes detail) {
    BitWriter writer(out_);
    writer.put_number(static_cast<std::uint32_t>(state - std::exchange(next_state_, state + 1)), skip_order);
    writer.finish();
    out_.insert(out_.end(), detail.begin(), detail.end());
}

Result<std::vector<IndexedDetail>> read_details(Bytes bytes, std::size_t states, double precision) {
    std::vector<IndexedDetail> details;
    std::size_t state = 0;
    for (BitReader reader(bytes); !reader.at_end(); reader.skip_padding(), ++state) {
        state += reader.get_number(skip_order);
        reader.skip_padding();
        details.push_back({state, reader.get_flag() ? Detail(read_vehicle(reader, precision)) : read_ground(reader)});
        if (!reader.ok() || state >= states) return fail("one is malformed, or belongs to no state");
    }
    return details;
}

}  // namespace tumble::packed
