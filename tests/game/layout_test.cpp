// What a program built against version 1.0 of tumble.h relies on. Lines may be added here, and never changed.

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

TEST(RulesCLayout, EveryFieldStaysWhereItIs) {
    if (sizeof(void*) != 8) GTEST_SKIP() << "the offsets are for 64-bit pointers";
    const auto offsets = [](auto... each) { return std::vector<std::size_t>{each...}; };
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

#undef AT

TEST(RulesCLayout, TheLibraryExportsTheFunctionsOfItsHeaderAndNothingElse) {
    std::set<std::string> declared{"TUMBLE_1.0"};
    std::istringstream header(read_file(TUMBLE_SOURCE "/sdk/c/include/tumble.h", 1 << 20).value());
    for (std::string line; std::getline(header, line);) {
        const std::size_t start = line.find(" tumble_");
        if (start == std::string::npos || line.starts_with(' ') || line.starts_with("/*")) continue;
        declared.insert(line.substr(start + 1, line.find('(') - start - 1) + "@@TUMBLE_1.0");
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
