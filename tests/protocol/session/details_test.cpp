#include "protocol/snapshot/details.hpp"

#include <gmock/gmock.h>

#include "sdk/core/live_replica.hpp"

namespace tumble::test {
namespace {

constexpr double detail_precision = 0.002;
constexpr BodyId detailed_body{std::uint64_t{1} << 32 | 3};

std::vector<std::uint8_t> list_of(std::size_t state, const std::vector<std::uint8_t>& detail) {
    std::vector<std::uint8_t> list;
    packed::DetailWriter(list).add(state, detail);
    return list;
}

TEST(PackedDetails, TheBitsAreAsDocumented) {
    std::vector<std::uint8_t> ground;
    packed::write_ground(ground, {detailed_body, {0, 1, 0}});
    // Skip 2: 1 0100000. Ground: 0. Slot 3: 1 1100000000. Generation 1: 1 1. Level: 0.
    EXPECT_THAT(list_of(2, ground), testing::ElementsAre(0b0000'0101, 0b0000'1110, 0b0011'0000));

    std::vector<std::uint8_t> vehicle;
    packed::write_vehicle(vehicle, {{{.travel = 0.002, .steer = -1.0 / 128, .grounded = true}}}, detail_precision);
    // Vehicle: 1. One wheel: 1 10. No engine: 0. Grounded: 1. Travel 1: 1 01. Steer -1: 01 0. Spin: 1 0. Slip: 1.
    EXPECT_THAT(vehicle, testing::ElementsAre(0b0110'0111, 0b0101'0101));
}

TEST(PackedDetails, WheelsComeBackWithinHalfAStep) {
    const VehicleState sent{{{0.1234, 0.4, 55.55, 0.1, true}, {0, -0.377, -3.3, 12.3, false}}, -1, 3210};
    std::vector<std::uint8_t> bytes;
    packed::write_vehicle(bytes, sent, detail_precision);
    const packed::IndexedDetail read = packed::read_details(list_of(500, bytes), 501, detail_precision).value().at(0);
    EXPECT_EQ(read.state, 500U);
    const auto& vehicle = std::get<VehicleState>(read.detail);
    EXPECT_EQ(vehicle.gear, -1);
    EXPECT_NEAR(vehicle.rpm, 3210, 12.5);
    for (std::size_t i = 0; i < 2; ++i) {
        EXPECT_NEAR(vehicle.wheels.at(i).travel, sent.wheels[i].travel, 0.001);
        EXPECT_NEAR(vehicle.wheels.at(i).steer, sent.wheels[i].steer, 1.0 / 256);
        EXPECT_NEAR(vehicle.wheels.at(i).spin, sent.wheels[i].spin, 1.0 / 16);
        EXPECT_NEAR(vehicle.wheels.at(i).slip, sent.wheels[i].slip, 1.0 / 8);
        EXPECT_EQ(vehicle.wheels.at(i).grounded, sent.wheels[i].grounded);
    }
}

TEST(PackedDetails, TheWorstFitTheirBounds) {
    std::vector<std::uint8_t> bytes;
    packed::write_ground(bytes, {BodyId{~std::uint64_t{0}}, {-1, 0, 0}});
    EXPECT_LE(bytes.size(), packed::max_ground_bytes);
    VehicleState vehicle{.gear = 1000, .rpm = 1e9};
    for (std::size_t wheels = 1; wheels < 70; ++wheels) {
        const double extreme = wheels % 2 == 0 ? -1e9 : 1e9;
        vehicle.wheels.push_back({extreme, extreme, extreme, extreme});
        bytes.clear();
        packed::write_vehicle(bytes, vehicle, detail_precision);
        EXPECT_LE(bytes.size(), packed::max_vehicle_bytes(wheels));
        EXPECT_TRUE(packed::read_details(list_of(0, bytes), 1, detail_precision).has_value());
    }
}

TEST(PackedDetails, WhatIsCutShortOrHasNoStateIsRefused) {
    std::vector<std::uint8_t> bytes;
    packed::write_vehicle(bytes, {std::vector<WheelState>(4, {0.1, 0.2, 30, 1})}, detail_precision);
    const std::vector<std::uint8_t> list = list_of(3, bytes);
    EXPECT_FALSE(packed::read_details(list, 3, detail_precision).has_value());
    for (std::size_t size = 1; size < list.size(); ++size) {
        EXPECT_FALSE(packed::read_details(Bytes(list).first(size), 4, detail_precision).has_value());
    }
}

TEST(PackedDetails, AGroundThatOvertakesItsBodyWaitsForIt) {
    LiveReplica replica({.snapshot_rate = 30}, 16);
    const BodyUpdate standing = BodyUpdate::of(to_plain(detailed_body, {.grounded = true}));
    const auto receive = [&](Tick tick, std::span<const packed::IndexedDetail> details) {
        replica.apply({.tick = tick, .roster = 9}, {&standing, 1}, details);
    };
    const packed::Detail old_ground = packed::Ground{BodyId{7}};
    receive(12, std::array{packed::IndexedDetail{0, packed::Ground{BodyId{8}}}});
    receive(14, {});
    for (const Tick tick : {10, 11}) {
        const ReplicaBody& body = replica.spawn({.id = detailed_body}, {}, standing, tick, &old_ground);
        EXPECT_EQ(body.state_at(11.5).ground, BodyId{7});
        EXPECT_EQ(body.state().ground, BodyId{8});
        replica.remove(detailed_body, tick, false);
    }
    EXPECT_EQ(replica.spawn({.id = detailed_body}, {}, standing, 13, &old_ground).state().ground, BodyId{7});
}

}  // namespace
}  // namespace tumble::test
