#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include <gmock/gmock.h>

#include "protocol/snapshot/v2/chunk.hpp"
#include "protocol/snapshot/v2/fitter.hpp"

namespace tumble::test {
namespace {

namespace v2 = packed::v2;

/// The angle between two rotations, in radians.
double turn_apart(const PlainState& a, const PlainState& b) {
    double difference = 0;
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        difference += std::pow(a.rotation[i] - b.rotation[i], 2);
        sum += std::pow(a.rotation[i] + b.rotation[i], 2);
    }
    return 4 * std::asin(std::sqrt(std::min(difference, sum)) / 2);
}

double documented_turn_error(const WorldSettings& settings) {
    return 2.55 / ((1 << ((settings.rotation_bits - 2) / 3 - 1)) - 1);
}

TEST(PackedV2, RotationsAreWithinTheDocumentedErrorAndQuarterTurnsAreExact) {
    std::mt19937 random(1);
    std::normal_distribution normal;
    for (std::uint32_t bits = 14; bits <= 47; bits += 3) {
        const WorldSettings settings{.rotation_bits = bits};
        const v2::Quantiser quantiser(settings);
        const auto error_of = [&](const Quat& q) {
            const PlainState exact = to_plain({}, {.rotation = q});
            return turn_apart(quantiser.restore(quantiser.quantise(exact)), exact);
        };
        double worst = 0;
        for (int i = 0; i < 40'000; ++i) {
            // The grid is coarsest near the identity.
            const Quat q{normal(random), normal(random), normal(random), normal(random) * (i % 2 == 0 ? 1 : 50)};
            const double length = std::hypot(std::hypot(q.x, q.y, q.z), q.w);
            worst = std::max(worst, error_of({q.x / length, q.y / length, q.z / length, q.w / length}));
        }
        EXPECT_LE(worst, documented_turn_error(settings)) << bits;
        EXPECT_EQ(error_of({}), 0);
        constexpr double r = std::numbers::sqrt2 / 2;
        for (const Quat& q : {Quat{r, 0, 0, r}, {0, -r, 0, r}, {0, 0, 1, 0}}) EXPECT_LT(error_of(q), 1e-6) << bits;
    }
}

/// A body's state at a time, in seconds.
using Path = std::function<BodyState(double)>;

/// Constant accelerations, with the turning about one tilted axis.
Path accelerating(Vec3 velocity, Vec3 acceleration, double spin, double spin_up) {
    return [=](double t) {
        const double half = (spin * t + spin_up * t * t / 2) / 2;
        const auto along = [&](double v, double a) { return 0.3 + v * t + a * t * t / 2; };
        const double rate = spin + spin_up * t;
        return BodyState{.position = {along(velocity.x, acceleration.x), along(velocity.y, acceleration.y),
                                      along(velocity.z, acceleration.z)},
                         .rotation = {0.6 * std::sin(half), 0, 0.8 * std::sin(half), std::cos(half)},
                         .velocity = {velocity.x + acceleration.x * t, velocity.y + acceleration.y * t,
                                      velocity.z + acceleration.z * t},
                         .angular_velocity = {0.6 * rate, 0, 0.8 * rate}};
    };
}

/// Sends a full group of bodies that follow a path, each from another moment of it, and checks the error of all that is
/// decoded. Returns the bits that each state takes after the first two seconds.
double bits_to_follow(const Path& path, const WorldSettings& settings, bool velocities = false) {
    const v2::Quantiser quantiser(settings);
    const v2::Fitter fitter(settings);
    v2::ChunkReader reader(quantiser.format(velocities));
    v2::Baselines baselines;
    std::array<v2::Fitter::Body, packed::max_chunk_bodies> bodies;
    double bits = 0;
    double states = 0;
    for (Tick tick = 1; static_cast<double>(tick) < 8 * settings.tick_rate; ++tick) {
        const double time = static_cast<double>(tick) / settings.tick_rate;
        std::vector<PlainState> exact;
        std::vector<v2::Record> records;
        for (std::uint32_t slot = 0; slot < bodies.size(); ++slot) {
            exact.push_back(to_plain(BodyId{slot + 1}, path(time + 0.1 * slot)));
            fitter.follow(bodies[slot], exact.back(), tick);
            records.push_back({bodies[slot].state});
        }
        baselines.add(tick, records);
        std::vector<std::uint8_t> bytes;
        write_chunk(bytes, 0, records, tick, baselines, {7, 3, 6}, reader.format());
        const std::span<const v2::Record> read = reader.read(bytes, tick).value();
        for (std::size_t i = 0; i < exact.size(); ++i) {
            const PlainState got = quantiser.restore(read[i].state);
            EXPECT_EQ(checksum_of(read[i].state), checksum_of(records[i].state));
            EXPECT_LE(turn_apart(got, exact[i]), documented_turn_error(settings));
            for (std::size_t axis = 0; axis < 3; ++axis) {
                EXPECT_NEAR(got.position[axis], exact[i].position[axis], settings.position_precision / 2 + 1e-9);
                if (!velocities) continue;
                EXPECT_NEAR(got.velocity[axis], exact[i].velocity[axis],
                            settings.position_precision * settings.tick_rate / 16 + 1e-4);
            }
        }
        if (testing::Test::HasFailure()) break;
        if (time < 2) continue;
        bits += 8 * static_cast<double>(bytes.size() - v2::ages_bytes);
        states += static_cast<double>(exact.size());
    }
    return bits / states;
}

TEST(PackedV2, SteadyMotionsCostAFewBits) {
    EXPECT_LT(bits_to_follow(accelerating({}, {}, 0, 0), {}), 3) << "rest";
    EXPECT_LT(bits_to_follow(accelerating({3.1, 40, -1.7}, {0, -9.81, 0}, 2.9, 0), {}), 5) << "flight";
    EXPECT_LT(bits_to_follow(accelerating({-4.4, 0, 3.3}, {}, 27.5, 0), {}), 5) << "rolling";
    EXPECT_LT(bits_to_follow(accelerating({9, 0, 4}, {-0.9, 0, -0.4}, 0, 0), {}), 5) << "sliding";
    EXPECT_LT(bits_to_follow(accelerating({}, {-0.8, -0.2, 0.6}, 0, 2), {}), 6) << "rolling downhill";
}

TEST(PackedV2, NoMotionExceedsTheDocumentedError) {
    const Path flight = accelerating({3.1, 40, -1.7}, {0, -9.81, 0}, 2.9, 0);
    const Path damped = [&](double t) { return flight(20 * (1 - std::exp(-t / 20))); };
    const Path reversing = [&](double t) { return flight(std::abs(std::remainder(t, 3))); };
    for (const WorldSettings& settings : {WorldSettings{},
                                          {.tick_rate = 20, .position_precision = 0.1, .rotation_bits = 14},
                                          {.tick_rate = 144, .position_precision = 0.0001, .rotation_bits = 47}}) {
        for (const Path& path : {flight, damped, reversing, accelerating({900, 0, 0.001}, {}, 0.01, 0)}) {
            for (const bool velocities : {false, true}) bits_to_follow(path, settings, velocities);
        }
    }
}

/// Numbers that are often at the very ends of their range, and otherwise of any width.
packed::Triple wild_triple(std::mt19937& random, std::int32_t limit) {
    return v2::by_axis([&](std::size_t /*axis*/) {
        const auto any = static_cast<std::int32_t>(static_cast<std::int64_t>(random() % (2U * limit + 1)) - limit);
        const auto width = random() % 31;
        return std::array{limit, -limit, any, any >> width, any >> width}[random() % 5];
    });
}

template <class Space>
v2::Track<Space> wild_track(std::mt19937& random, const Space& space, const packed::Format& format, bool moves) {
    using v2::Trajectory;
    v2::Track<Space> track{.grid = {wild_triple(random, space.limit())}};
    if (Space::index == v2::Rotations::index) track.grid.largest = random() % 4;
    if (random() % 2 == 0) {
        track.trajectory = {.speed = wild_triple(random, Trajectory::max_speed),
                            .acceleration = wild_triple(random, Trajectory::max_acceleration),
                            .elapsed = static_cast<std::uint16_t>(random() % (random() % 2 == 0 ? 8 : 512)),
                            .shift = static_cast<std::uint8_t>(Trajectory::min_shift + random() % 4),
                            .falling = Space::index == v2::Positions::index && random() % 2 == 0};
    }
    if (format.velocities && moves) track.rate = wild_triple(random, packed::max_rate);
    track.place(space, format);
    return track;
}

TEST(PackedV2, AnyStatesSurviveAnyBaselinesAndFitADatagram) {
    std::mt19937 random(2);
    for (const packed::Format format : {packed::Format{4, {}, false}, {15, {packed::max_position, -1, 7}, true}}) {
        v2::ChunkReader reader(format);
        v2::Baselines baselines;
        packed::Ages ages;
        for (Tick tick = 100; tick < 30'000; tick += ages.age) {
            std::vector<v2::Record> records;
            for (std::uint64_t slot = 0; slot < packed::max_chunk_bodies; ++slot) {
                const auto flags = static_cast<std::uint8_t>(random() % 8);
                const bool moves = (flags & v2::State::still) == 0;
                const v2::State state{BodyId{std::uint64_t{random() % 8 == 0 ? ~0U : 1} << 32 | slot << 28},
                                      wild_track(random, v2::Positions{}, format, moves),
                                      wild_track(random, v2::Rotations(format), format, moves), flags};
                if (random() % 8 != 0) records.push_back({state, random() % 8 != 0});
                std::vector<std::uint8_t> alone;
                write_alone(alone, state, format);
                Bytes rest = alone;
                ASSERT_EQ(v2::read_alone(rest, state.id, format), state);
                ASSERT_TRUE(rest.empty());
            }
            std::vector<std::uint8_t> bytes;
            write_chunk(bytes, 70'000, records, tick, baselines, ages, format);
            ages = {static_cast<int>(1 + random() % 21), ages.age, ages.gap};
            baselines.add(tick, records);
            ASSERT_LE(bytes.size(), packed::max_chunk_bodies * sizeof(PlainState));
            ASSERT_TRUE(std::ranges::equal(reader.read(bytes, tick).value(), records, {}, &v2::Record::state,
                                           &v2::Record::state));
        }
    }
}

TEST(PackedV2, TheLargestRecordAloneIsSmallerThanAPlainState) {
    using v2::Trajectory;
    const packed::Format format{15, {}, true};
    const auto largest = [](auto& track, std::int32_t limit) {
        track.grid.steps.fill(-limit);
        track.rate.fill(-packed::max_rate);
        track.trajectory.speed.fill(-Trajectory::max_speed);
        track.trajectory.acceleration.fill(-Trajectory::max_acceleration);
        track.trajectory.shift = Trajectory::max_shift;
    };
    v2::State state{.id = BodyId{~std::uint64_t{0}}};
    largest(state.position, packed::max_position);
    largest(state.rotation, v2::Rotations(format).limit());
    std::vector<std::uint8_t> bytes;
    write_chunk(bytes, ~0U, std::vector<v2::Record>(packed::max_chunk_bodies, {state}), 1, {}, {}, format);
    std::vector<std::uint8_t> empty;
    write_chunk(empty, ~0U, std::span<const v2::Record>(), 1, {}, {}, format);
    EXPECT_LE(bytes.size() - empty.size(), packed::max_chunk_bodies * sizeof(PlainState));
}

TEST(PackedV2, AChunkThatIsCutShortOrLacksItsBaselineIsRefused) {
    const std::array records{v2::Record{v2::Quantiser({}).quantise(to_plain(BodyId{1}, {.position = {1, 2, 3}}))}};
    v2::Baselines baselines;
    baselines.add(6, records);
    std::vector<std::uint8_t> whole;
    write_chunk(whole, 0, records, 6, baselines, {}, {});
    EXPECT_TRUE(v2::ChunkReader({}).read(whole, 6));
    EXPECT_FALSE(v2::ChunkReader({}).read(Bytes(whole).first(v2::ages_bytes), 6));
    std::vector<std::uint8_t> later;
    write_chunk(later, 0, records, 9, baselines, {.age = 3}, {});
    EXPECT_THAT(v2::ChunkReader({}).read(later, 9).error().message, testing::HasSubstr("baseline"));
}

}  // namespace
}  // namespace tumble::test
