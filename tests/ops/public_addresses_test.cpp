#include "server/ops/public_addresses.hpp"

#include <gmock/gmock.h>

namespace tumble::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

/// Public addresses with a made-up name service, in virtual time.
class NameService : public testing::Test {
protected:
    void run(Duration duration) {
        for (const Time end = now + duration; now < end; now += 10ms) addresses.update(now);
    }

    std::future<Result<ResolvedHost>> look_up(const std::string& name) {
        ++lookups[name];
        if (name == "slow") return unanswered.emplace_back().get_future();
        std::promise<Result<ResolvedHost>> answer;
        answer.set_value(records.contains(name)
                             ? Result<ResolvedHost>({name, {netcode::Address::parse(records[name]).value()}})
                             : fail("no " + name));
        return answer.get_future();
    }

    void admit(const std::vector<netcode::Address>& known) {
        admitted.clear();
        for (const netcode::Address& address : known) admitted.push_back(address.text());
    }

    Time now;
    std::map<std::string, std::string> records;
    std::map<std::string, int> lookups;
    std::vector<std::promise<Result<ResolvedHost>>> unanswered;
    std::vector<std::string> admitted;
    std::vector<std::string> warnings;
    server::PublicAddresses addresses{std::bind_front(&NameService::look_up, this),
                                      [this](server::LogLevel level, std::string_view line) {
                                          if (level >= server::LogLevel::Warning) warnings.emplace_back(line);
                                      },
                                      std::bind_front(&NameService::admit, this)};
};

TEST_F(NameService, WhatResolvesServesWhileTheRestIsTriedAgain) {
    records["up"] = "192.0.2.1";
    addresses.set({"down:1", "down:2", "up", "[2001:db8::1]:3", "slow"}, 7);
    EXPECT_THAT(admitted, ElementsAre("[2001:db8::1]:3"));
    run(60s);
    EXPECT_THAT(admitted, ElementsAre("192.0.2.1:7", "[2001:db8::1]:3"));
    // The failing name is tried at 0, 1, 3 and 7 s, and then every 8 s.
    EXPECT_EQ(lookups, (std::map<std::string, int>{{"down", 10}, {"slow", 1}, {"up", 1}}));
    EXPECT_THAT(warnings, ElementsAre("public address: no down; it will be looked up again"));

    records["down"] = "192.0.2.2";
    run(9s);
    EXPECT_THAT(admitted, ElementsAre("192.0.2.2:1", "192.0.2.2:2", "192.0.2.1:7", "[2001:db8::1]:3"));
}

TEST_F(NameService, ANewListKeepsTheNamesThatWereFoundAndDropsTheOthers) {
    records["kept"] = "192.0.2.1";
    addresses.set({"kept:1", "192.0.2.9", "gone"}, 7);
    run(10ms);
    records.clear();
    addresses.set({"kept:2", "node:99999"}, 7);
    run(60s);
    EXPECT_THAT(admitted, ElementsAre("192.0.2.1:2"));
    EXPECT_EQ(lookups, (std::map<std::string, int>{{"gone", 1}, {"kept", 1}}));
    EXPECT_THAT(warnings.back(), testing::HasSubstr("the port must be"));
}

}  // namespace
}  // namespace tumble::test
