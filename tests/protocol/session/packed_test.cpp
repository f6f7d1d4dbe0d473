#include <cmath>
#include <numbers>
#include <random>

#include <gmock/gmock.h>

#include "protocol/snapshot/chunk.hpp"

namespace tumble::test {
namespace {

using packed::Record;
using packed::State;

constexpr BodyId packed_body{std::uint64_t{1} << 32 | 5};

State quantised(const BodyState& state, const WorldSettings& settings = {}) {
    return packed::Quantiser(settings).quantise(to_plain(packed_body, state));
}

/// Quantises, encodes, decodes and restores a state.
BodyState round_trip(const BodyState& state, const WorldSettings& settings = {}) {
    const packed::Quantiser quantiser(settings);
    std::vector<std::uint8_t> bytes;
    packed::write_chunk(bytes, 0, std::array{Record{quantised(state, settings)}}, 1, {}, {}, quantiser.format(true));
    return from_plain(quantiser.restore(packed::ChunkReader(quantiser.format(true)).read(bytes, 1).value()[0].state));
}

double angle_between(const Quat& a, const Quat& b) {
    const double sign = std::copysign(1, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
    return 4 * std::asin(
                   std::hypot(std::hypot(a.x - sign * b.x, a.y - sign * b.y, a.z - sign * b.z), a.w - sign * b.w) / 2);
}

std::vector<Quat> awkward_and_random_rotations() {
    std::vector<Quat> rotations;
    constexpr double r = std::numbers::sqrt2 / 2;
    for (const auto& [s, c] : {std::pair(r, r), {-r, r}, {1.0, 0.0}, {-1.0, 0.0}}) {
        rotations.insert(rotations.end(), {{s, 0, 0, c}, {0, s, 0, c}, {0, 0, s, c}});
    }
    for (int signs = 0; signs < 16; ++signs) {
        const auto half = [&](int bit) { return (signs >> bit & 1) != 0 ? -0.5 : 0.5; };
        rotations.push_back({half(0), half(1), half(2), half(3)});
    }
    std::mt19937 random(1);
    std::normal_distribution normal;
    for (int i = 0; i < 100'000; ++i) {
        const Quat q{normal(random), normal(random), normal(random), normal(random)};
        const double length = std::hypot(std::hypot(q.x, q.y, q.z), q.w);
        rotations.push_back({q.x / length, q.y / length, q.z / length, q.w / length});
    }
    return rotations;
}

TEST(Packed, RotationsAreWithinTheDocumentedError) {
    const std::vector<Quat> rotations = awkward_and_random_rotations();
    for (const std::uint32_t bits : {20U, 29U, 47U}) {
        // Half a step in each of three components, and at worst three times that in the fourth: 2 sqrt(3) steps of
        // angle.
        const double step = 1 / (std::numbers::sqrt2 * ((1 << ((bits - 2) / 3 - 1)) - 1));
        double worst = 0;
        for (const Quat& q : rotations) {
            worst = std::max(worst, angle_between(q, round_trip({.rotation = q}, {.rotation_bits = bits}).rotation));
        }
        EXPECT_LE(worst, 3.6 * step) << bits;
        EXPECT_EQ(round_trip({}, {.rotation_bits = bits}).rotation, Quat{});
    }
}

TEST(Packed, PositionsAreWithinHalfAStepAndStopAtTheEnds) {
    constexpr double end = 0.002 * packed::max_position;
    for (const double x : {0.0, 0.00099, 0.00101, 100'000.0007, end}) {
        for (const double sign : {-1, 1}) EXPECT_NEAR(round_trip({.position = {sign * x}}).position.x, sign * x, 0.001);
    }
    for (const double x : {end + 0.002, 2 * end, 1e300}) {
        EXPECT_EQ(round_trip({.position = {x, -x, 0}}).position, (Vec3{end, -end, 0}));
    }
}

TEST(Packed, FlightAndSpinArePredictedAsMechanicsHasThem) {
    const auto at = [](double t) {
        return quantised({.position = {3 * t, 4 * t - 9.81 * t * t / 2, 0},
                          .rotation = {0, std::sin(2.8125 * t / 2), 0, std::cos(2.8125 * t / 2)},
                          .velocity = {3, 4 - 9.81 * t, 0},
                          .angular_velocity = {0, 2.8125, 0}});
    };
    const packed::Format format = packed::Quantiser({}).format(false);
    const State older = at(-0.1);
    for (const int age : {1, 6, 30}) {
        const State later = at(age / 60.0);
        const packed::Prediction predicted(at(0), &older, {age, 6}, format);
        // Half a step of rounding in each of the three states, magnified as far as the two are extrapolated.
        const double error = 1.5 + age / 6.0;
        for (std::size_t i = 0; i < 3; ++i) {
            EXPECT_NEAR(predicted.position(true)[i], later.position[i], error);
            EXPECT_NEAR(predicted.velocity(true)[i], later.velocity[i], 1);
            EXPECT_NEAR(predicted.rotation(later.largest, format)[i], later.rotation[i], error);
        }
    }
}

State random_state(std::mt19937& random, std::uint32_t slot, const packed::Format& format) {
    const auto triple = [&](std::int32_t limit) {
        // Often at the very ends, and otherwise of any width.
        const auto any = [&] { return std::uniform_int_distribution(-limit, limit)(random) >> random() % 31; };
        const auto one = [&] { return std::array{limit, -limit, any(), any(), any()}[random() % 5]; };
        return packed::Triple{one(), one(), one()};
    };
    State state{.id = BodyId{std::uint64_t{random() % 4 == 0 ? ~0U : 1} << 32 | slot},
                .position = triple(packed::max_position),
                .rotation = triple(format.max_component()),
                .largest = static_cast<std::uint8_t>(random() % 4),
                .still = random() % 4 == 0,
                .asleep = random() % 8 == 0,
                .grounded = random() % 8 == 0};
    if (format.velocities && !state.still)
        std::tie(state.velocity, state.spin) = std::pair(triple(packed::max_rate), triple(packed::max_rate));
    return state;
}

TEST(Packed, AnyStatesSurviveAnyBaselineAndFitADatagram) {
    std::mt19937 random(2);
    for (const packed::Format format : {packed::Format{4, {}, false}, {15, {packed::max_position, -1, 7}, true}}) {
        packed::ChunkReader reader(format);
        packed::Baselines baselines;
        packed::Ages ages;
        for (Tick tick = 100; tick < 100'000; tick += ages.age) {
            std::vector<Record> records;
            for (std::uint32_t slot = 0; slot < packed::max_chunk_bodies; ++slot) {
                if (random() % 8 != 0) records.push_back({random_state(random, slot << 28, format), random() % 8 != 0});
            }
            std::vector<std::uint8_t> bytes;
            packed::write_chunk(bytes, 70'000, records, tick, baselines, ages, format);
            ages = {static_cast<int>(1 + random() % 31), ages.age};
            baselines.add(tick, records);
            ASSERT_LT(bytes.size(), 1000U);
            ASSERT_TRUE(
                std::ranges::equal(reader.read(bytes, tick).value(), records, {}, &Record::state, &Record::state));
        }
    }
}

TEST(Packed, RandomBytesAreReadOrRefused) {
    std::mt19937 random(3);
    packed::ChunkReader reader({});
    int refused = 0;
    for (Tick tick = 1; tick < 50'000; ++tick) {
        std::vector<std::uint8_t> bytes(1 + random() % 60);
        for (std::uint8_t& byte : bytes) {
            const auto mask = random();  // Mostly zero bits get further into a chunk.
            byte = static_cast<std::uint8_t>(random() & mask);
        }
        refused += reader.read(bytes, tick) ? 0 : 1;
    }
    EXPECT_GT(refused, 40'000);
}

TEST(Packed, AChunkWhoseBaselineNeverCameIsRefused) {
    const std::array records{Record{quantised({})}};
    std::vector<std::uint8_t> bytes;
    packed::Baselines baselines;
    baselines.add(6, records);
    packed::write_chunk(bytes, 0, records, 9, baselines, {.age = 3}, {});
    EXPECT_THAT(packed::ChunkReader({}).read(bytes, 9).error().message, testing::HasSubstr("baseline"));
}

}  // namespace
}  // namespace tumble::test
