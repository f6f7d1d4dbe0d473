// What a program built against any version of tumble.h relies on. Lines may be added here, and never changed.

#include <cstddef>
#include <set>
#include <sstream>

#include <gmock/gmock.h>
#include <tumble.h>

#include "protocol/message/text.hpp"
#include "sdk/io/read_file.hpp"
#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

#define AT(field) offsetof(Record, field)

constexpr auto offsets = [](auto... each) { return std::vector<std::size_t>{each...}; };

TEST(RulesCLayout, EveryFieldStaysWhereItIs) {
    if (sizeof(void*) != 8) GTEST_SKIP() << "the offsets are for 64-bit pointers";
    {
        using Record = TumbleOptions;
        EXPECT_EQ(offsets(AT(flags), AT(timeout), AT(interpolation_delay), AT(token), AT(ca_file), AT(name),
                          AT(admin_secret), AT(identity)),
                  offsets(4U, 8U, 16U, 24U, 32U, 40U, 48U, 56U));
    }
    {
        using Record = TumbleSession;
        EXPECT_EQ(
            offsets(AT(flags), AT(state), AT(role), AT(player), AT(driven), AT(round_trip), AT(tick_rate),
                    AT(server_tick), AT(draw_tick), AT(bytes_received), AT(bytes_sent), AT(world), AT(input_refusal)),
            offsets(4U, 8U, 12U, 16U, 24U, 32U, 40U, 48U, 56U, 64U, 72U, 80U, 88U));
    }
    {
        using Record = TumbleNotice;
        EXPECT_EQ(offsets(AT(kind), AT(request), AT(code), AT(tick), AT(body), AT(other), AT(joint), AT(point),
                          AT(normal), AT(t), AT(speed), AT(impulse), AT(name), AT(text), AT(json)),
                  offsets(4U, 8U, 12U, 16U, 24U, 32U, 40U, 48U, 72U, 96U, 104U, 112U, 120U, 128U, 136U));
    }
    {
        using Record = TumbleJoin;
        EXPECT_EQ(offsets(AT(flags), AT(view_radius), AT(view_center), AT(budget)), offsets(4U, 8U, 16U, 40U));
    }
    {
        using Record = TumbleRay;
        EXPECT_EQ(offsets(AT(flags), AT(from), AT(to), AT(ignore), AT(mask)), offsets(4U, 8U, 32U, 56U, 64U));
    }
    {
        using Record = TumbleInput;
        EXPECT_EQ(offsets(AT(held), AT(pressed), AT(body), AT(move), AT(aim), AT(jump)),
                  offsets(4U, 8U, 16U, 24U, 48U, 72U));
    }
    {
        using Record = TumbleBody;
        EXPECT_EQ(offsets(AT(flags), AT(id), AT(owner), AT(motion), AT(mass), AT(position), AT(rotation), AT(velocity),
                          AT(angular_velocity), AT(name), AT(tag), AT(data)),
                  offsets(4U, 8U, 16U, 24U, 32U, 40U, 64U, 96U, 120U, 144U, 152U, 160U));
    }
}

TEST(RulesCLayout, SoDoesEveryFieldOfVersion11) {
    if (sizeof(void*) != 8) GTEST_SKIP() << "the offsets are for 64-bit pointers";
    {
        using Record = TumbleOptions;
        EXPECT_EQ(offsets(AT(prediction_radius), AT(smoothing), AT(snap_distance), AT(max_predicted),
                          AT(simulated_round_trip), AT(simulated_jitter), AT(simulated_loss)),
                  offsets(64U, 72U, 80U, 88U, 96U, 104U, 112U));
    }
    {
        using Record = TumbleSession;
        EXPECT_EQ(offsets(AT(prediction_problem), AT(input_tick), AT(interpolation_delay), AT(speed)),
                  offsets(96U, 104U, 112U, 120U));
    }
    {
        using Record = TumbleNotice;
        EXPECT_EQ(
            offsets(AT(event_kind), AT(event_status), AT(event_id), AT(moment), AT(position), AT(force), AT(torque)),
            offsets(144U, 148U, 152U, 160U, 168U, 176U, 184U));
    }
    {
        using Record = TumbleJoin;
        EXPECT_EQ(offsets(AT(min_impulse), AT(skipped_events)), offsets(48U, 56U));
    }
    {
        using Record = TumbleMatch;
        EXPECT_EQ(offsets(AT(flags), AT(name), AT(scene), AT(params), AT(seed)), offsets(4U, 8U, 16U, 24U, 32U));
    }
    {
        using Record = TumbleInput;
        EXPECT_EQ(offsets(AT(axes)), offsets(80U));
    }
    {
        using Record = TumbleBody;
        EXPECT_EQ(offsets(AT(visual), AT(ground), AT(ground_normal), AT(correction)), offsets(168U, 176U, 184U, 208U));
    }
    {
        using Record = TumbleVehicle;
        EXPECT_EQ(offsets(AT(gear), AT(rpm), AT(forward)), offsets(4U, 8U, 16U));
    }
    {
        using Record = TumbleWheel;
        EXPECT_EQ(offsets(AT(flags), AT(position), AT(radius), AT(width), AT(travel), AT(steer), AT(spin), AT(slip)),
                  offsets(4U, 8U, 32U, 40U, 48U, 56U, 64U, 72U));
    }
    {
        using Record = TumbleJoint;
        EXPECT_EQ(offsets(AT(kind), AT(id), AT(owner), AT(a), AT(b), AT(anchor_a), AT(anchor_b), AT(axis_a), AT(axis_b),
                          AT(name)),
                  offsets(4U, 8U, 16U, 24U, 32U, 40U, 64U, 88U, 112U, 136U));
    }
    {
        using Record = TumbleMemoryEntry;
        EXPECT_EQ(offsets(AT(kind), AT(value), AT(key)), offsets(4U, 8U, 16U));
    }
}

#undef AT

TEST(RulesCLayout, TheLibraryExportsTheFunctionsOfItsHeaderAndNothingElse) {
    std::set<std::string> declared{"TUMBLE_1.0", "TUMBLE_1.1"};
    const std::string first = read_file(TUMBLE_SOURCE "/tests/compat/0.1.0/frozen/tumble.h", 1 << 20).value();
    std::istringstream header(read_file(TUMBLE_SOURCE "/sdk/c/include/tumble.h", 1 << 20).value());
    for (std::string line; std::getline(header, line);) {
        const std::size_t start = line.find(" tumble_");
        if (start == std::string::npos || !line.starts_with("TUMBLE_API ")) continue;
        const std::string name = line.substr(start + 1, line.find('(') - start - 1);
        const bool is_first = first.find(name + '(') != std::string::npos;
        declared.insert(std::string(name).append(is_first ? "@@TUMBLE_1.0" : "@@TUMBLE_1.1"));
    }

    std::set<std::string> exported;
    std::istringstream table(run({TUMBLE_NM, "--dynamic", "--defined-only", TUMBLE_C_LIBRARY}).out);
    for (std::string address, kind, name; table >> address >> kind >> name;) {
        exported.insert(name.starts_with("TUMBLE_") ? name.substr(0, name.find('@')) : name);
    }
    EXPECT_EQ(exported, declared);
    EXPECT_THAT(exported, testing::Contains("tumble_connect@@TUMBLE_1.0"));
    EXPECT_EQ(tumble_abi_version() >> 16, 1);
}

}  // namespace
}  // namespace tumble::test
