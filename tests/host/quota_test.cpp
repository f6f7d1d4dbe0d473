#include "tests/host/authority.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

std::string create_lasting(Seat& seat, const std::string& name) {
    return error_of(seat, seat.client.create_world(name, {.keep_bodies = true}));
}

TEST(Quotas, WorldsCountAgainstAnIdentityAndAgainstAnAddress) {
    Rig rig({}, {.limits = {.worlds_per_player = 1, .worlds_per_address = 2}});
    Seat& first = join_from(rig, 1, "ann");
    EXPECT_EQ(create_lasting(first, "a"), "");
    first.client.close();
    EXPECT_THAT(create_lasting(join_from(rig, 2, "ann"), "b"), HasSubstr("a player may have made at most 1"));
    EXPECT_EQ(create_lasting(join_from(rig, 1), "b"), "");
    EXPECT_THAT(create_lasting(join_from(rig, 1), "c"), HasSubstr("at one address may have made at most 2"));
    EXPECT_EQ(create_lasting(join_from(rig, 2), "c"), "");
}

TEST(Quotas, AWorldThatIsStillBeingBuiltCounts) {
    Rig rig({}, {.limits = {.worlds_per_player = 1}});
    Seat &one = join_from(rig, 1, "ann"), &twin = join_from(rig, 1, "ann");
    rig.tick_work = 100ms;
    one.client.create_world("a");
    EXPECT_THAT(create_lasting(twin, "b"), HasSubstr("at most 1"));
}

TEST(Quotas, PlayersCannotTakeTheWorldsThatAreKeptForAdminsAndTheApi) {
    Rig rig({}, {.limits = {.worlds = 4}});
    Seat& seat = join_from(rig, 1);
    EXPECT_EQ(create_lasting(seat, "a") + create_lasting(seat, "b"), "");
    EXPECT_EQ(create_lasting(seat, "c"), "the server keeps the last 1 of its 4 worlds for admins and the API");
    EXPECT_FALSE(rig.host.worlds().full());
    EXPECT_EQ(create_lasting(join_as_admin(rig), "c"), "");
}

TEST(Quotas, ConnectingAgainRefillsNoAllowance) {
    Rig rig({}, {.limits = {.cost_per_second = 1, .cost_burst = 250, .allowances_per_address = 2}});
    const auto error_of_join = [&](std::uint8_t host, const std::string& identity) {
        rig.client_host = host;
        Seat& seat = rig.connect({.transport = Transport::Tcp, .identity = identity}, {});
        const RequestId request = seat.client.join();
        rig.run(100ms);
        std::string error = seat.client.joined() ? "" : error_of(seat, request);
        seat.client.close();
        return error;
    };
    // A join costs 100.
    EXPECT_EQ(error_of_join(1, "ann") + error_of_join(2, "ann"), "");
    EXPECT_THAT(error_of_join(3, "ann"), HasSubstr("too many requests"));
    for (int i = 0; i < 5; ++i) EXPECT_EQ(error_of_join(4, ""), "");
    EXPECT_THAT(error_of_join(4, ""), HasSubstr("for one address"));
}

TEST(Quotas, AnAccountIsForgottenOnlyOnceItHasRefilled) {
    const server::Limits limits;
    server::AccountRegistry accounts(limits);
    const Time start = Time{} + 1h;
    accounts.open("spender", start)->requests.pay(limits.cost_burst, limits.request_rate(), start);
    for (int i = 0; i < 100'000; ++i) accounts.open(std::to_string(i), start);
    EXPECT_LT(accounts.size(), 2000);
    EXPECT_FALSE(accounts.open("spender", start)->requests.can_pay(1, limits.request_rate(), start));
}

}  // namespace
}  // namespace tumble::test
